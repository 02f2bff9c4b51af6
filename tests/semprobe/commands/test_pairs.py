import io
import json
import shutil
import weakref

import pandas as pd
import pytest
import tokenizers
import transformers
from minicons import scorer as minicons
from plain import plain_sentence_scorer
from scipy import stats
from tiny import kind_of, tiny

import semprobe
from semprobe.cli import main
from semprobe.commands.pairs import _compared
from semprobe.readers.json_lines import read_json_lines
from semprobe.scoring.families.checkpoint import Checkpoint
from semprobe.scoring.families.masked import MaskedModel
from semprobe.scoring.scorer import Scorer

GOOD = ["Bo can't zorp the souvenirs.", "Hi", "Zoë's café is 5½ km—or so—from 東京."]
BAD = ["Bo can't zorps the souvenirs.", "Throughoutish", "Zoë's café are (far), too!"]


def pairs(model, good, bad, **settings):
    items = pd.DataFrame({"sentence_good": good, "sentence_bad": bad})
    return semprobe.pairs(items, model=model, **settings)


@pytest.mark.parametrize(
    ("key", "original"),
    [
        *((key, original) for key in ("bert", "roberta") for original in (False, True)),
        *((key, False) for key in ("gpt2", "sentencepiece", "no-offsets")),
    ],
)
def test_scores_are_those_of_a_plain_computation_and_of_minicons(key, original):
    table = pairs(tiny(key), GOOD, BAD, original_pll=original)
    ours = [*table["logprob_good"], *table["logprob_bad"]]
    plain = plain_sentence_scorer(tiny(key), kind_of(key))
    expected = [plain(text, True) if original else plain(text) for text in GOOD + BAD]
    assert ours == pytest.approx(list(map(sum, expected)), abs=2e-3)
    assert [*table["tokens_good"], *table["tokens_bad"]] == list(map(len, expected))
    assert list(table["correct"]) == [sum(expected[i]) > sum(expected[i + 3]) for i in range(3)]
    if kind_of(key) == "masked":
        peer = minicons.MaskedLMScorer(tiny(key), "cpu")
        peer.tokenizer.batch_encode_plus = peer.tokenizer  # a name that transformers 5 dropped
        settings = {"PLL_metric": "original" if original else "within_word_l2r"}
    elif key == "gpt2":
        peer, settings = minicons.IncrementalLMScorer(tiny(key), "cpu"), {"bos_token": True}
    else:
        return
    theirs = peer.sequence_score(GOOD + BAD, reduction=lambda x: x.sum(0).item(), **settings)
    assert ours == pytest.approx(theirs, abs=2e-3)


def test_the_two_measures_differ_only_for_split_words_and_share_no_cache(small_model):
    good, bad = ["Ana ran for an hour."], ["Ana ran for 2 hours."]
    default, original = (pairs(small_model, good, bad, original_pll=o) for o in (False, True))
    assert default["logprob_good"][0] == pytest.approx(original["logprob_good"][0], abs=1e-4)
    assert abs(default["logprob_bad"][0] - original["logprob_bad"][0]) > 0.01


def test_where_a_tokenizer_divides_no_words_spaces_do(tmp_path):
    folder = shutil.copytree(tiny("roberta"), tmp_path / "model")
    whole = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    whole.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(False, use_regex=False)
    undivided = transformers.PreTrainedTokenizerFast(tokenizer_object=whole, mask_token="<mask>")
    undivided.save_pretrained(folder)
    text = "Bo ran far"
    assert set(transformers.AutoTokenizer.from_pretrained(folder)(text).word_ids()) == {None, 0}
    expected = sum(plain_sentence_scorer(tiny("roberta"), "masked")(text))
    assert pairs(folder, [text], ["Hi"])["logprob_good"][0] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("key", ["gpt2", "roberta"])
@pytest.mark.parametrize("text", ["Bo zorp", "zorp Bo"])
def test_a_token_that_only_the_tokenizer_has_is_refused(tmp_path, key, text):
    folder = shutil.copytree(tiny(key), tmp_path / "model")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["zorp"])
    tokenizer.save_pretrained(folder)
    with pytest.raises(semprobe.SemprobeError, match=r"^row 1 .*has 'zorp'.*weights"):
        pairs(folder, ["Bo ran"], [text])


def test_a_masked_model_keeps_one_pass_of_predictions_at_a_time(monkeypatch):
    predict, made, alive = MaskedModel._predict, [], []

    def watched(*arguments, **settings):
        alive.append(sum(each() is not None for each in made))
        found = predict(*arguments, **settings)
        made.append(weakref.ref(found))
        return found

    monkeypatch.setattr("torch.get_num_threads", lambda: 1)
    monkeypatch.setattr(MaskedModel, "_predict", watched)
    pairs(tiny("bert"), ["bo " * 100], ["bo"])
    assert len(alive) > 6
    assert max(alive) <= 1


