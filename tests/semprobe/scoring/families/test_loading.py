"""Which model a name means, and models that were saved in part or in older forms."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
import sentencepiece
import torch
import transformers

import semprobe
from semprobe.scoring.families.checkpoint import Checkpoint
from semprobe.scoring.models import MODELS, resolve

SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}


def test_a_short_name_takes_a_revision():
    pinned = MODELS["gpt-2"]
    assert resolve(f"gpt-2@{pinned.revision[:12]}") == pinned
    other = resolve(f"gpt-2@{'a' * 40}")
    assert (other.name, other.revision) == (pinned.name, "a" * 40)


def test_a_folder_whose_name_has_an_at_sign_stays_a_folder(small_model, tmp_path):
    shutil.copytree(small_model, tmp_path / "run")
    folder = shutil.copytree(small_model, tmp_path / "run@500")
    model = resolve(str(folder))
    assert model.name == str(folder)
    assert resolve(f"{folder}@{model.revision}") == model
    with pytest.raises(semprobe.SemprobeError, match=f"no revision 'main'.*{model.revision}"):
        resolve(f"{folder}@main")


@pytest.mark.parametrize("name", ["gpt-2@", "@main"])
def test_half_of_a_pinned_name_is_refused(name):
    with pytest.raises(semprobe.SemprobeError, match="NAME@REVISION"):
        resolve(name)


def test_a_tokenizer_is_read_from_a_sentencepiece_model_alone(tmp_path):
    trained, texts = io.BytesIO(), ["ana ran for an hour", "bo sat in a day"]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts * 9),
        model_writer=trained,
        vocab_size=30,
        hard_vocab_limit=False,
        minloglevel=2,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},  # T5's
    )
    (tmp_path / "spiece.model").write_bytes(trained.getvalue())
    transformers.T5Config().save_pretrained(tmp_path)
    expected = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
    found = Checkpoint(resolve(str(tmp_path))).tokenise(texts)["input_ids"]
    assert found == expected.encode(texts, add_eos=True)


# Those built with no vocabulary, with one token of it, and not at all, by two kinds of error.
@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2", "t5", "llama", "ctrl"])
def test_a_folder_with_no_tokenizer_is_refused(kind, tmp_path):
    transformers.AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(semprobe.SemprobeError, match=r"^cannot load .*vocabulary is missing.*$"):
        semprobe.rate(pd.DataFrame({"sentence": ["Ana ran."]}), model=str(tmp_path))


@pytest.mark.parametrize("left", [None, "", "{}"])
def test_a_tokenizers_settings_do_not_stand_for_its_vocabulary(small_model, tmp_path, left):
    folder = Path(shutil.copytree(small_model, tmp_path / "model"))
    (folder / "tokenizer.json").unlink()
    if left is not None:
        (folder / "tokenizer.json").write_text(left)
    with pytest.raises(semprobe.SemprobeError, match="vocabulary is missing or unreadable"):
        Checkpoint(resolve(str(folder)))


def test_half_of_a_vocabulary_is_refused(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path)
    (tmp_path / "vocab.json").write_text('{"a": 0, "n": 1, "an": 2}')
    with pytest.raises(semprobe.SemprobeError, match="vocabulary is missing"):
        Checkpoint(resolve(str(tmp_path)))
    (tmp_path / "merges.txt").write_text("a n\n")
    assert Checkpoint(resolve(str(tmp_path))).tokenise(["an"])["input_ids"] == [[2]]


def test_a_tokenizer_of_bytes_needs_no_vocabulary(tmp_path):
    transformers.T5Config().save_pretrained(tmp_path)
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    assert Checkpoint(resolve(str(tmp_path))).tokenise(["a"])["input_ids"] == [[ord("a") + 3, 1]]


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("bert", {}),
        ("roberta", {}),
        ("roberta", {"pad_token_id": 0}),
        ("xlm-roberta", {}),
        ("camembert", {}),
        ("mpnet", {"pad_token_id": 0}),
        ("longformer", {"attention_window": 4}),
        ("mpt", {"max_seq_len": 20}),
    ],
)
def test_the_limit_is_the_longest_text_that_the_network_takes(small_model, tmp_path, kind, own):
    limit = {} if "max_seq_len" in own else {"max_position_embeddings": 20}
    config = transformers.AutoConfig.for_model(kind, vocab_size=9, **SIZES, **limit, **own)
    config.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(small_model).save_pretrained(tmp_path)
    most = Checkpoint(resolve(str(tmp_path))).max_tokens
    network = transformers.AutoModel.from_config(config)
    assert network(torch.full((1, most), 5)).last_hidden_state.shape[1] == most
    with pytest.raises((IndexError, RuntimeError)):
        network(torch.full((1, most + 1), 5))
