import re
from difflib import SequenceMatcher
from types import SimpleNamespace

import pandas as pd
import pytest

from eventsandkinds.studies.inference.design import read_inference_items
from eventsandkinds.studies.new_items.design import read_generics_items, read_telicity_items
from semprobe.readers.items import clozes_by_row
from semprobe.readers.tables import read_table

# Stem, past and participle of those that stand after an auxiliary or "to".
IRREGULAR = [
    forms.split()
    for forms in (
        *("bind bound bound", "build built built", "dig dug dug", "draw drew drawn"),
        *("drive drove driven", "fly flew flown", "run ran run", "sew sewed sewn"),
        *("swim swam swum", "weave wove woven", "write wrote written"),
    )
]


@pytest.fixture(scope="module")
def new(checkout):
    return SimpleNamespace(
        telicity=read_telicity_items(checkout),
        generics=read_generics_items(checkout),
        inference=read_inference_items(checkout),
    )


@pytest.fixture(scope="module")
def pairs(new):
    rows = new.telicity.query("unit == 'hour'")
    keys = ["cue", "template", "item"]
    return rows.pivot(index=keys, columns="condition", values="sentence").reset_index()


def of_cue(pairs, cue):
    rows = pairs[pairs["cue"] == cue]
    assert len(rows) >= 32
    return rows.itertuples()


def words(sentence):
    return re.findall(r"\w+", sentence)


def changes(first, second):
    """The runs of words that differ, as (old, new)."""
    one, other = words(first), words(second)
    edits = SequenceMatcher(a=one, b=other, autojunk=False).get_opcodes()
    return [(one[a:b], other[c:d]) for tag, a, b, c, d in edits if tag != "equal"]


def test_the_sets_have_their_planned_sizes(new):
    sizes = new.telicity.groupby(["words", "cue"])[["item", "template"]].nunique()
    assert set(sizes.loc["english"].index) == {"verb", "np", "resultative", "context"}
    assert set(sizes.loc["made-up"].index) == {"np", "resultative", "context"}
    assert sizes["item"].sum() >= 200
    assert sizes["item"].nunique() == 1
    assert (sizes.drop("verb", level="cue")["template"] == 8).all()
    assert new.generics["item"].nunique() == new.generics["kind"].nunique() == 60
    assert new.inference.groupby("test")["item"].nunique().to_dict() == dict.fromkeys(
        ["control", "finished", "duration", "progressive", "counting"], 20
    )


@pytest.mark.parametrize("name", ["telicity", "generics", "inference"])
def test_no_id_or_sentence_occurs_twice(new, name):
    rows = getattr(new, name)
    assert rows.index.is_unique
    assert rows["sentence"].is_unique


def test_every_telicity_pair_has_both_conditions_at_all_four_units(new):
    rows = new.telicity
    crossed = pd.crosstab(rows["item"], [rows["condition"], rows["unit"]])
    assert crossed.shape[1] == 8
    assert (crossed == 1).all(axis=None)
    assert (rows["predicted"] == rows["condition"].map({"atelic": "for", "telic": "in"})).all()


def test_the_unit_is_all_that_changes_from_one_unit_to_the_next(new):
    rows = new.telicity
    cut = [
        re.subn(rf"(___ \w+) {unit}s\b", r"\1", sentence)
        for sentence, unit in zip(rows["sentence"], rows["unit"], strict=True)
    ]
    assert {count for _, count in cut} == {1}
    assert (rows.assign(cut=cut).groupby(["item", "condition"])["cut"].nunique() == 1).all()


def test_every_subject_occurs_equally_often_in_each_cue_and_with_each_amount(new):
    rows = new.telicity
    amounts = rows["sentence"].str.extract(r"___ (\w+)")[0]
    counts = pd.crosstab(rows["agent"], [rows["words"], rows["cue"], amounts])
    assert len(counts) == 8
    assert len(set(counts.to_numpy().ravel())) == 1
    assert all(row.agent.lower() in row.sentence.lower() for row in rows.itertuples())


def test_a_pair_for_the_verb_differs_only_in_its_verb(pairs):
    for pair in of_cue(pairs, "verb"):
        ((old, new),) = changes(pair.atelic, pair.telic)
        assert len(old) == len(new) == 1
        assert f"{old[0]} the " in pair.atelic


def test_a_pair_for_the_noun_phrase_differs_only_in_a_quantity(pairs):
    quantities = {"four", "a dozen", "twenty", "seven", "fifty", "eleven", "both", "nine"}
    for pair in of_cue(pairs, "np"):
        ((old, new),) = changes(pair.atelic, pair.telic)
        assert not old
        assert " ".join(new) in quantities


def test_a_pair_for_the_result_differs_only_in_its_result(pairs):
    for pair in of_cue(pairs, "resultative"):
        result = pair.template.replace("-", " ")
        assert pair.telic == pair.atelic.replace("___", f"{result} ___")


