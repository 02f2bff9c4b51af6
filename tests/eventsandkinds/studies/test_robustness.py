"""The checks of size, the probe and the outside data, on made-up data."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from scipy import stats

from eventsandkinds.studies.robustness import design, outside, probe, source, trials
from eventsandkinds.studies.robustness.products import PRODUCTS, from_triangle, products
from eventsandkinds.studies.robustness.size import large_less_small
from eventsandkinds.studies.telicity.materials import Materials
from eventsandkinds.studies.templates.design import NOVEL
from semprobe.readers.upstream import obtain
from semprobe.scoring.models import resolve
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.similarity import Corpus


def paired_items(pairs, draw):
    """Out of order, with two of each type in the first pair. Prevalence partly gives the type."""
    items = pd.DataFrame(
        {
            "pair": np.repeat([0, *range(pairs)], 2),
            "type": ["principled", "statistical"] * (pairs + 1),
        }
    ).sample(frac=1, random_state=draw)
    prevalence = (items["type"] == "principled") + draw.normal(size=len(items))
    return items.assign(prevalence=prevalence).rename_axis("item")


def test_a_held_out_score_is_that_of_a_ridge_fitted_without_the_pair():
    draw = np.random.default_rng(1)
    items = paired_items(9, draw)
    features = pd.DataFrame(draw.normal(size=(len(items), 30)), items.index)
    means = features.groupby([items["type"], items["pair"]]).mean()
    gaps = means.loc["principled"] - means.loc["statistical"]
    length = np.sqrt((gaps**2).sum(axis=1).mean())
    expected = []
    for item, pair in items["pair"].items():
        others = gaps.drop(pair).to_numpy() / length
        slopes = np.linalg.solve(
            others.T @ others + design.PENALTY * np.eye(30), others.sum(axis=0)
        )
        expected.append(features.loc[item] @ slopes / length)
    square = (features @ features.T).to_numpy()
    assert probe.held_out_scores(square, probe.pair_differences(items)) == pytest.approx(expected)


def test_the_probe_finds_type_but_neither_noise_nor_prevalence(monkeypatch):
    monkeypatch.setattr(probe, "SHUFFLES", 40)
    draw = np.random.default_rng(2)
    items = paired_items(100, draw)

    def holding(signal):
        features = draw.normal(size=(len(items), 40))
        features[:, :5] += np.asarray(signal, float)[:, None]
        return products(features)

    signals = {"type": items["type"] == "principled", "prevalence": items["prevalence"]}
    signals["noise"] = np.zeros(len(items))
    embedded = {(name, "statement"): holding(signal) for name, signal in signals.items()}
    embedded |= {(name, "property"): holding(signals["noise"]) for name in signals}
    rows = probe.type_table(embedded, {"form": holding(signals["noise"])}, {}, items)
    found = rows.query("method == 'statement' and controls == 'prevalence'").set_index("subject")
    holds = (found["low"] > 0) & (found["estimate"] > found["shuffled"])
    assert holds.to_dict() == {"type": True, "prevalence": False, "noise": False}
    assert found["ordered"]["prevalence"] > 0.65  # without the control it would pass for type
    assert found["shuffled"].between(0.1, 1.5).all()


def test_a_property_whose_words_are_all_new_is_a_tie():
    texts = pd.DataFrame(
        {"kind": "as", "property": ["have b", "are c", "have d", "are e", "f", "g"]}
    )
    items = pd.DataFrame({"pair": [0, 0, 1, 1, 2, 2], "type": ["principled", "statistical"] * 3})
    words = probe.wording_products(texts, ["b b d"])["words"]
    gaps = -np.diff(probe.held_out_scores(words, probe.pair_differences(items)))[::2]
    assert np.sign(gaps.round(9)).tolist() == [1, 1, 0]


def test_recorded_products_are_those_of_a_plain_computation(small_model):
    texts = ("ana ran for an hour .", "bo sat .", "a day", "ana sat in a day .")
    (triangle,) = Scorer(resolve(str(small_model)), cache=None).score([Corpus(texts)], PRODUCTS)
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_model)
    network = transformers.AutoModel.from_pretrained(small_model).eval()
    vectors = []
    for text in texts:
        with torch.no_grad():
            found = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        vectors.append(torch.cat([layer[0, 1:-1].mean(0) for layer in found.hidden_states[1:]]))
    plain = stats.zscore(torch.stack(vectors).numpy())
    assert from_triangle(triangle) == pytest.approx(plain @ plain.T / plain.shape[1], abs=1e-3)


def test_the_sample_of_verbs_fills_every_template_of_a_contrast():
    released = {t: f"released {t} [V] {'[N] ' * (t in (6, 7, 8))}[TimeUnit]" for t in range(25)}
    verbs = [f"v{number}ed" for number in range(56)]
    materials = Materials(verbs, ["a", "b", ""], {}, released, {20: "seen [V] [TimeUnit]"}, 0)
    rows = trials.novel_sentences(materials)
    assert set(rows["template"]) == {side for c in NOVEL for side in (c.first, c.second)}
    assert rows["verb"].nunique() == design.SAMPLED_VERBS
    sizes = rows.groupby("template").size() / (design.SAMPLED_VERBS * 4)
    assert sizes[sizes != 1].to_dict() == {6: 2, 7: 2, 8: 2}
    assert set(rows["template"][rows["sentence"].str.startswith("seen")]) == {20}


def test_sizes_are_subtracted_item_by_item():
    scores = pd.DataFrame(
        [
            ("gpt-2-large", "a", False, -2.0),
            ("gpt-2-large", "b", True, 3.0),
            ("gpt-2-medium", "a", True, 9.0),
            ("gpt-2", "b", True, 1.0),
            ("gpt-2", "a", True, 0.5),
        ],
        columns=["subject", "item", "chose_for", "log_odds"],
    )
    gains = large_less_small(scores, ["item"]).set_index("item")
    assert gains[["chose_for", "log_odds"]].T.to_dict("list") == {"a": [-1, -2.5], "b": [0, 2]}


def test_labelled_clauses_are_compared_as_sentences_and_as_pairs():
    telic, atelic = np.array([-2, 1, -1, -4.0]), np.array([3, 2, 5.0])
    clauses = pd.DataFrame(
        {"atelic": [False] * 4 + [True] * 3, "pair": [0, 1, 2, np.nan, 0, 1, 2]}
    ).assign(subject="m", clause=list("abcdefg"), p_in=0.001)
    log_odds = np.r_[telic, atelic]
    scores = pd.concat(clauses.assign(p_for=0.001 * np.exp(log_odds + by)) for by in (-1, 1))
    rows = outside.labelled_table(scores).set_index("sample")
    welch = stats.ttest_ind(atelic, telic, equal_var=False).confidence_interval()
    paired = stats.ttest_rel(atelic, telic[:3]).confidence_interval()
    ends = rows[["n", "low", "high", "telic_for"]]
    assert list(ends.loc["sentences"]) == pytest.approx([7, *welch, 1 / 4])
    assert list(ends.loc["pairs"]) == pytest.approx([3, *paired, 1 / 3])


def test_a_correlation_with_something_held_is_that_of_the_ranks_residuals():
    draw = np.random.default_rng(3)
    held = pd.Series(draw.normal(size=30))
    first, second = (np.exp(held + draw.normal(size=30)) for _ in range(2))
    assert outside.rank_correlation(first, second)["estimate"] == pytest.approx(
        stats.spearmanr(first, second).statistic
    )
    ranks = held.rank()
    left = [x.rank() - np.polyval(np.polyfit(ranks, x.rank(), 1), ranks) for x in (first, second)]
    found = outside.rank_correlation(first, second, held)
    assert found["estimate"] == pytest.approx(left[0].corr(left[1]))
    assert np.arctanh(found["high"]) - np.arctanh(found["estimate"]) == pytest.approx(
        1.96 / 26**0.5
    )


def test_a_lift_takes_out_the_kind_and_the_property_alike():
    def score(_model, sentences, _method):
        """Words cost their length, and one kind favours one property."""
        cost = partial(map, lambda word: -len(word))
        return [[*cost(s.text.split()), 4 * (s.text == "Owls hoot.")] for s in sentences]

    generics = pd.DataFrame(
        {"kind": ["Owls", "Badgers", "Badgers"], "property": ["hoot", "hoot", "dig holes"]}
    )
    assert list(trials.lifts(score, design.SMALL, generics)) == [2, -2, 0]


@pytest.mark.parametrize(
    ("able", "passes"), [(True, [False, True]), (False, [False, False, False])]
)
def test_prompts_are_tried_until_one_passes(able, passes):
    def score(_model, prompts, _method):
        """Says 3 to everything, or, if able and once its reply is started, -3 to what is false."""
        says_false = [able and p.start and p.text.endswith("Ice is hot.") for p in prompts]
        return [
            [0.0 if point == (0 if no else 6) else -30.0 for point in range(7)] for no in says_false
        ]

    statements = pd.Series({True: "Ice is cold.", False: "Ice is hot."}).rename_axis("is_true")
    checks = trials.scale_checks(score, statements)
    assert [use["passed"] for use in checks.values()] == passes


def test_the_usable_clauses_are_as_the_plan_describes(real_sources):
    rows = source.read_labelled(obtain(source.METHENITI, real_sources))
    assert rows["clause"].is_unique
    assert rows.groupby("atelic").size().to_dict() == {False: 17, True: 9}
    assert rows.groupby("pair")["atelic"].mean().tolist() == [0.5] * 8
    assert not any(re.search(r"\b(for|in|yesterday|pm|been)\b|\.", text) for text in rows["clause"])


def test_agreement_is_of_those_who_passed_and_prevalence_is_the_kinds_own(tmp_path):
    files = {
        source.AGREEMENT_FILE: "workerid,response,Category,Property\n"
        "0,agree-key,Owls,dont dig\n1,disagree-key,Owls,dont dig\n2,agree-key,Owls,dont dig\n",
        source.CHECKS_FILE: "workerid,pass\n0,1\n1,1\n2,0\n",
        source.PREVALENCE_FILE: "workerid,Property,prevalence,Category\n"
        "0,dont dig,90,Owls\n2,dont dig,70,Owls\n0,dont dig,5,Badgers\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert source.read_endorsed(tmp_path).values.tolist() == [["Owls", "don't dig", 0.5, 80]]
