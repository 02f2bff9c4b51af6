"""Real models' scores, against a plain computation and against minicons."""

from functools import cache

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from minicons import scorer as minicons
from plain import plain_scorer

from eventsandkinds.studies.telicity.spacing import LOST_SPACE
from semprobe.scoring.inputs import UnscorableError
from semprobe.scoring.models import MODELS, fetch_config
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze

KINDS = {
    "bert-base": "masked",
    "roberta-base": "masked",
    "gpt-2": "causal",
    "smollm2-135m": "causal",
}
SENTENCES = [
    "Ana ran ___ an hour.",
    "Ana ran ___ an hour or two.",
    "Bo sat ___ a day.",
    "___ an hour, Ana ran.",
    "Ana ordered a ___.",
    "After a long and rather dull morning, Bo finally zorped the whole thing ___ two weeks.",
]
OPTIONS = ["for", "in", "pizza", "in less than", "throughoutish"]


@pytest.fixture(scope="module")
def scorer(from_hub):
    return cache(from_hub)


@pytest.fixture(scope="module", params=KINDS)
def pair(request, scorer):
    return scorer(request.param), cache(plain_scorer(request.param, KINDS[request.param]))


def pieces(scorer, sentence, option, method=FILLED):
    """All the tokens, and the scored ones."""
    (tokens,) = scorer.encode([Cloze.parse(sentence, option)], method)
    spelt = scorer.checkpoint.tokenizer.convert_ids_to_tokens(list(tokens.ids))
    return spelt, spelt[tokens.start : tokens.stop]


def folder_of(key):
    return str(fetch_config(MODELS[key].name, MODELS[key].revision).parent)


@settings(max_examples=5)
@given(
    st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(OPTIONS)), min_size=4),
    st.sampled_from([16, 512]),
)
def test_any_batch_in_any_order_gives_the_plain_scores(pair, rows, piece_tokens):
    ours, plain = pair
    ours.checkpoint.hardware.piece_tokens = piece_tokens
    clozes = [Cloze.parse(*row) for row in rows]
    assert ours.score(clozes, FILLED) == pytest.approx(list(map(plain, clozes)), abs=1e-3)
    loaded = ours.loaded(FILLED)
    assert loaded.narrows if KINDS[ours.model.key] == "masked" else loaded.shares_prefixes


@pytest.mark.skipif(not torch.accelerator.is_available(), reason="there is no GPU")
def test_a_gpu_is_used_and_gives_the_scores_of_the_cpu(pair):
    ours, _ = pair
    clozes = [Cloze.parse(sentence, option) for sentence in SENTENCES for option in OPTIONS]
    on_cpu = Scorer(ours.model, cache=None, device="cpu").score(clozes, FILLED)
    assert ours.checkpoint.hardware.device.type != "cpu"
    assert ours.score(clozes, FILLED) == pytest.approx(on_cpu, abs=1e-3)


def test_a_sentence_gets_the_log_probability_that_minicons_gives(scorer):
    clozes = [Cloze.parse(sentence, option) for sentence in SENTENCES for option in OPTIONS[1::2]]
    ours = scorer("gpt-2").score(clozes, FILLED)
    theirs = minicons.IncrementalLMScorer(folder_of("gpt-2"), "cpu").sequence_score(
        [cloze.filled for cloze in clozes], reduction=lambda x: x.sum(0).item(), bos_token=True
    )
    assert ours == pytest.approx(theirs, abs=1e-3)


@pytest.mark.parametrize("key", ["bert-base", "roberta-base"])
def test_a_word_gets_the_log_probability_that_minicons_gives(scorer, key):
    """Its left-to-right measure masks the rest of a word, so one word is the same quantity."""
    ours, theirs = scorer(key), minicons.MaskedLMScorer(folder_of(key), "cpu")
    theirs.tokenizer.batch_encode_plus = theirs.tokenizer  # a name that transformers 5 dropped
    for option in ("for", "throughoutish"):
        cloze = Cloze.parse("Bo sat ___ a day.", option)
        (tokens,) = ours.encode([cloze], FILLED)
        (by_token,) = theirs.token_score([cloze.filled], PLL_metric="within_word_l2r")
        expected = sum(score for _, score in by_token[tokens.start - 1 : tokens.stop - 1])
        assert ours.score([cloze], FILLED) == pytest.approx([expected], abs=1e-3)
    assert tokens.stop - tokens.start > 1


def test_a_causal_model_scores_the_first_word_after_one_start_token_and_no_end(scorer):
    whole, scored = pieces(scorer("gpt-2"), "___ an hour, Bo ran.", "For")
    assert scored == ["For", "Ġan", "Ġhour", ",", "ĠBo", "Ġran", "."]
    assert whole == ["<|endoftext|>", *scored]


def test_roberta_scores_the_token_with_its_leading_space(scorer):
    assert pieces(scorer("roberta-base"), "Ana ordered a ___.", "pizza")[1] == ["Ġpizza"]


def test_a_space_with_a_token_of_its_own_belongs_to_the_option(scorer):
    roberta = scorer("roberta-base")
    _, scored = pieces(roberta, "Ana wrote ___ twice.", "ɣ")
    assert scored[0] == "Ġ"
    assert roberta.checkpoint.tokenizer.convert_tokens_to_string(scored) == " ɣ"


def test_the_lost_space_changes_only_the_word_after_the_blank(scorer):
    row = scorer("roberta-base"), "Bo ran ___ two days.", "for"
    assert pieces(*row)[0] == ["<s>", "Bo", "Ġran", "Ġfor", "Ġtwo", "Ġdays", ".", "</s>"]
    assert pieces(*row, LOST_SPACE)[0] == ["<s>", "Bo", "Ġran", "Ġfor", "two", "Ġdays", ".", "</s>"]


@pytest.mark.parametrize(
    ("key", "marker"),
    [("bert-base", "[SEP]"), ("roberta-base", "</s>"), ("gpt-2", "<|endoftext|>")],
)
def test_a_typed_special_token_stays_text(scorer, key, marker):
    assert pieces(scorer(key), f"Bo typed {marker} ___ it.", "in")[0].count(marker) == 1


def test_a_blank_inside_a_token_is_refused_only_by_a_masked_model(scorer):
    assert "Ġwalked" in pieces(scorer("gpt-2"), "Ana walk___ home.", "ed")[1]
    for key in ("bert-base", "roberta-base"):
        with pytest.raises(UnscorableError, match="shares a token"):
            pieces(scorer(key), "Ana walk___ home.", "ed")


@pytest.mark.parametrize(
    "sentence",
    ["Ana  ran\u00a0____  an hour. ", "Ana ran [MASK] an hour.", "Ana ran <mask> an hour."],
)
def test_spacing_and_the_spelling_of_the_blank_do_not_matter(sentence):
    assert Cloze.parse(sentence, " for") == Cloze("Ana ran ", " an hour.", "for")