def test_a_pair_for_the_context_keeps_its_clause(pairs):
    for pair in of_cue(pairs, "context"):
        atelic, telic = (re.findall(r"[^,.]*___[^,.]*", s) for s in (pair.atelic, pair.telic))
        assert len(atelic) == 1
        assert atelic == telic
        assert pair.atelic != pair.telic


def test_the_options_have_a_capital_only_where_the_blank_opens_the_sentence(new):
    opens = new.telicity["sentence"].str.startswith("___")
    assert set(opens) == {True, False}
    assert (new.telicity["options"] == opens.map({True: "For|In", False: "for|in"})).all()


def test_a_stem_follows_did(pairs):
    asked = pairs[pairs["telic"].str.startswith("Did ")]
    verbs = asked["telic"].str.extract(r"really (\w+)")[0]
    inflected = {form for stem, *forms in IRREGULAR for form in forms if form != stem}
    assert verbs.count() == len(asked) == 8
    assert not [verb for verb in verbs if verb.endswith(("ed", "s", "ing")) or verb in inflected]


def test_the_stem_of_the_main_verb_follows_to(pairs):
    found = pairs["telic"].str.extract(r"asked to (\w+) anything, but s?he (\w+)").dropna()
    pasts = {stem: past for stem, past, _ in IRREGULAR}
    assert len(found) == 8
    for stem, past in found.to_numpy():
        assert past == pasts.get(stem, stem.removesuffix("e") + "ed")


def test_a_participle_follows_has_and_have(new, pairs):
    perfect = pairs.query("template == 'perfect'")["telic"].str.extract(r" has (\w+)")[0]
    denied = new.inference["second"].str.extract(r" have (\w+)")[0].dropna()
    participles = {participle for *_, participle in IRREGULAR}
    pasts = {past for _, past, _ in IRREGULAR}
    assert perfect.count() == 8
    assert not denied.empty
    regular = {*perfect, *denied} - participles
    assert regular
    for verb in regular:
        assert verb.endswith("ed")
        assert verb not in pasts


def test_each_kind_has_one_property_of_each_type_in_the_same_form(new):
    rows = new.generics
    forms = rows.assign(form=rows["property"].str.extract(r"^(have|are) ")[0].fillna("verb"))
    forms = forms.pivot(index=["item", "kind"], columns="condition", values="form")
    assert set(forms["principled"]) == {"have", "are", "verb"}
    assert (forms["principled"] == forms["statistical"]).all()
    for row in rows.itertuples():
        claim = f"{row.kind} {row.property} because they are {row.kind}"
        assert row.sentence == f"The claim that {claim} is ___."


def test_true_is_predicted_for_the_principled_property(checkout):
    rows = read_table(checkout.new / "generics.csv", "sentence")
    predicted = set(zip(rows["condition"], rows["predicted"], strict=True))
    assert predicted == {("principled", "true"), ("statistical", "false")}


def test_the_versions_of_an_inference_favour_different_options(new):
    for _, pair in new.inference.groupby("item"):
        (options,) = pair["options"].unique()
        assert sorted(pair["predicted"]) == sorted(options.split("|"))


@pytest.mark.parametrize(
    ("test", "change"),
    [
        ("control", (["all"], ["only", "half"])),
        ("finished", (["in"], ["for"])),
        ("duration", (["in"], ["for"])),
    ],
)
def test_the_premises_of_a_pair_differ_only_in_their_cue(new, test, change):
    by_item = new.inference[new.inference["test"] == test].groupby("item")
    assert by_item.ngroups == 20
    for _, pair in by_item:
        assert changes(*pair["premise"]) == changes(*pair["sentence"]) == [change]
        assert pair["first"].nunique() == pair["second"].nunique() == 1
        assert pair["predicted"].iloc[0] == pair["options"].iloc[0].split("|")[0]


def test_no_item_is_among_the_books_own_examples(checkout, new):
    telicity, generics = (
        pd.read_csv(checkout.new.with_name("own") / f"{name}.csv")
        for name in ("telicity", "generics")
    )
    assert not telicity.empty and not generics.empty
    assert set(telicity["sentence"]).isdisjoint(new.telicity["sentence"])
    kinds = generics["sentence"].str.extract(r"they are (\w+),")[0]
    assert kinds.notna().all()
    assert set(kinds).isdisjoint(new.generics["kind"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["telicity", "generics", "inference"])
def test_choose_reads_every_row_with_its_own_options(checkout, new, name):
    rows = clozes_by_row(read_table(checkout.new / f"{name}.csv", "sentence"), ("x", "y"))
    expected = getattr(new, name)
    assert ["|".join(cloze.option for cloze in row) for row in rows] == list(expected["options"])
