"""People's answers, as other programs save them. Every answer here is made up."""

import json
import re

import pandas as pd
import pytest
from programs import BUTTON, IBEX, ID, STATUS, as_csv, export, jspsych_csv, run_of, submission

from semprobe.cli import main
from semprobe.errors import SemprobeError
from semprobe.readers.answers.formats import read_response_file
from semprobe.readers.answers.matcher import match_people
from semprobe.readers.answers.raw import Hints, LeftOut
from semprobe.readers.design import read_design

ITEMS = pd.DataFrame(
    [
        ("9", "", "Zoë sat ___ a day.", "filler"),
        ("1", "bare", "Mia peeled pears ___ an hour.", ""),
        ("1", "the", "Mia peeled the pears ___ an hour.", ""),
    ],
    columns=["item", "condition", "sentence", "role"],
)
CHOICE = read_design(ITEMS, ["for", "in"], None)
RATING = read_design(ITEMS.replace("___", "for", regex=True), [], None, (1, 7))


BARE, THE = CHOICE.items["sentence"]
RATED = list(RATING.items["sentence"])


def tidy(*responses, **columns):
    """Each answer is another person's, to the first item."""
    people = [f"p{number}" for number in range(len(responses))]
    cells = {"participant": people, "item": "1", "condition": "bare", "response": responses}
    return {"a": pd.DataFrame(cells | columns)}


def rows_of(people):
    return [tuple(row) for row in people.choices.to_numpy()]


def test_answers_to_fillers_are_left_out_whatever_they_are():
    tables = tidy("for", "in", "?", item=["1", "1", "9"], condition=["bare", "the", "filler"])
    people = match_people(CHOICE, tables)
    assert rows_of(people) == [("p0", 0, True), ("p1", 1, False)]
    assert people.account.left_out == {LeftOut.FILLER: 1}
    with pytest.raises(SemprobeError, match="fits rows 2 and 3"):
        match_people(CHOICE, tidy("for", condition=""))


def test_a_rating_may_have_a_label():
    typed = ["1", " 2.0", "3,0", "4 - so-so", "<b>Good</b>-5", "6 (fine)", "7<br>natural", "６"]
    assert list(match_people(RATING, tidy(*typed)).choices["rating"]) == [*range(1, 8), 6]


@pytest.mark.parametrize("minus", "-‐‑‒–—−－")
def test_any_dash_is_a_minus(minus):
    signed = read_design(ITEMS.replace("___", "for", regex=True), [], None, (-3, 3))
    typed = [f"{minus}2", f"{minus} 1", f"{minus}3 (false)", f"False ({minus}3)", "+2"]
    assert list(match_people(signed, tidy(*typed)).choices["rating"]) == [-2, -1, -3, -3, 2]
    with pytest.raises(SemprobeError, match="not plainly"):
        match_people(signed, tidy(f"Bad{minus}2"))


@pytest.mark.parametrize(
    "typed",
    [
        *("0", "8", "-1", "–1", "2.5", "1 or 2", "3-4", "good", "1e0", "1,000"),
        *("<3", "3?", "3+", "3%", "3rd", "not 3", "3 or so", "1 I guess"),
    ],
)
def test_what_is_not_plainly_a_point_of_the_scale_is_refused(typed):
    with pytest.raises(SemprobeError, match=f"row 2 of a has the answer '{re.escape(typed)}', not"):
        match_people(RATING, tidy("1", typed))


def test_no_answer_is_counted_by_condition_and_codes_stand_for_answers():
    people = match_people(CHOICE, tidy("F", "NA", "in", ""), Hints(codes={"f": "for"}))
    assert rows_of(people) == [("p0", 0, True), ("p2", 0, False)]
    assert str(people.account) == (
        "Of 4 rows read, 2 are counted, from 2 people. "
        "Left out: 2 empty or NA (2 in “bare”, 0 in “the”)."
    )


def test_a_code_for_no_answer_is_suggested_and_works_as_typed(tmp_path, capsys):
    ITEMS.to_csv(tmp_path / "i.csv", index=False)
    tidy("3", "-99", "5")["a"].to_csv(tmp_path / "a.csv", index=False)
    files = [str(tmp_path / name) for name in ("i.csv", "a.csv", "r.html")]
    command = ["compare", files[0], "--scale", "1-7", "--responses", files[1], "--out", files[2]]
    assert main(command) == 1
    assert main([*command, *re.search("--codes .*", capsys.readouterr().err)[0].split()]) == 0
    assert "Left out: 1 empty or NA" in capsys.readouterr().err