def test_json_lines_keep_their_columns_and_accuracy_goes_to_standard_error(
    small_model, make_small_model, tmp_path, capfd
):
    rows = [
        {
            "sentence_good": f"Ana ran {n}.",
            "sentence_bad": f"Bo sat {n + 20}.",
            "UID": "aab"[n % 3],
            "simple": n < 2,
            "pairID": f"0{n}",
        }
        for n in range(12)
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    models = [small_model, make_small_model(seed=1)]
    command = ["pairs", str(tmp_path / "a.jsonl"), "--model", models[0], "--model", models[1]]
    assert main([*command, "--by", "uid", "--by", "simple"]) == 0
    output = capfd.readouterr()
    table = pd.read_csv(io.StringIO(output.out), dtype={"pairID": str})
    added = "model logprob_good logprob_bad tokens_good tokens_bad correct revision"
    assert list(table) == [*rows[0], *added.split()]
    assert table[list(rows[0])].to_dict("records") == rows * 2
    assert table.groupby("pairID")["logprob_good"].nunique().eq(2).all()
    assert 0 < table["correct"].mean() < 1
    for model, printed in zip(models, output.err.split("Accuracy of ")[1:], strict=True):
        own = table[table["model"] == model]
        groups = {"all pairs": own, "uid = b": own.query("UID == 'b'"), "simple = true": own[:2]}
        for label, group in groups.items():
            right, n = group["correct"].sum(), len(group)
            low, high = stats.binomtest(right, n).proportion_ci(method="wilson")
            line = f"{right / n:.1%} [{low:5.1%}, {high:.1%}] {right} of {n} {label}"
            assert line.split() in [each.split() for each in printed.splitlines()]


def test_python_prints_the_accuracy_only_when_asked(small_model, capsys):
    pairs(small_model, ["Ana ran."], ["Bo ran."])
    assert "Accuracy" not in capsys.readouterr().err
    pairs(small_model, ["Ana ran."], ["Bo ran."], by="sentence_bad")
    assert "of 1  sentence_bad = Bo ran." in capsys.readouterr().err


def test_sentences_that_the_model_cannot_tell_apart_tie_and_are_not_correct(small_model):
    with pytest.warns(semprobe.SemprobeWarning, match="^row 2 .*alike.*1 more row: 3"):
        table = pairs(
            small_model, ["Bo sat.", "Ana ran.", "Bo ran."], ["7", "Ana ran.", "BO ran ."]
        )
    assert list(table["logprob_good"][1:]) == list(table["logprob_bad"][1:])
    assert not table["correct"][1:].any()


def test_a_blank_gets_a_note():
    with pytest.warns(semprobe.SemprobeWarning, match="^row 2 .*Bo ___ ran.*`semprobe choose`"):
        pairs(tiny("gpt2"), ["Bo sat.", "Bo ran."], ["Bo sit.", "Bo ___ ran."])


def test_a_rounding_error_breaks_no_tie_and_a_small_lead_is_kept():
    table = _compared([[-2.0, -3.0]] * 2, [[-2.00002, -3.0], [-3.0, -2.00002]])
    assert list(table["correct"]) == [False, True]
    assert list(table["logprob_bad"]) == [-5.0, -5.00002]


@pytest.mark.parametrize(
    ("good", "bad", "settings", "cause"),
    [
        ("Bo sat.", " ", {}, "^row 2 has no sentence_bad"),
        ("Bo sat.", "Bo" + " sat" * 40, {}, r"^row 2 \('Bo sat sat.*at most 32"),
        ("Bo zorped.", "Bo sat.", {}, r"^row 2 \('Bo zorped.*no tokens"),
        ("Bo sat.", "Bo ran.", {"by": ["UID"]}, "no 'UID' column.*'sentence_good'"),
    ],
)
def test_bad_input_is_named_before_any_scoring(
    small_model, monkeypatch, good, bad, settings, cause
):
    monkeypatch.delattr(Scorer, "score")
    with pytest.raises(semprobe.SemprobeError, match=cause):
        pairs(small_model, ["Ana ran.", good], ["Ana sat.", bad], **settings)


def test_pairs_that_were_scored_before_load_no_model(small_model, monkeypatch):
    first = pairs(small_model, ["Ana ran."], ["Bo ran."])
    monkeypatch.setattr(Checkpoint, "__init__", None)
    assert pairs(small_model, ["Ana ran."], ["Bo ran."]).equals(first)


def test_the_example_is_scored(checkout, capfd):
    example = str(checkout.root / "examples/pairs.csv")
    assert main(["pairs", example, "--model", tiny("sentencepiece"), "--by", "contrast"]) == 0
    assert "of  4  contrast = telicity" in capfd.readouterr().err


def test_blimp_is_read_as_it_is(real_sources):
    files = sorted(real_sources.glob("blimp/data/a*.jsonl")) or pytest.skip("BLiMP is not here")
    for path in files:
        table = read_json_lines(path, "sentence_good", "sentence_bad")
        assert list(table["pairID"]) == [str(number) for number in range(1000)]
        assert set(table["UID"]) == {path.stem}
        assert set(table["simple_LM_method"]) == {"true"}
