"""`semprobe compare --scale`, and the notes on models' scores. Every rating here is simulated."""

import html
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from simulation import Study

import semprobe
from semprobe.cli import main
from semprobe.stats.crossed import fit_crossed

ROWS = Study(people=12, items=12, rated=True, condition=1.5, slope_sd=1).rows(0)
ANSWERS = ROWS[["participant", "item", "condition"]].assign(response=ROWS["rating"].astype(int))
ITEMS = pd.DataFrame(
    {"item": n, "condition": condition, "sentence": f"Ana ran {n} {ending}."}
    for n in range(12)
    for condition, ending in (("a", "for a day"), ("b", "in an hour"))
)
FILLER = pd.DataFrame([{"role": "filler", "sentence": "Bo sat ___ a day."}])


def rows_of(results, who, measure):
    return results.query("who == @who and measure == @measure").set_index("term")


@pytest.fixture(scope="module")
def results(small_model):
    found = semprobe.compare(ITEMS, model=small_model, responses=ANSWERS, scale=(1, 7), cache=False)
    return found.replace({"who": {Path(small_model).name: "model"}})


def test_peoples_ratings_get_the_linear_crossed_model(results):
    maximal = "rating ~ condition + (1 + condition || participant) + (1 + condition || item)"
    expected = fit_crossed(ROWS, maximal, "linear").effect("condition")
    step = rows_of(results, "People", "ranking").loc["a → b"]
    assert step["formula"] == maximal
    assert step[list(expected)].to_dict() == pytest.approx(expected, rel=1e-4)
    means = rows_of(results, "People", "mean")
    assert list(means["estimate"]) == pytest.approx(
        list(ROWS.groupby("condition")["rating"].mean())
    )
    # Answers that share a participant or an item are less evidence than independent ones.
    assert (means["se"] > 1.2 * ROWS.groupby("condition")["rating"].sem().to_numpy()).all()
    assert set(results["measure"]) == {"mean", "ranking", "ablation", "agreement"}


def test_a_models_score_is_the_log_probability_that_pairs_gives(results, small_model):
    good, bad = (own["sentence"].to_numpy() for _, own in ITEMS.groupby("condition"))
    pairs = pd.DataFrame({"sentence_good": good, "sentence_bad": bad})
    scores = semprobe.pairs(pairs, model=small_model)[["logprob_good", "logprob_bad"]]
    test = stats.ttest_rel(scores["logprob_bad"], scores["logprob_good"])
    step = rows_of(results, "model", "ranking").loc["a → b"]
    assert [step["low"], step["high"]] == pytest.approx(list(test.confidence_interval()), abs=1e-3)
    people = ROWS.groupby(["item", "condition"])["rating"].mean()
    r = rows_of(results, "model", "agreement")["estimate"]
    assert r.to_dict() == pytest.approx(
        {"correlation": np.corrcoef(people, scores.to_numpy().ravel())[0, 1]}, abs=1e-3
    )


@pytest.mark.filterwarnings("ignore::semprobe.SemprobeWarning")
def test_after_an_instruction_a_model_rates_on_the_users_scale(small_chat_model):
    items = ITEMS[:8].assign(sentence=[f"{n % 4}.{n // 4}" for n in range(8)])
    asked = {"model": small_chat_model, "instruction": "?", "reply_start": "."}
    rated = semprobe.rate(items, **asked).groupby("condition")["rating"].mean()
    same, other = (
        semprobe.compare(items, scale=scale, **asked).query("measure == 'mean'")["estimate"]
        for scale in ((-3, 3), (2, 3))
    )
    assert list(same) == pytest.approx(list(rated), abs=1e-3)
    assert rated.max() < 2 < other.min() <= other.max() < 3


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"instruction": "Rate:"}, "give its scale"),
        ({"scale": (1, 7), "instruction": " "}, "instruction is empty"),
        ({"scale": (1, 7), "reply_start": "Answer:"}, "only after an instruction"),
        ({"scale": (0, 999), "instruction": "Rate:"}, "101 points at most"),
    ],
)
def test_a_prompt_that_would_not_be_used_is_refused(small_model, given, cause):
    with pytest.raises(semprobe.SemprobeError, match=cause):
        semprobe.compare(ITEMS, model=small_model, **given)


def test_the_command_reports_ratings_and_a_difference_in_length(small_model, tmp_path, capsys):
    items = ITEMS.assign(sentence=ITEMS["sentence"].str.replace("hour", "hours"))
    pd.concat([FILLER.replace("___", "in", regex=True), items]).to_csv(
        tmp_path / "i.csv", index=False
    )
    ANSWERS.assign(item=ANSWERS["item"].astype(float)).to_csv(tmp_path / "a.csv", index=False)
    files = [str(tmp_path / name) for name in ("i.csv", "a.csv", "r.html")]
    command = ["compare", files[0], "--responses", files[1], "--out", files[2], "--scale", "1-7"]
    assert main([*command, "--model", small_model]) == 0
    report = html.unescape((tmp_path / "r.html").read_text())
    note = "the sentences of 'b' are on average 1.0 tokens longer than those of 'a'"
    assert note in capsys.readouterr().err
    said = (note, "144 ratings from 1 to 7, by 12 participants", "(1 sentence) were not", "lmer(")
    assert [text for text in said if text not in report] == []


def test_the_report_has_the_notes_of_choose_with_the_files_own_rows(small_model, tmp_path):
    sentences = ["Ana ran ___ a day.", "Ana ran ___", "Bo ran ___ a day.", "Bo ran ___ an hour."]
    items = ITEMS[:4].assign(sentence=sentences, options=["", "", "for|for a", ""])
    models = [str(shutil.copytree(small_model, tmp_path / name)) for name in ("one", "two")]
    with pytest.warns(semprobe.SemprobeWarning) as caught:
        semprobe.compare(pd.concat([FILLER, items]), model=models, out=tmp_path / "r.html")
    report = html.unescape((tmp_path / "r.html").read_text())
    for note in (
        "row 3 ('Ana ran ___'): the blank ends the text",
        "row 4 ('Bo ran ___ a day.'): the options differ in tokens for two,",
    ):
        assert note in report
        assert sum(note in str(each.message) for each in caught) == 1
    assert str(tmp_path) not in report


def test_a_row_that_a_model_refuses_is_numbered_with_the_fillers(small_model):
    items = pd.concat([FILLER, ITEMS[:4].assign(sentence="Ana " * 40 + "___.")])
    with pytest.raises(semprobe.SemprobeError, match=r"^row 2 "):
        semprobe.compare(items, model=small_model)