@pytest.mark.parametrize("codes", ["0", "0=", "f=for,F=in"])
def test_codes_that_say_nothing_or_two_things_are_refused(codes, capsys):
    with pytest.raises(SystemExit):
        main(["compare", "items.csv", "--model", "none", "--codes", codes])
    assert "give each code once" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("{} - Is it natural", [0]),
        ("Rate it. - {} - Selected Choice", [0]),
        ("<p>Rate this</p><p><b>{}</b></p><p>1 is bad</p>", [0]),
        ("{}\n\nRate it.", [0]),
        ("Read: “{}” How natural is it?", [0]),
        ("请评价：{}", [0]),
        ("Rate these-{}", [0]),
        ("{}-How natural", [0]),
        ("{}\u200e", [0]),
        ("{} Then she slept.", []),
        ("Then {}", []),
    ],
)
def test_a_sentence_is_found_beside_an_instruction_and_not_inside_a_longer_one(text, rows):
    tables = tidy("1", "2", "3", item="", condition="", sentence=[text.format(RATED[0]), *RATED])
    assert list(match_people(RATING, tables).choices["row"]) == [*rows, 0, 1]


def test_an_item_whose_only_answers_are_to_a_longer_text_is_refused():
    tables = tidy("1", "2", item="", condition="", sentence=[f"Then {RATED[0]}", RATED[1]])
    with pytest.raises(SemprobeError, match=r"no answer to a sentence agrees.*'Then Mia"):
        match_people(RATING, tables)


def test_a_condition_that_every_answer_calls_something_else_is_refused():
    with pytest.raises(SemprobeError, match=r"no answer to a sentence agrees.*'definite'"):
        match_people(RATING, tidy("1", "2", condition=["bare.", "definite"]))


def test_a_lost_full_stop_and_rs_empty_cells_say_nothing():
    tables = tidy("1", "2", item="NA", condition="NA", sentence=[RATED[0][:-1], RATED[1]])
    assert list(match_people(RATING, tables).choices["row"]) == [0, 1]


def test_a_tidy_tables_stimulus_is_its_sentence_unless_it_names_a_file():
    shown = [RATED[0], "Bo sat down.", "pears.wav"]
    people = match_people(RATING, tidy("1", "2", "3", stimulus=shown))
    assert list(people.choices["rating"]) == [1, 3]


@pytest.mark.parametrize("name", ["role", "type", "item_type", "task", "phase", "block"])
def test_a_trial_that_calls_itself_practice_is_not_the_item_with_its_number(name):
    people = match_people(RATING, tidy("1", "2", "3", **{name: ["test", "Practice", "filler_1"]}))
    assert (rows_of(people), people.account.left_out) == ([("p0", 0, 1)], {LeftOut.FILLER: 2})


@pytest.mark.parametrize(
    "typed",
    [
        "Ana’s “well–known” cat isn’t here…",
        "<p>Ana&#39;s &quot;well&#8209;known&quot; <i>cat</i>&nbsp;isn't here ...</p>",
        "\u202aAna`s «well—known»  cat isn´t here...\u202c",
    ],
)
def test_typography_does_not_count(typed):
    items = {
        "item": [1, 2],
        "condition": "a",
        "sentence": ["Ana's \"well-known\" cat isn't here...", "B."],
    }
    design = read_design(pd.DataFrame(items), [], None, (1, 7))
    assert rows_of(match_people(design, tidy("3", item="1.0", condition=" A", sentence=typed))) == [
        ("p0", 0, 3)
    ]


def test_items_that_differ_only_in_typography_stay_apart():
    items = pd.DataFrame({"condition": ["a", "b"], "sentence": ["A nice-man.", "A nice—man."]})
    tables = tidy("3", "4", item="", condition="", sentence=list(items["sentence"][::-1]))
    assert list(match_people(read_design(items, [], None, (1, 7)), tables).choices["row"]) == [1, 0]


