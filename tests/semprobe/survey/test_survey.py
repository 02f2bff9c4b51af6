"""`semprobe survey`, and its round trip to `compare`. Every participant here is simulated."""

import json
import re
import shutil
from itertools import product
from urllib.parse import urlencode

import pandas as pd
import pytest
from browsing import PHONE, Visit, serious_violations
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from surveying import (
    ALWAYS_LEFT,
    ATTENTIVE,
    DataPipe,
    answer,
    download_all,
    finish,
    open_runs,
    serving,
    start,
)

import semprobe
from semprobe.cli import main
from semprobe.readers.answers.formats import read_response_file
from semprobe.readers.answers.matcher import match_people
from semprobe.readers.answers.raw import Hints, LeftOut
from semprobe.readers.design import read_design
from semprobe.readers.tables import read_table
from semprobe.survey.delivery import Delivery
from semprobe.survey.experiment import write_survey
from semprobe.survey.lists import make_lists
from semprobe.survey.words import english_words, read_words

pytestmark = pytest.mark.filterwarnings("ignore::semprobe.SemprobeWarning")


def crossed(items_by_cue, conditions, units):
    return pd.DataFrame(
        {
            "item": f"q{cue}-{item}",
            "cue": f"cue{cue}",
            "condition": f"c{condition}",
            "unit": f"u{unit}",
            "sentence": f"Ana {cue} {item} ran {condition} ___ {unit} hours.",
        }
        for cue, count in enumerate(items_by_cue)
        for item, condition, unit in product(range(count), range(conditions), range(units))
    )


def spread(lists, *factors):
    """The widest gap between the counts of a factor's levels, in any cue of any list."""
    counts = pd.crosstab([lists["list"], lists["cue"]], [lists[name] for name in factors])
    return (counts.max(axis=1) - counts.min(axis=1)).max()


@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=3),
    st.integers(1, 4),
    st.integers(1, 4),
    st.integers(0, 99),
)
def test_lists_are_a_balanced_latin_square_in_any_row_order(items_by_cue, conditions, units, seed):
    items = crossed(items_by_cue, conditions, units).sample(frac=1, random_state=seed)
    lists = make_lists(items)
    assert sorted(lists["row"]) == list(range(len(items)))
    dealt = items.iloc[lists["row"]].rename(columns={"unit": "control"})
    # A factor that lost its levels would be balanced too.
    for name in ("sentence", "item", "cue", "condition", "control"):
        assert list(lists[name]) == list(dealt[name])
    assert pd.crosstab(lists["list"], lists["item"]).eq(1).all(axis=None)
    for factors in (["condition"], ["control"], ["condition", "control"]):
        assert spread(lists, *factors) <= 1


def test_the_new_telicity_items_are_balanced_exactly(checkout):
    items = read_table(checkout.root / "data/new/telicity.csv", "sentence")
    lists = make_lists(items)
    assert (lists["list"].max(), sorted(lists["row"])) == (8, list(items.index))
    assert lists[["condition", "control"]].nunique().min() > 1
    assert spread(lists, "condition", "control") == 0


