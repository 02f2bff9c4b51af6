import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file

import semprobe
from semprobe.cli import main
from semprobe.scoring.families.checkpoint import Checkpoint
from semprobe.scoring.families.classifier import Classifier
from semprobe.scoring.inputs import RELATIONS

# The first two are equally long, and are divided at different places.
PAIRS = pd.DataFrame(
    [
        ("ana ran for an hour .", "bo sat ."),
        ("ana ran .", "bo sat for an hour ."),
        ("bo sat on a day .", "ana ran in an hour , bo sat ."),
        ("ana ran .", "bo sat for an hour ."),
    ],
    columns=["premise", "hypothesis"],
)
SMALL = {"num_hidden_layers": 1, "num_attention_heads": 2, "hidden_size": 32}


def configure(folder, **settings):
    path = Path(folder) / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    return str(folder)


@pytest.fixture(scope="module")
def make_bert(make_small_model):
    def make(labels=RELATIONS, seed=0):
        def network(config):
            config.id2label = dict(enumerate(labels))
            return transformers.BertForSequenceClassification(config)

        return make_small_model(seed, network)

    return make


@pytest.fixture(scope="module")
def bert(make_bert):
    return make_bert()


def byte_model(folder, kind):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokens += sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {token: i for i, token in enumerate(tokens)}
    transformers.RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
    shared = {"vocab_size": len(tokens), "id2label": dict(enumerate(RELATIONS)), **SMALL}
    own = {
        "bart": {"decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8, "init_std": 0.3},
        "roberta": {"intermediate_size": 8, "initializer_range": 0.3},
        "gpt2": {"initializer_range": 0.3},  # which has no padding token
    }
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **shared, **own[kind])
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    return str(folder)