@pytest.mark.parametrize(
    "unlike",
    [{"sentence": "Bo sat ___ a day."}, {"item": "2"}, {"condition": "the"}, {"unit": "day"}],
)
def test_an_answer_must_agree_with_its_item_in_all_that_it_says(unlike):
    design = read_design(ITEMS.assign(unit="hour"), ["for", "in"], None)
    said = {"item": "1", "condition": "bare", "unit": "hour", "sentence": BARE}
    people = match_people(design, tidy("for", "in", **pd.DataFrame([said, said | unlike])))
    assert rows_of(people) == [("p0", 0, True)]
    assert people.account.left_out == {LeftOut.DISAGREES: 1}
    ((name, value),) = unlike.items()
    assert f"row 2 of a is nearest to row 2 of the items, but its {name} is '{value}'" in str(
        people.private_notes[-1]
    )


def test_the_control_tells_versions_apart():
    items = pd.DataFrame({"item": 1, "condition": "bare", "unit": ["x", "y"], "sentence": RATED})
    people = match_people(read_design(items, [], None, (1, 7)), tidy("1", "2", unit=["y", "x"]))
    assert rows_of(people) == [("p0", 1, 1), ("p1", 0, 2)]


def test_when_nothing_matches_the_nearest_item_is_shown():
    tables = tidy("for", "in", item="", condition="", sentence=["Hello.", THE.replace("an", "a")])
    cause = f"no answer is to any.*row 2 of a is nearest to row 3.*___ a hour.*item's is '{THE}'"
    with pytest.raises(SemprobeError, match=cause):
        match_people(CHOICE, tables)


def test_a_condition_column_that_holds_something_else_is_refused_until_it_is_named():
    said = {"sentence": [BARE, THE], "condition": "bare", "version": ["bare", "the"]}
    with pytest.raises(SemprobeError, match=r"its condition is 'bare'.*--condition-column"):
        match_people(CHOICE, tidy("for", "in", **said))
    for column in ("", "Version"):
        people = match_people(CHOICE, tidy("for", "in", **said), Hints(condition=column))
        assert list(people.choices["row"]) == [0, 1]
    with pytest.raises(SemprobeError, match="no column 'cond', which --condition-column names"):
        match_people(CHOICE, tidy("for", "in", **said), Hints(condition="cond"))


@pytest.mark.parametrize("name", ["ParticipantID", "sonaID", "PROLIFIC_PID", "subject", "who"])
def test_the_participants_column_is_known_or_can_be_named(name):
    tables = {"a": tidy("for", "in")["a"].rename(columns={"participant": name})}
    hints = Hints()
    if name in ("subject", "who"):
        with pytest.raises(SemprobeError, match="--participant-column"):
            match_people(CHOICE, tables)
        hints = Hints(participant=name)
    assert list(match_people(CHOICE, tables, hints).choices["participant"]) == ["p0", "p1"]


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        (tidy("for", "in") | {"b": tidy("in", "for", condition="the")["a"]}, "the same items"),
        (tidy("for", "in", participant=["P1", "p01"]), "may be one person"),
        (tidy("for", "in", "in", prolific_pid=["x", "x", "y"]), "have the same prolific_pid"),
    ],
)
def test_a_doubtful_participant_is_refused_until_the_column_is_named(tables, cause):
    with pytest.raises(SemprobeError, match=f"{cause}.*--participant-column participant"):
        match_people(CHOICE, tables)
    people = match_people(CHOICE, tables, Hints(participant="participant"))
    assert people.account.people == len(tables["a"])


def test_each_file_can_be_a_person():
    one = tidy("for")["a"].drop(columns="participant")
    assert match_people(CHOICE, {"a": one, "b": one}, Hints(participant="")).account.people == 2


def test_a_second_answer_to_a_sentence_counts_only_as_another_trial():
    with pytest.raises(SemprobeError, match=r"row 1 of a and row 2 .*copy.*numbers the trials"):
        match_people(CHOICE, tidy("for", "for", participant="ana"))
    people = match_people(CHOICE, tidy("for", "for", participant="ana", trial=[1, 9]))
    assert (people.account.counted, "had seen before" in str(people.notes)) == (2, True)


