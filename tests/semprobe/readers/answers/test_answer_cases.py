"""Files that once gave a wrong result under the default settings, and the right one for each."""

import html
import re

import pandas as pd
import pytest
from building import ROOT

import semprobe
from semprobe.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::semprobe.SemprobeWarning")

CASES = ROOT / "tests/cases/answers"
RATED = {"scale": (1, 7)}


def compare(items, answers=None, **settings):
    responses = answers and CASES / answers
    return semprobe.compare(pd.read_csv(CASES / items), responses=responses, **settings)


def estimates(results, measure):
    return list(results.query("measure == @measure")["estimate"])


def words_of(report):
    return html.unescape(re.sub("<.*?>", "", report.read_text()))


@pytest.mark.parametrize(
    ("items", "answers", "settings", "read", "counted", "people"),
    [
        ("items.csv", "joined-tables.csv", "--scale 1-7", 128, 128, 16),
        ("items.csv", "jspsych-one-id.json", "--scale 1-7", 96, 96, 12),
        ("apostrophe-items.csv", "apostrophe.json", "--scale 1-7", 96, 96, 12),
        ("empty-items.csv", "empty-answers.csv", "--options are,is", 96, 62, 12),
        ("choice-items.csv", "pcibex-no-parameter.csv", "", 288, 96, 12),
        ("choice-items.csv", "pcibex-two-sends.csv", "", 288, 96, 12),
    ],
)
def test_the_terminal_and_the_report_account_for_every_row(
    items, answers, settings, read, counted, people, tmp_path, capsys
):
    files = [CASES / items, "--responses", CASES / answers, "--out", tmp_path / "r.html"]
    assert main(["compare", *map(str, files), *settings.split()]) == 0
    for said in (capsys.readouterr().err, words_of(tmp_path / "r.html")):
        assert f"Of {read} rows read, {counted} are counted, from {people} people." in said
        assert ("34 empty or NA (0 in “good”, 34 in “bad”)" in said) == ("empty" in answers)


def test_a_dash_is_a_minus():
    found = compare("items.csv", "dash-for-minus.csv", scale=(-3, 3))
    assert estimates(found, "ranking") == pytest.approx([-4.15], abs=0.005)


def test_fillers_with_the_items_numbers_are_not_the_items():
    found = compare("same-number-items.csv", "same-number-answers.csv", **RATED)
    assert estimates(found, "mean") == pytest.approx([6.458, 3.708], abs=0.001)


def test_a_continue_button_is_no_choice():
    found = compare("choice-items.csv", "jspsych-continue.json", codes={"0": "for", "1": "in"})
    assert estimates(found, "strict")[1] == pytest.approx(0.167, abs=0.001)


@pytest.mark.parametrize(
    ("answers", "cause", "codes", "mean"),
    [
        ("jspsych-recoded.json", "may have recoded", {n: n for n in "1234567"}, 5.02),
        (
            "qualtrics-german.csv",
            "unknown status",
            {"IP-Adresse": "normal", "Umfragevorschau": "preview"},
            6.02,
        ),
    ],
)
def test_what_has_two_readings_is_refused_until_codes_settle_it(answers, cause, codes, mean):
    with pytest.raises(semprobe.SemprobeError, match=f"{cause}.*--codes"):
        compare("items.csv", answers, **RATED)
    found = compare("items.csv", answers, codes=codes, **RATED)
    assert estimates(found, "mean")[0] == pytest.approx(mean, abs=0.005)


def test_means_are_averaged_as_the_step_is(tmp_path):
    found = compare("simpson-items.csv", "simpson-people.csv", out=tmp_path / "r.html", **RATED)
    before, after = estimates(found, "mean")
    assert after - before == pytest.approx(estimates(found, "ranking")[0], abs=0.02)
    said = f"rose. Their mean rating went from {before:.2f} to {after:.2f}, on average over unit"
    assert said in words_of(tmp_path / "r.html")


def test_the_end_of_the_scale_makes_no_interaction():
    found = compare("ceiling-items.csv", "ceiling-people.csv", **RATED)
    (interaction,) = found.query("measure == 'interaction'").itertuples()
    # From R: clmm(link = "probit"), with each grouping's intercept and interaction.
    assert [interaction.estimate, interaction.se] == pytest.approx([-0.0915, 0.2402], abs=0.001)
    assert interaction.p > 0.5


def test_slopes_that_vary_more_than_intercepts_get_the_mixed_model():
    (step,) = (
        compare("fallback-items.csv", "fallback-people.csv")
        .query("measure == 'ranking'")
        .itertuples()
    )
    assert "ordinary" not in step.note
    assert step.estimate == pytest.approx(2.5555, abs=0.001)  # as glmer has it


def test_opposed_pairs_of_options_do_not_cancel(from_hub):
    from_hub("gpt-2")
    found = compare("unlike-pairs.csv", model="gpt-2")
    assert estimates(found, "ranking") == pytest.approx([10.7], abs=0.1)


def test_a_model_does_not_disagree_with_people_for_the_sentences_length(from_hub, tmp_path):
    from_hub("gpt-2")
    out = tmp_path / "r.html"
    compare("length-items.csv", "length-people.csv", model="gpt-2", out=out, **RATED)
    assert words_of(out).count("No verdict on GPT-2") == 2
    assert not re.search("It disagrees|runs against", words_of(out))