def test_conditions_are_even_when_the_control_varies_between_items():
    items = crossed([9], 2, 1)
    assert spread(make_lists(items.assign(unit=items.index // 6)), "condition") == 1


def test_unequal_items_show_their_versions_equally_often():
    with pytest.warns(semprobe.SemprobeWarning, match="from 1 to 3 versions. It takes 6 lists"):
        lists = make_lists(crossed([3], 3, 1).drop([3, 4, 6]))
    assert list(lists.groupby("row").size()) == [2, 2, 2, 6, 3, 3]
    items = crossed([24], 1, 1).assign(item=["a"] * 11 + ["b"] * 13)
    with pytest.warns(semprobe.SemprobeWarning, match="in one list more"):
        lists = make_lists(items)
    assert (lists["list"].max(), set(lists.groupby("row").size())) == (13, {1, 2})


def test_without_items_everyone_sees_every_sentence():
    with pytest.warns(semprobe.SemprobeWarning, match="one list"):
        lists = make_lists(crossed([3], 2, 1).drop(columns="item"))
    assert list(lists["list"]) == [1] * 6


@pytest.mark.parametrize(
    "name", ["examples/objects", "data/new/telicity", "data/new/generics", "data/new/inference"]
)
def test_a_survey_does_not_depend_on_the_predictions(checkout, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("semprobe.survey.experiment.new_key", lambda: "the-same")
    path = checkout.root / f"{name}.csv"
    read_table(path, "sentence").drop(columns="predicted").to_csv("blind.csv", index=False)
    assert main(["survey", str(path), "--out", "told"]) == main(["survey", "blind.csv"]) == 0
    told, blind = (
        {file.name: file.read_text() for file in (tmp_path / folder).iterdir()}
        for folder in ("told", "blind-survey")
    )
    assert told == blind
    assert "Permission is hereby granted" in told["jspsych-LICENSE.txt"]
    assert not any("sourceMappingURL" in text for text in told.values())


ITEMS = crossed([4], 2, 2).assign(options=["for|in"] * 8 + ["In|For"] * 8)
OTHERS = pd.DataFrame(
    {
        "role": ["practice", " Filler", "practice"],
        "sentence": ["Try ___ it.", "Fill ___ it.", "Try ___ more."],
        "options": "in|for",
    }
)
RATED = pd.concat([OTHERS, crossed([4], 2, 1)], ignore_index=True).fillna("")
RATED["sentence"] = RATED["sentence"].str.replace("___", "for")


def test_fillers_and_practice_are_in_every_list_and_change_no_other_row():
    items = pd.concat([OTHERS, ITEMS], ignore_index=True)
    lists = make_lists(items)
    others = lists[lists["role"] != ""].groupby(["row", "role"])["list"].nunique()
    assert others.to_dict() == {(0, "practice"): 4, (1, "filler"): 4, (2, "practice"): 4}
    rest = lists[lists["role"] == ""].reset_index(drop=True)
    pd.testing.assert_frame_equal(rest.assign(row=rest["row"] - 3), make_lists(ITEMS))
    with pytest.raises(semprobe.SemprobeError, match=r"row 5 .*row 4 has the same"):
        make_lists(items.assign(sentence="A ___."))
    with pytest.raises(semprobe.SemprobeError, match=r"row 4 .*'on' is not an option"):
        make_lists(items.assign(predicted="on"))


def test_a_role_column_of_the_users_own_marks_nothing():
    assert make_lists(ITEMS.assign(role=["agent", "target"] * 8)).equals(make_lists(ITEMS))
    factor = make_lists(ITEMS.assign(role=["filler", "gap"] * 8), control="role")
    assert (len(factor), set(factor["control"])) == (16, {"filler", "gap"})
    with pytest.warns(semprobe.SemprobeWarning, match=r"row 2 \('fillers'\): the role is not"):
        assert len(make_lists(ITEMS.assign(role=["", "fillers"] * 8))) == 16


@pytest.mark.parametrize("scale", [(7, 1), (1, 1), (1, 2.5), "17", (1, 2, 3), 7])
def test_a_scale_is_two_whole_numbers(scale):
    with pytest.raises(semprobe.SemprobeError, match="two whole numbers"):
        make_lists(RATED, scale=scale)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("start = Los", "must have lines such as"),
        ('strat = "Los"', "'strat' is not in .*try 'start'"),
        ("start = 1", "must be a text"),
        ('start = " "', "is empty"),
        ('language = "de_DE"', "a tag such as"),
        ('direction = "up"', "ltr or rtl"),
        ('count = "{Zahl}"', "has {Zahl}, but the page fills in {number}, {total}"),
        ('rating_check = "Wähle."', "must have {answer}"),
    ],
)
def test_a_fault_in_the_words_is_named(tmp_path, line, cause):
    (tmp_path / "words.toml").write_text(line)
    with pytest.raises(semprobe.SemprobeError, match=f"words.toml.*{cause}"):
        read_words(tmp_path / "words.toml", rating=True)


def test_what_a_translation_lacks_is_named(tmp_path):
    own = {name: text for name, text in english_words().items() if "choice_" not in name}
    del own["start"], own["rating_low"]
    write_words(tmp_path, own | {"language": "de"})
    with pytest.warns(semprobe.SemprobeWarning, match="in English: rating_low, start$"):
        assert read_words(tmp_path / "words.toml", rating=True)["start"] == "Start"


def test_a_line_left_in_english_keeps_its_order_on_a_right_to_left_page(browser, tmp_path):
    write_words(tmp_path, {"language": "he", "direction": "rtl"})
    ITEMS.to_csv(tmp_path / "items.csv", index=False)
    flags = ["--words", str(tmp_path / "words.toml"), "--out", str(tmp_path)]
    assert main(["survey", str(tmp_path / "items.csv"), *flags]) == 0
    page = Visit(browser, tmp_path.as_uri(), "/index.html").page
    start(page)
    expect(page.locator("#count")).to_contain_text("Sentence 1 of")
    number, total = (each.bounding_box() for each in page.locator("#count bdi").all())
    assert number["x"] < total["x"]


def write_words(folder, words):
    lines = [f"{name} = {json.dumps(text)}\n" for name, text in words.items()]
    (folder / "words.toml").write_text("".join(lines))


def test_datapipe_has_its_published_address():
    assert Delivery(datapipe="a").for_page()["post"] == "https://pipe.jspsych.org/api/data/"


def test_a_datapipe_user_is_told_what_to_check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ITEMS.to_csv("items.csv", index=False)
    assert main(["survey", "items.csv", "--datapipe", "a"]) == 0
    assert re.search("token has expired.*seven days.*dashboard", capsys.readouterr().err)
    assert main(["survey", "items.csv"]) == 0
    assert "DataPipe" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("items", "flags", "cause"),
    [
        (ITEMS.drop(columns="condition"), [], "no 'condition' column"),
        (ITEMS.assign(options="a|b|c"), [], "row 1 .*two options"),
        (ITEMS.assign(sentence="Ana ran ___ it."), [], "row 2 .*row 1 has the same"),
        (crossed([1001], 1, 1), [], "1,001 items, and the limit"),
        (crossed([1], 11, 11), [], "121 versions, and the limit"),
        (ITEMS.loc[[0] * 20_001], [], "20,001 rows, and the limit"),
        (ITEMS, ["--post", "save.php"], "starts with https://"),
        (ITEMS, ["--post", "http://me:secret@127.0.0.1/"], "no password"),
        (ITEMS, ["--datapipe", "my study"], "the experiment's ID"),
        (ITEMS, ["--completion", "C1"], "needs --datapipe or --post"),
        (ITEMS, ["--datapipe", "a", "--completion", "javascript:x"], "a code of letters"),
        (RATED, ["--scale", "0-11"], "12 points, and the limit is 11"),
        (RATED, [], "row 1 .*0 blanks"),
        (RATED.assign(role="filler"), ["--scale", "1-7"], "every row is a filler"),
        (RATED.assign(role=["practice"] + [""] * 10), ["--scale", "1-7"], "row 2 has no item"),
        (ITEMS, ["--consent", "absent.txt"], "absent.txt"),
        (ITEMS, ["--consent", "long.txt"], "limit of 50,000 characters"),
        (ITEMS, ["--out", "items.csv"], "not a folder"),
    ],
)
def test_bad_input_gets_one_line_and_no_folder(tmp_path, monkeypatch, capsys, items, flags, cause):
    monkeypatch.chdir(tmp_path)
    items.to_csv("items.csv", index=False)
    (tmp_path / "long.txt").write_text("a" * 50_001)
    assert main(["survey", "items.csv", *flags]) == 1
    assert re.fullmatch(f"semprobe: .*{cause}.*\n", capsys.readouterr().err)
    assert not (tmp_path / "items-survey").exists()


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as served:
        yield served


@pytest.fixture(scope="module")
def study(browser, tmp_path_factory):
    """From disk: an attentive participant for each list, and one who is not."""
    folder = tmp_path_factory.mktemp("study")
    ITEMS.to_csv(folder / "items.csv", index=False)
    assert main(["survey", str(folder / "items.csv"), "--out", str(folder)]) == 0
    site = folder.as_uri()
    visit, runs = Visit(browser, site, "/index.html"), {}
    for number, rule in enumerate([ATTENTIVE] * 4 + [ALWAYS_LEFT]):
        visit.page.goto(f"{site}/index.html?list={number % 4 + 1}&PROLIFIC_PID=person{number}")
        start(visit.page)
        runs[f"person{number}"] = finish(visit.page, folder, rule)
    assert visit.problems == []
    return folder, runs


@pytest.fixture(scope="module")
def saved(study):
    return {name: read_table(path, "response") for name, (_, path) in study[1].items()}


def test_a_file_records_what_its_participant_saw(study, saved):
    lists = make_lists(ITEMS)
    assert len(saved) == 5
    for number, (name, table) in enumerate(saved.items()):
        assert table[["sentence", "left", "right"]].to_numpy().tolist() == study[1][name][0]
        assert set(table["participant"] + table["list"]) == {f"{name}{number % 4 + 1}"}
        assert list(table["kind"]) == ["item", "check"] * 4
        shown, checks = table[::2], table[1::2]
        version = ["item", "cue", "condition", "control", "sentence"]
        dealt = lists.loc[lists["list"] == number % 4 + 1, version]
        assert sorted(shown[version].to_numpy().tolist()) == dealt.to_numpy().tolist()
        assert len(set(zip(shown["condition"], shown["left"].str.lower(), strict=True))) == 4
        assert len(set(checks["expected"].str.lower() + checks["left"].str.lower())) == 4
    # Of 24 orders, five alike would be a chance of 1 in 330,000.
    assert len({tuple(table["item"]) for table in saved.values()}) > 1


def test_compare_reads_the_downloads(study, saved, small_model, tmp_path, capsys):
    folder, runs = study
    files = [str(path) for _, path in runs.values()]
    files += [files[0], shutil.copy(files[1], tmp_path / "again (1).csv").as_posix()]
    report = tmp_path / "report.html"
    command = ["compare", str(folder / "items.csv"), "--model", small_model, "--out", str(report)]
    assert main([*command, "--responses", *files]) == 0
    notes = re.findall("semprobe: note: (.*)", capsys.readouterr().err)
    assert notes.pop() == "Left out, as the run passed 2 of 4 attention checks: 'person4'."
    assert notes == [
        "Of 48 rows read, 16 are counted, from 4 people. Left out: 8 copies of other rows; "
        "8 from people who failed the attention checks; 16 attention checks.",
        "1 of 5 participants is left out for passing fewer than 80% of their attention checks.",
    ]
    assert all(text in report.read_text() for text in [*notes, "People: 4."])
    assert not re.search(r"person\d", report.read_text())

    results = semprobe.compare(ITEMS, model=small_model, responses=saved)
    strict = results.query("who == 'People' and measure == 'strict'")
    assert strict[["term", "n", "estimate"]].to_numpy().tolist() == [["c0", 4, 1], ["c1", 4, 0.5]]
    choices = people(ITEMS, saved).choices.sort_values("row")
    assert list(choices["row"]) == list(ITEMS.index)
    assert list(choices["chose_first"]) == [True, True, True, False] * 4


def people(items, tables, scale=None):
    return match_people(read_design(items, ["for", "in"], None, scale), tables)


def test_an_answer_is_not_moved_to_another_unit(saved):
    found = people(ITEMS.query("unit == 'u0'"), saved)
    assert (len(found.choices), found.choices["chose_first"].all()) == (8, True)
    assert found.account.left_out[LeftOut.DISAGREES] == 8


def test_an_answer_is_not_moved_to_other_options(saved):
    found = people(ITEMS.assign(options=["for|during"] * 8 + ["for|in"] * 8), saved)
    assert sorted(found.choices["row"]) == list(range(8, 16))
    assert found.account.left_out[LeftOut.DISAGREES] == 8
    assert "options is 'for|in', and the item's is 'during|for'" in found.private_notes[-1]


def test_files_can_be_joined_unless_their_separators_differ(saved, tmp_path):
    path = tmp_path / "all.csv"
    first, second = ("\ufeff" + saved[name].to_csv(index=False) for name in ("person0", "person1"))
    path.write_text(first + "\ufeff" + saved["person1"].to_csv(index=False, quoting=1))
    assert len(people(ITEMS, {"all": read_response_file(path)}).choices) == 8
    path.write_text(first + saved["person1"].assign(note="").to_csv(index=False))
    assert len(people(ITEMS, {"all": read_response_file(path)}).choices) == 8
    path.write_text(first + second.replace(",", ";"))
    with pytest.raises(semprobe.SemprobeError, match="semicolons"):
        read_response_file(path)


@pytest.mark.parametrize(("checks", "misses", "kept"), [(4, 1, 0), (5, 1, 1), (8, 2, 0)])
def test_the_pass_mark_holds_in_every_file(saved, checks, misses, kept):
    table = saved["person0"]
    responses = ["in"] * misses + ["for"] * (checks - misses)
    own = table.loc[[1] * checks].assign(trial=range(9, 9 + checks), expected="for")
    tables = {
        "theirs": pd.concat([table[::2], own.assign(response=responses)]),
        "tidy": table.loc[[0], ["participant", "sentence", "response"]],
        "other": saved["person1"],
    }
    found = match_people(read_design(ITEMS, ["for", "in"], None), tables, Hints("participant"))
    assert found.choices["participant"].eq("person0").sum() == 5 * kept


def test_a_second_run_is_counted_and_reported(saved):
    found = people(ITEMS, {"a": saved["person0"], "b": saved["person0"].assign(started="later")})
    assert len(found.choices) == 8
    assert "1 participant's answers come in several runs" in found.notes[1]
    found = people(ITEMS, {"a": saved["person0"], "b": saved["person0"].assign(survey="other")})
    assert (found.account.counted, found.account.people) == (8, 1)


def test_a_good_run_stays_when_a_bad_one_of_its_name_goes(saved):
    bad = saved["person4"].assign(participant="person0")
    found = people(ITEMS, {"good": saved["person0"], "bad": bad})
    assert found.choices.equals(people(ITEMS, {"good": saved["person0"]}).choices)
    assert found.notes[0].startswith("0 of 1 participants are left out")
    assert found.account.left_out[LeftOut.INATTENTIVE] == 8
    assert "person0" not in str(found.notes)
    assert found.private_notes == [
        "Left out, as the run passed 2 of 4 attention checks: 'person0'."
    ]


def test_a_run_counts_as_finished_if_any_copy_is(saved):
    whole = saved["person0"]
    early = whole[:3].assign(finished="no")
    found = people(ITEMS, {"early": early, "whole": whole})
    assert (len(found.choices), found.private_notes) == (4, [])
    found = people(ITEMS, {"early": early, "cut": saved["person1"][:5]})
    assert list(found.choices["participant"]) == ["person1"] * 3
    assert found.account.left_out[LeftOut.UNFINISHED] == 3
    assert "1 participant is counted with fewer answers than a whole run." in found.notes
    assert re.search("after 3 of 8.*person0.*only 5 of 8.*person1", str(found.private_notes))


def test_formats_1_and_2_are_one_study(saved):
    old = saved["person0"].loc[:, :"rt"].assign(semprobe_format="1")
    found = people(ITEMS, {"old": old, "new": saved["person1"]})
    assert (len(found.choices), found.private_notes) == (8, [])
    with pytest.raises(semprobe.SemprobeError, match="old: it has choices between options"):
        people(RATED, {"old": old}, scale=(1, 7))


def test_files_that_compare_cannot_use_are_named(saved):
    for table, cause in [
        (saved["person0"].assign(semprobe_format=3), "a: the semprobe_format is '3'"),
        (saved["person0"].drop(columns="finished"), "a: .*needs its 'finished' column"),
        (saved["person0"].assign(semprobe_format="GET /"), "a: row 1 is not a survey's answer"),
        (saved["person0"].drop(columns="kind"), "a: .*needs its 'kind' column"),
        (saved["person0"][::2].assign(response="on"), "row 1 of a has the answer 'on'"),
        (saved["person4"], "no answer can be counted.* passed 2 of 4.*'person4'"),
    ]:
        with pytest.raises(semprobe.SemprobeError, match=cause):
            people(ITEMS, {"a": table})


def test_a_guest_on_a_phone_can_use_keys_and_reload(browser, server, tmp_path):
    write_survey(make_lists(ITEMS), tmp_path, consent="A text.")
    visit = Visit(browser, server.url, "?list=5", PHONE, "dark")
    page = visit.page
    expect(page.get_by_role("alert")).to_contain_text("must be a number from 1 to 4")
    expect(page.get_by_role("button")).to_have_count(0)

    page.goto(server.url + "?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    check_page(page)
    chosen = []
    for number, keys in enumerate([["Tab", "Enter"], ["2"], ["Tab", "Space"]], start=1):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#count")).to_have_text(f"Sentence {number} of 8")
        chosen.append(page.locator("#trial button").all_text_contents())
    check_page(page)
    sentence = page.locator(".sentence").text_content()
    page.reload()
    expect(page.get_by_text("gave 2 of 8 answers. Was it you?")).to_be_visible()
    page.get_by_role("button", name="Carry on").click()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    seen, path = finish(page, tmp_path)
    expect(page.get_by_role("alert")).to_contain_text("cannot keep your progress")
    assert (len(seen), seen[0]) == (6, [sentence, *chosen[2]])
    table = read_table(path, "response")
    assert (len(table), list(table["response"][:2])) == (8, [chosen[0][1], chosen[1][0]])
    assert "PROLIFIC" not in table["participant"][0]

    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_bytes() == path.read_bytes()
    assert visit.problems == []


def check_page(page):
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_translated_rating_has_no_english_and_comes_back(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hebrew = {
        name: " ".join(["<א>", *re.findall(r"\{\w+\}", text)])
        for name, text in english_words().items()
    }
    write_words(tmp_path, hebrew | {"language": "he", "direction": "rtl"})
    RATED.to_csv("items.csv", index=False)
    assert main(["survey", "items.csv", "--scale=-5-5", "--words", "words.toml", "--out", "."]) == 0
    visit = Visit(browser, tmp_path.as_uri(), "/index.html?list=1&participant=דנה", PHONE)
    page = visit.page

    def check_words():
        text = page.locator("body").inner_text() + page.title()
        assert "<א>" in text
        assert not re.search("[a-z]", re.sub(r"answers-\S+|Try for it", "", text))

    check_words()
    assert page.evaluate("[document.documentElement.lang, document.dir]") == ["he", "rtl"]
    start(page)
    expect(page.locator("#count")).to_have_text("<א> 1 2")
    check_words()
    check_page(page)
    lowest, *_, highest = (each.bounding_box() for each in page.locator("#trial button").all())
    assert highest["x"] < 100 < page.locator("#rating_low").bounding_box()["x"] < lowest["x"]
    page.set_viewport_size({"width": 568, "height": 260})  # a small phone, on its side
    for each in page.locator("#trial button, .ends, .sentence").all():
        expect(each).to_be_in_viewport(ratio=1)
    page.reload()
    check_words()
    page.locator("#carry_on").click()
    rule = "(text, _, asked) => asked ?? (text.includes('ran 1') ? '-5' : '0')"
    seen, path = finish(page, tmp_path, rule)
    check_words()
    assert path.name.startswith("answers-דנה-")
    assert visit.problems == []

    table = read_table(path, "response")
    assert seen[0][1:] == [str(point) for point in range(-5, 6)]
    assert list(table["sentence"]) == [text for text, *_ in seen]
    assert list(table["sentence"][:2]) == ["Try for it.", "Try for more."]
    kinds = {"practice": 2, "filler": 1, "item": 4, "check": 4}
    assert table["kind"].value_counts().to_dict() == kinds
    assert table.query("kind == 'check'")["expected"].nunique() == 4
    tables = {"a": pd.read_csv(path), "b": table.assign(participant="steady", response="0")}
    found = people(RATED, tables, scale=(-5, 5))
    ratings = found.choices.sort_values("row")[["participant", "row", "rating"]]
    assert ratings.to_numpy().tolist() == [["דנה", row, -5 * (row % 2)] for row in (0, 3, 4, 7)]
    with pytest.raises(semprobe.SemprobeError, match=r"a: it has ratings.*--scale=-5-5"):
        people(RATED, tables, scale=(-5, 7))
    with pytest.raises(semprobe.SemprobeError, match=r"a: it has ratings.*--scale=-5-5"):
        people(ITEMS, tables)


def test_a_double_click_does_not_answer_and_a_name_is_told_of_a_new_list(browser, tmp_path):
    write_survey(make_lists(ITEMS), tmp_path)
    page = Visit(browser, tmp_path.as_uri(), "/index.html?participant=a&list=1").page
    start(page)
    # However slow the second click is, the browser counts it as one.
    page.locator("#trial button").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert len(answer(page, limit=1)) == 1
    page.goto(page.url.replace("list=1", "list=2"))
    expect(page.locator("#returning")).to_contain_text("gave 1 of 8 answers")
    expect(page.locator("#returning")).to_contain_text("to list 1, but this link asks for list 2")
    page.get_by_role("button", name="Start again, with list 2").click()
    start(page)
    assert set(read_table(finish(page, tmp_path)[1], "response")["list"]) == {"2"}

    key = write_survey(make_lists(ITEMS[:8]), tmp_path)
    open_runs(page, tmp_path.as_uri() + "/index.html", key)
    expect(page.get_by_role("listitem")).to_contain_text(["unfinished", "finished, not sent"])
    found = people(ITEMS, {"all": read_table(download_all(page), "response")})
    assert len(found.choices) == 4
    assert re.search(r"Left out.* stopped after 1 of 8.*'a'", found.private_notes[0])


def test_text_stays_text_and_comes_back(browser, tmp_path):
    markup = '</script><script>alert(1)</script><img src=x> &amp; "é", 日本'
    items = pd.DataFrame(
        {
            "item": ["007", "=A1", "'tis"],
            "condition": ["-ed", "@b", "1/2"],
            "sentence": [f"=1+1 {markup} ___", "-1, \\ ___ 'a'", "'Twas; ___ +"],
            "options": ['-s|<b>"ß",</b>', "=2|'em", "+|constructor"],
        }
    )
    name = f"=cmd|{markup}"
    write_survey(make_lists(items), tmp_path, consent=f"{markup}\n\nTwo")
    visit = Visit(browser, tmp_path.as_uri(), "/index.html?" + urlencode({"participant": name}))
    assert visit.page.locator("#consent p").all_text_contents() == [markup, "Two"]
    start(visit.page)
    rule = "(_, options, asked) => asked ?? options.find(option => /^[-=+]/.test(option))"
    seen, path = finish(visit.page, tmp_path, rule)
    shown = {text: set(options) for text, *options in seen}
    assert [shown[text] for text in items["sentence"]] == [
        set(cell.split("|")) for cell in items["options"]
    ]
    table = read_table(path, "response")
    assert not table.stack().str.match(r"[-=+@]|007|1/2").any()
    choices = people(items, {"a": table}).choices.sort_values("row")
    assert choices.to_numpy().tolist() == [[name, row, True] for row in range(3)]
    assert visit.problems == []


def test_answers_are_posted_or_else_downloaded(browser, server, tmp_path):
    write_survey(make_lists(ITEMS), tmp_path, delivery=Delivery(server.url + "save"))
    server.status = 500
    page = browser.new_page()
    page.goto(tmp_path.as_uri() + "/index.html?participant=a")
    start(page)
    _, path = finish(page, tmp_path)
    expect(page.get_by_text("could not be sent")).to_be_visible()
    for server.status, outcome in [
        (302, "could not be"),
        (204, "have been"),
    ]:
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_text(f"{outcome} sent")).to_be_visible()
    page.reload()
    page.locator("#carry_on").click()
    expect(page.get_by_text("have been sent")).to_be_visible()
    assert [body.decode() for body in server.bodies] == [path.read_bytes().decode("utf-8-sig")] * 3

    (tmp_path / "all.csv").write_bytes(b"".join([*server.bodies, path.read_bytes()]))
    assert len(people(ITEMS, {"all": read_table(tmp_path / "all.csv", "response")}).choices) == 4


def test_prolific_gets_its_participant_back_only_once_datapipe_has_the_answers(
    browser, server, tmp_path
):
    delivery = Delivery(server.url + "api/data/", DataPipe.ID, server.url + "?done")
    write_survey(make_lists(ITEMS), tmp_path, delivery=delivery)
    server.datapipe.trouble = "SESSION_LIMIT_REACHED"
    link = "?PROLIFIC_PID=5f1e&STUDY_ID=60e1&SESSION_ID="
    page = Visit(browser, server.url, link + "a1").page
    start(page)
    _, path = finish(page, tmp_path)
    expect(page.get_by_role("status")).to_contain_text("DataPipe 400 SESSION_LIMIT_REACHED")
    server.datapipe.trouble = "DATA_COLLECTION_NOT_ACTIVE"
    page.reload()
    page.locator("#carry_on").click()
    expect(page.get_by_role("status")).to_contain_text("400 DATA_COLLECTION_NOT_ACTIVE")
    for server.datapipe.trouble, reason in [
        ("UPLOAD_EXCEPTION", "500 UPLOAD_EXCEPTION"),  # which uses up the file's name
        ("timeout", "DataPipe 504"),
        ("lost reply", "Failed to fetch"),
    ]:
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_role("status")).to_contain_text(reason)
        assert (page.url.endswith("a1"), page.get_by_role("link").count()) == (True, 0)
    server.datapipe.trouble = "queued"
    page.get_by_role("button", name="Try again").click()
    page.wait_for_url(server.url + "?done")
    assert [*server.datapipe.files.values()] == [path.read_bytes().decode("utf-8-sig")] * 2
    table = read_table(path, "response")[["participant", "prolific_pid", "study_id", "session_id"]]
    assert table.drop_duplicates().to_numpy().tolist() == [["5f1e", "5f1e", "'60e1", "a1"]]

    page.goto(server.url + link + "a1")
    page.locator("#carry_on").click()
    expect(page.get_by_role("link")).to_have_attribute("href", server.url + "?done")
    page.goto(server.url + link + "b2")
    expect(page.locator("#start")).to_be_visible()