@pytest.mark.parametrize(("design", "answers"), [(CHOICE, ("for", "in")), (RATING, ("2", "6"))])
def test_two_questions_in_a_tidy_table_are_refused_until_one_is_named(design, answers):
    tables = tidy(*answers, participant="ana", measure=["natural", "likely"])
    with pytest.raises(SemprobeError, match=r"two questions.*natural.*likely.*--question"):
        match_people(design, tables)
    people = match_people(design, tables, Hints(question="likely"))
    assert rows_of(people) == [("ana", 0, 6 if design.scale else False)]
    assert people.account.left_out == {LeftOut.OTHER_QUESTION: 1}
    with pytest.raises(SemprobeError, match="no question has the words 'true'"):
        match_people(design, tables, Hints(question="true"))


def test_a_time_does_not_make_a_second_answer_another_trial():
    with pytest.raises(SemprobeError, match="both one person's answer"):
        match_people(CHOICE, tidy("for", "in", participant="ana", rt=[512, 730]))


def test_one_name_with_two_ages_is_a_doubtful_participant():
    tables = tidy("for", "in", participant="1", age=[19, 44], trial=[1, 2])
    with pytest.raises(SemprobeError, match="'1' answers the same items"):
        match_people(CHOICE, tables)


def test_different_people_may_have_had_different_questions():
    tables = tidy("2", "6", task=["unnatural", "natural"])
    with pytest.raises(SemprobeError, match="--question 'unnatural' or --question 'natural'"):
        match_people(RATING, tables)
    assert rows_of(match_people(RATING, tables, Hints(question="natural"))) == [("p1", 0, 6)]


def test_a_named_column_need_be_in_only_one_file():
    tables = tidy("2") | {"b": tidy("6", participant="bo")["a"].rename(columns={"response": "r"})}
    assert list(match_people(RATING, tables, Hints(response="r")).choices["rating"]) == [2, 6]
    with pytest.raises(SemprobeError, match="no column 'score', which --response-column names"):
        match_people(RATING, tables, Hints(response="score"))


@pytest.fixture
def read(tmp_path):
    """Saves each text under its name, with _ for the dot, and matches them."""

    def save_and_match(design, hints=None, encoding="utf-8", **texts):
        paths = {name: tmp_path / name.replace("_", ".") for name in texts}
        for name, path in paths.items():
            path.write_bytes(texts[name].encode(encoding))
        tables = {path.name: read_response_file(path) for path in paths.values()}
        return match_people(design, tables, hints)

    return save_and_match


PEOPLE = {"IP Address": 0, "Imported": 4, "Offline": 16, "EX": 32, "EX Offline": 48}
NO_PEOPLE = {"Survey Preview": 1, "Survey Test": 2, "Spam": 8, "Survey Preview Spam": 9}
NO_PEOPLE |= {"Imported Spam": 12, "Offline Survey Preview": 17, "EX Spam": 40, "Synthetic": 256}


@pytest.mark.parametrize("spelt", [str, (PEOPLE | NO_PEOPLE).get])
def test_only_people_are_counted_and_only_the_terminal_names_the_rest(read, spelt):
    rows = [("Spam", spelt(each), f"R_{each}", 8, "for", "in") for each in PEOPLE | NO_PEOPLE]
    columns = [("status", "status", "status"), STATUS, ID, ("Status", "Married?", "QID9")]
    people = read(CHOICE, a_csv=export(CHOICE, *rows, columns=columns))
    assert set(people.choices["participant"]) == {f"R_{each}" for each in PEOPLE}
    assert people.account.left_out[LeftOut.NO_PERSON] == 8 * 4
    assert f"has the status '{spelt('EX Spam')}': 'R_EX Spam'." in str(people.private_notes)
    assert "R_" not in f"{people.account} {people.notes}"


@pytest.mark.parametrize("columns", [[STATUS], [], [("status", "Are you married?", "QID9")]])
def test_a_loop_needs_no_response_id(read, columns):
    own = ["IP Address" if columns == [STATUS] else "1"] * len(columns)
    text = export(
        CHOICE, [*own, "for", "in"], [*own, "for", "for"], columns=columns, delimiter="\t"
    )
    people = read(CHOICE, encoding="utf-16", a_tsv=text, b_tsv=text)
    assert people.choices["participant"].nunique() == 4
    assert list(people.choices.groupby("row")["chose_first"].mean()) == [1, 0.5]