def plain(folder, pairs):
    """One pair at a time, with the columns named as the model names them."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    rows = []
    for premise, hypothesis in pairs.itertuples(index=False):
        encoded = tokenizer(premise, hypothesis, split_special_tokens=True, return_tensors="pt")
        rows.append(network(**encoded).logits[0].softmax(-1).tolist())
    return pd.DataFrame(rows).rename(columns=network.config.id2label).rename(columns=str.lower)


def assert_is_plain(folder, pairs):
    found, expected = semprobe.infer(pairs, model=folder), plain(folder, pairs)
    assert np.ptp(expected["neutral"]) > 0.01
    np.testing.assert_allclose(found[list(RELATIONS)], expected[list(RELATIONS)], atol=1e-4)
    np.testing.assert_allclose(found[list(RELATIONS)].sum(axis=1), 1, rtol=1e-12)
    assert list(found["label"]) == list(expected.idxmax(axis=1))


@pytest.mark.parametrize("labels", [RELATIONS, ("CONTRADICTION", "Entailment", "neutral")])
def test_labels_are_read_in_the_models_own_order_and_case(make_bert, labels):
    assert_is_plain(make_bert(labels), PAIRS)


@pytest.mark.parametrize("kind", ["bart", "roberta", "gpt2"])
def test_other_architectures_agree_with_a_plain_computation_and_take_markers_as_text(
    kind, tmp_path
):
    typed = pd.DataFrame([("a </s> b", "c"), ("a <pad>b", "c")], columns=PAIRS.columns)
    assert_is_plain(byte_model(tmp_path / "model", kind), pd.concat([PAIRS, typed]))


def test_the_command_writes_each_models_rows_in_turn(bert, make_bert, tmp_path, capfd):
    items, other = tmp_path / "items.csv", make_bert(seed=1)
    items.write_text(
        "My pairs;;\nid; Premise ;HYPOTHESIS\n007;ana  ran .;bo sat .\nNA;bo ran;ana\n"
    )
    assert main(["infer", str(items), "--model", bert, "--model", other]) == 0
    output = capfd.readouterr()
    rows = list(csv.DictReader(io.StringIO(output.out)))
    assert list(rows[0])[3:] == ["model", *RELATIONS, "label", "revision"]
    assert [(row["id"], row["model"]) for row in rows] == [
        (name, model) for model in (bert, other) for name in ("007", "NA")
    ]
    expected = plain(other, pd.DataFrame([("ana ran .", "bo sat .")]))
    assert float(rows[2]["neutral"]) == pytest.approx(expected["neutral"][0], abs=1e-4)
    assert "100%" in output.err


def test_a_file_scored_before_loads_no_model(bert, monkeypatch):
    first = semprobe.infer(PAIRS, model=bert)
    monkeypatch.delattr(Checkpoint, "__init__")
    pd.testing.assert_frame_equal(semprobe.infer(PAIRS, model=bert), first)


def test_a_stopped_run_goes_on_from_its_last_batch(bert, monkeypatch):
    classify, asked = Classifier.classify, []

    def one_batch(self, inputs):
        asked.append(len(inputs))
        yield max(classify(self, inputs), key=max)
        if len(inputs) > 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Classifier, "classify", one_batch)
    with pytest.raises(KeyboardInterrupt):
        semprobe.infer(PAIRS[1:], model=bert)
    semprobe.infer(PAIRS[1:], model=bert)
    assert asked == [2, 1]


@pytest.mark.parametrize(
    "labels",
    [
        ("LABEL_0", "LABEL_1", "LABEL_2"),
        ("entailment", "not_entailment"),
        ("negative", "neutral", "positive"),
        (*RELATIONS, "Neutral"),
    ],
)
def test_unknown_labels_are_refused_before_any_weights_load(bert, make_bert, labels, monkeypatch):
    monkeypatch.delattr(Checkpoint, "network")
    with pytest.raises(semprobe.SemprobeError, match=f"has the labels '{labels[0]}', .*id2label"):
        semprobe.infer(PAIRS, model=[bert, make_bert(labels)])


def test_a_language_model_is_refused_whatever_its_labels(make_small_model):
    folder = configure(make_small_model(), id2label=dict(enumerate(RELATIONS)))
    with pytest.raises(semprobe.SemprobeError, match="is not a classifier"):
        semprobe.infer(PAIRS, model=folder)


@pytest.mark.parametrize("lost", ["classifier", "pooler"])
def test_missing_weights_are_not_made_up(make_bert, lost):
    folder = make_bert()
    path = Path(folder) / "model.safetensors"
    kept = {name: each.clone() for name, each in load_file(path).items() if lost not in name}
    save_file(kept, path)
    with pytest.raises(semprobe.SemprobeError, match="without the weights that classify"):
        semprobe.infer(PAIRS, model=folder)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "error"),
    [
        ("ana ran", " ", "row 5 has no hypothesis"),
        ("ana " * 15, "bo " * 15, r"row 5 .* 33 tokens long; the model takes at most 32"),
        ("zebra", "ana ran", r"row 5 .* no tokens for the premise"),
        ("ana ran", "\u200b", r"row 5 .* no tokens for the hypothesis"),
    ],
)
def test_a_bad_row_is_named_before_any_weights_load(bert, premise, hypothesis, error, monkeypatch):
    monkeypatch.delattr(Checkpoint, "network")
    items = pd.concat([PAIRS, pd.DataFrame([(premise, hypothesis)], columns=PAIRS.columns)])
    with pytest.raises(semprobe.SemprobeError, match=error):
        semprobe.infer(items, model=bert)


def test_the_users_own_labels_are_not_overwritten(bert):
    with pytest.raises(semprobe.SemprobeError, match="column 'Label', as the output does"):
        semprobe.infer(PAIRS.assign(Label="neutral"), model=bert)


def test_the_users_own_revision_is_kept(bert):
    table = semprobe.infer(PAIRS.assign(revision="second"), model=bert)
    assert list(table)[-1] == "model_revision"
    assert set(table["revision"]) == {"second"}


def test_a_space_before_an_unknown_token_does_not_make_it_known(make_bert):
    folder = make_bert()
    pieces = tokenizers.Tokenizer(
        tokenizers.models.Unigram([("?", 0), ("▁", -1), ("a", -1), ("b", -1)], 0)
    )
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    pieces.decoder = tokenizers.decoders.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, unk_token="?").save_pretrained(
        folder
    )
    items = pd.DataFrame([("a 東", "b"), ("東 京", "b")], columns=PAIRS.columns)
    with pytest.raises(semprobe.SemprobeError, match=r"^row 2 .*no tokens for the premise"):
        semprobe.infer(items, model=folder)


def test_a_blank_gets_a_note(make_bert):
    with pytest.warns(semprobe.SemprobeWarning, match="^row 1 .*blank is scored as text"):
        semprobe.infer(PAIRS.assign(hypothesis="bo sat ___ an hour ."), model=make_bert())