def test_an_unfinished_response_counts_and_an_unknown_status_must_be_explained(read):
    rows = [("IP Address", "R_1", "False", "in", ""), ("Vorschau", "R_2", "True", "for", "in")]
    text = export(CHOICE, *rows, columns=[STATUS, ID, ("Finished",) * 3])
    with pytest.raises(SemprobeError, match=r"unknown status 'Vorschau'.*'Vorschau=preview'"):
        read(CHOICE, a_csv=text)
    people = read(CHOICE, Hints(codes={"vorschau": "preview"}), a_csv=text)
    assert rows_of(people) == [("R_1", 0, False)]
    assert "1 participant is counted with fewer answers" in people.notes[0]
    assert "did not finish: 'R_1'" in people.private_notes[0]


def test_other_questions_about_a_sentence_are_not_taken_for_its_rating(read):
    timer = ("1_Q4_Click Count", f"{RATED[0]} - Timing - Click Count", "1_QID4_CLICK_COUNT")
    columns = [ID, timer, ("1_Q5", f"{RATED[0]} - Are you sure?", "1_QID5")]
    people = read(RATING, a_csv=export(RATING, ("R", 1, "yes", 6, 2), columns=columns))
    assert rows_of(people) == [("R", 0, 6), ("R", 1, 2)]
    assert people.account.left_out == {LeftOut.OTHER_QUESTION: 1}
    # Words may be a scale too.
    for sure in ([5], ["very", "a little", "not at all"]):
        text = export(RATING, *((f"R{each}", 1, each, 6, 2) for each in sure), columns=columns)
        with pytest.raises(SemprobeError, match=r"1_Q5 .* and question 1_Q3 .* two questions"):
            read(RATING, a_csv=text)
        assert set(read(RATING, Hints(question="fits"), a_csv=text).choices["rating"]) == {6, 2}


def test_an_older_qualtrics_export_is_read(read):
    labels = ["ResponseID", "Status", *(f"Rate these-{text}" for text in RATED)]
    text = as_csv([["V1", "V2", "Q1_1", "Q1_2"], labels, ["R_1", 0, 6, 2], ["R_2", 1, 1, 1]])
    assert rows_of(read(RATING, a_csv=text)) == [("R_1", 0, 6), ("R_1", 1, 2)]


def test_joined_exports_are_read_unless_a_name_has_two_questions(read):
    first, second = (export(CHOICE, (who, "for", "in"), columns=[ID]) for who in ("R_1", "R_2"))
    assert read(CHOICE, a_csv=first + second).account.counted == 4
    with pytest.raises(SemprobeError, match=r"1_Q3 is both .*separate files"):
        read(CHOICE, a_csv=first + second.replace("peeled pears", "ate pears"))


@pytest.fixture(params=["csv", "json"])
def read_runs(request, read):
    def save_and_match(design, *files, **hints):
        write = {"csv": jspsych_csv, "json": json.dumps}[request.param]
        texts = {
            f"{at}_{request.param}": "".join(map(write, runs)) for at, runs in enumerate(files)
        }
        return read(design, Hints(**hints), **texts)

    return save_and_match


def test_a_button_is_read_by_its_saved_label_wherever_it_stood(read_runs):
    trials = [
        BUTTON
        | {"stimulus": f"<p>{BARE}</p>\n<p>Pick</p>", "choices": ["in", "for"], "response": 1},
        BUTTON | {"stimulus": THE, "choices": ["for", "in"], "response": 1},
    ]
    late = run_of(trials[0], trials[1] | {"response": None}, subject_id="bo")
    people = read_runs(CHOICE, [run_of(*trials)] * 2, [late])
    assert list(people.choices["chose_first"]) == [True, False, True, False, True]
    assert people.choices["participant"].nunique() == 3
    assert [note.partition(" are ")[0][:27] for note in people.notes] == [
        "2 participants have no name",
        "1 participant is counted wi",
    ]
    assert "'bo'" in people.private_notes[0]


def test_a_buttons_position_is_never_guessed_to_be_an_option(read_runs):
    files = [run_of(BUTTON | {"stimulus": BARE, "response": 0}, participant="ana")]
    with pytest.raises(SemprobeError, match=r"row 3 of 0\..*position.*--codes 0=for,1=in"):
        read_runs(CHOICE, files)
    assert rows_of(read_runs(CHOICE, files, codes={"0": "in"})) == [("ana", 0, False)]


def test_positions_that_never_start_at_0_may_have_been_recoded(read_runs):
    def runs(*responses):
        return [run_of(BUTTON | {"stimulus": RATED[0], "response": each}) for each in responses]

    for responses in ((2, 6), (1, 7), (-2, 0)):
        with pytest.raises(SemprobeError, match=r"may have recoded.*0=1,.*--codes 1=1,"):
            read_runs(RATING, runs(*responses))
    as_points = {str(point): str(point) for point in range(1, 8)}
    assert list(read_runs(RATING, runs(2, 6), codes=as_points).choices["rating"]) == [2, 6]
    assert list(read_runs(RATING, runs(0, 6)).choices["rating"]) == [1, 7]


@pytest.mark.parametrize("labels", [["bad", "so-so", "good"], ["7 good", *[""] * 5, "1 bad"]])
def test_buttons_that_are_not_the_scale_are_refused(read_runs, labels):
    with pytest.raises(SemprobeError, match="not the points from 1 to 7 in order"):
        read_runs(
            RATING, [run_of(BUTTON | {"stimulus": RATED[0], "choices": labels, "response": 1})]
        )


def test_a_second_screen_about_a_sentence_is_another_question(read_runs):
    screens = [BUTTON | {"stimulus": BARE, "response": each} for each in (1, 0, 1)]
    files, codes = [run_of(*screens[:2]), run_of(*screens[1:])], {"0": "for", "1": "in"}
    with pytest.raises(SemprobeError, match="two questions about one sentence"):
        read_runs(CHOICE, files, codes=codes)
    first = read_runs(CHOICE, files, codes=codes, question="html-button-response [sentence]")
    assert list(first.choices["chose_first"]) == [False, True]


def test_a_fixation_cross_does_not_hide_a_second_question(read_runs):
    cross = {"trial_type": "html-keyboard-response", "stimulus": "+", "response": None}
    first, second = (BUTTON | {"stimulus": RATED[0], "response": each} for each in (0, 5))
    other = [first | {"response": 3}, cross, second | {"response": 2}]
    with pytest.raises(SemprobeError, match="two questions about one sentence"):
        read_runs(RATING, [run_of(first, cross, second), run_of(*other)])


def test_a_filler_with_an_items_number_is_no_instruction(read_runs):
    item = BUTTON | {"stimulus": RATED[0], "item": 1, "condition": "bare", "response": 0}
    filler = item | {"stimulus": "Bo sat down.", "response": 6}
    runs = [run_of(item, filler), run_of(item, filler | {"condition": "the"})]
    assert list(read_runs(RATING, runs).choices["rating"]) == [1, 1]


def test_codes_for_buttons_do_not_shift_the_points_of_another_file(read):
    positions = json.dumps(run_of(BUTTON | {"stimulus": RATED[0], "response": 2}))
    codes = {str(position): str(position + 1) for position in range(7)}
    points = tidy("3")["a"].to_csv(index=False)
    people = read(RATING, Hints(codes=codes), a_json=positions, b_csv=points)
    assert list(people.choices["rating"]) == [3, 3]


def test_jspsych_6s_key_codes_are_letters(read_runs):
    trial = {"trial_type": "html-keyboard-response", "stimulus": BARE, "key_press": 74}
    people = read_runs(CHOICE, [run_of(trial)], codes={"f": "for", "j": "in"})
    assert list(people.choices["chose_first"]) == [False]


def test_a_column_of_ones_own_may_hold_the_answer(read_runs):
    files = [run_of(BUTTON | {"stimulus": RATED[0], "response": 2, "rating": 5}, subject_id="bo")]
    assert rows_of(read_runs(RATING, files, response="rating")) == [("bo", 0, 5)]


def test_sorted_rows_are_read_by_their_names_and_refused_without(read_runs):
    runs = [timed(clock) for clock in (1, 2)]
    by_index = [trial for trials in zip(*runs, strict=True) for trial in trials]
    with pytest.raises(SemprobeError, match="unsorted"):
        read_runs(CHOICE, [by_index])
    named = [trial | {"subject_id": at % 2} for at, trial in enumerate(by_index)]
    assert list(read_runs(CHOICE, [named]).choices["participant"].value_counts()) == [2, 2]


def test_one_name_on_runs_of_the_same_items_is_refused_until_it_is_settled(read_runs):
    files = [[trial | {"subject_id": "test"} for trial in timed(clock)] for clock in (1, 2)]
    with pytest.raises(SemprobeError, match=r"'test' answers the same items.*subject_id"):
        read_runs(CHOICE, files)
    people = [
        read_runs(CHOICE, files, participant=name).account.people for name in ("", "subject_id")
    ]
    assert people == [2, 1]


@pytest.mark.parametrize(
    ("trial", "is_noted"),
    [
        (BUTTON | {"response": 2}, True),
        (BUTTON | {"button_pressed": "2"}, True),  # jsPsych 6
        ({"trial_type": "survey-likert", "responses": '{"Q0": 2}'}, True),
        (BUTTON | {"response": 2.0}, True),  # saved again by pandas
        (BUTTON | {"response": 4, "choices": [*"7654321"]}, False),
        ({"trial_type": "survey-likert", "response": {"Q0": 2}}, True),
        ({"trial_type": "survey-multi-choice", "response": {"Q0": "3"}}, False),
        ({"trial_type": "html-keyboard-response", "response": "3", "choices": [*"12345"]}, False),
        ({"trial_type": "html-slider-response", "response": 3}, False),
    ],
)
def test_each_plugin_gives_the_point_that_was_chosen(read_runs, trial, is_noted):
    variables = {"timeline_variables": {"item": 1, "condition": "the"}}
    lowest = run_of(BUTTON | {"response": 0, "stimulus": RATED[0]}, PROLIFIC_PID="bo")
    people = read_runs(RATING, [run_of(trial | variables, PROLIFIC_PID="ana"), lowest])
    assert rows_of(people) == [("ana", 1, 3), ("bo", 0, 1)]
    assert ("2 ratings are buttons' positions" in people.notes[-1]) == is_noted


def test_a_page_of_questions_is_matched_by_their_prompts(read_runs):
    questions = [{"prompt": text, "labels": [*"1234567"]} for text in RATING.items["sentence"]]
    page = {"trial_type": "survey-likert", "response": {"Q1": 0, "Q0": 6}, "questions": questions}
    people = read_runs(RATING, [run_of(page, participant="ana")])
    assert rows_of(people) == [("ana", 1, 1), ("ana", 0, 7)]


def test_joined_files_may_have_their_columns_in_another_order(read):
    run = run_of(BUTTON | {"stimulus": BARE, "response": "for"})
    turned = [dict(reversed(trial.items())) for trial in run]
    assert read(CHOICE, a_csv=jspsych_csv(run) + jspsych_csv(turned)).account.people == 2
    with pytest.raises(SemprobeError, match="not JSON at line 1"):
        read(CHOICE, a_json=json.dumps(run).replace('"rt"', "rt"))


TRIALS = [
    (f"Well, read: {BARE}", "Scale,word,Choice,in", "Scale,word,Choice,for", "Key,go,PressedKey, "),
    (THE, "Selector,word,Selection,in", "Key,sure,PressedKey,Y"),
]


def test_each_submission_to_pcibex_is_a_person_and_their_last_choice_counts(read):
    text = submission(1, *TRIALS) + submission(2, *TRIALS) + submission(3, *TRIALS, clock=2)
    text += submission(4, TRIALS[0], (THE, "Selector,word,Selection,NA"), name="ana")
    people = read(CHOICE, results=text)
    assert [row[1:] for row in rows_of(people)] == [(0, True), (1, False)] * 2 + [(0, True)]
    assert list(people.choices["participant"].value_counts()) == [2, 2, 1]
    assert people.account.left_out == {
        LeftOut.COPY: 12,
        LeftOut.NO_ANSWER: 18,
        LeftOut.NO_ITEM: 3,
        LeftOut.OTHER_QUESTION: 5,
        LeftOut.CHANGED: 3,
        LeftOut.EMPTY: 1,
    }
    with pytest.raises(SemprobeError, match=r"results: line 26 has more cells.*%2C"):
        read(CHOICE, results=text.replace("%2C", ","))


def test_parts_from_one_address_that_could_be_joined_in_two_ways_are_refused(read):
    def half(received, which):
        lines = submission(received, *TRIALS).splitlines(keepends=True)
        return "".join(each for each in lines if re.match(rf"#|\d+,abc,\w+,{which},", each))

    in_turn = half(1, 1) + half(2, 2) + half(3, 1) + half(4, 2)
    assert list(read(CHOICE, results=in_turn).choices["participant"].value_counts()) == [2, 2]
    with pytest.raises(SemprobeError, match=r"may go on from.*--participant-column"):
        read(CHOICE, results=half(1, 1) + half(2, 1) + half(3, 2) + half(4, 2))


def test_ibexs_own_judgments_are_matched_by_type_and_group(read):
    text = "# The lines below this comment are in groups of 2.\n#\n"
    own = ["Sentence (or sentence MD5)", "Question (NULL if none),Answer,Time taken to answer"]
    for number, names in enumerate(own, start=1):
        named = enumerate(f"{IBEX},{names}".split(","), start=1)
        text += f"# Line {number}:\n" + "".join(f"#     Col. {n}: {name}.\n" for n, name in named)
    for order, condition, answer in [(5, "the", 2), (4, "bare", 7)]:
        first = f"9,abc,AcceptabilityJudgment,{order},0,{condition},1"
        text += f"{first},0f3a\n{first},NULL,{answer},900\n"
    assert [row[1:] for row in rows_of(read(RATING, results=text))] == [(1, 2), (0, 7)]


ANSWERED = [BUTTON | {"response": "for", "stimulus": f"<p>\n{text}</p>"} for text in (BARE, THE)]


def timed(clock):
    return [each | {"time_elapsed": clock + each["trial_index"]} for each in run_of(*ANSWERED)]


@pytest.mark.parametrize(
    ("first", "both"),
    [
        (jspsych_csv(timed(1)), json.dumps(timed(1) + timed(2))),
        (jspsych_csv(timed(1)[:3]), json.dumps(timed(1) + timed(2))),
        (submission(1, *TRIALS), submission(1, *TRIALS) + submission(2, *TRIALS)),
        [
            export(CHOICE, *[(f"R_{n}", "for", "in") for n in range(to)], columns=[ID])
            for to in (1, 2)
        ],
    ],
    ids=["jsPsych", "saved half-way", "PCIbex", "Qualtrics"],
)
def test_a_response_in_several_files_counts_once_and_like_answers_are_no_copy(read, first, both):
    people = read(CHOICE, a=first, b=both, c=first)
    assert list(people.choices["participant"].value_counts()) == [2, 2]
    assert people.account.left_out[LeftOut.COPY] >= 4


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("a_csv", export(CHOICE, ("R_1", "for", ""), ("R_2", "", "for"), columns=[ID]), 6),
        ("a_csv", jspsych_csv(run_of(*ANSWERED, participant="ana")), 5),
        ("a_csv", jspsych_csv(run_of(*ANSWERED, participant="ana")), 20),
        ("a_json", json.dumps(run_of(*ANSWERED, participant="ana")), 2),
        ("a_json", json.dumps(run_of(*ANSWERED, participant="ana"), indent=1), 60),
        ("a_csv", submission(1, *TRIALS), 330),
    ],
    ids=["Qualtrics", "in a cell", "in a cell's second line", "JSON", "JSON's text", "PCIbex"],
)
def test_a_file_that_is_cut_short_is_read_up_to_the_cut_and_counted(read, name, text, lost):
    assert LeftOut.CUT not in read(CHOICE, **{name: text.rstrip()}).account.left_out
    people = read(CHOICE, **{name: text[:-lost]})
    assert [row[1:] for row in rows_of(people)] == [(0, True)]
    assert people.account.left_out[LeftOut.CUT] == 1
    assert f"cut short: 'the end of {name.replace('_', '.')}'." in str(people.private_notes)


def test_a_stray_quotation_mark_is_not_taken_for_a_cut(read):
    rows = ["participant\tsentence\tresponse", f'5"\t{BARE}\tfor', f"bo\t{THE}\tin"]
    assert len(read(CHOICE, a_tsv="\n".join(rows)).choices) == 2
    assert len(read(CHOICE, a_tsv="\n".join(rows[:2])).choices) == 1
