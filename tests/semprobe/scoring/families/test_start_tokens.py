"""A tokenizer may put several tokens before a text. The model sees all, and none is scored."""

import math

import pandas as pd
import pytest
from plain import plain_predictor
from tiny import tiny

import semprobe
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.families.checkpoint import Checkpoint
from semprobe.scoring.models import resolve
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze

CAUSAL, MASKED = "two-starts-gpt2", "two-starts-roberta"
TEXTS = ["Bo ran in a day.", "Bo ran on a day."]
BLANK = pd.DataFrame({"sentence": ["Bo ran ___ a day."], "options": ["in|on"]})
PAIR = pd.DataFrame({"sentence_good": TEXTS[:1], "sentence_bad": TEXTS[1:]})
CLOZE = Cloze.parse("Bo ran ___ a day.", "in")


def plain(key, text):
    """The log-probability of each token of the text, in the tokenizer's own input."""
    tokenizer, predict = plain_predictor(tiny(key), "causal" if key == CAUSAL else "masked")
    ids = tokenizer(text).input_ids
    assert tokenizer.convert_ids_to_tokens(ids[:2]) == ["[gMASK]", "<sop>"]
    if key == CAUSAL:
        return [predict(ids[:at])[-1, ids[at]].item() for at in range(2, len(ids))]
    return [
        predict([*ids[:at], tokenizer.mask_token_id, *ids[at + 1 :]])[at, ids[at]].item()
        for at in range(2, len(ids) - 1)
    ]


def test_choose_scores_the_sentence_and_lists_what_follows_its_start():
    chosen = semprobe.choose(BLANK, model=tiny(CAUSAL), top=1)
    expected = [sum(plain(CAUSAL, text)) for text in TEXTS]
    assert list(chosen["logprob"]) == pytest.approx(expected, abs=1e-3)
    tokenizer, predict = plain_predictor(tiny(CAUSAL), "causal")
    likeliest = predict(tokenizer("Bo ran").input_ids)[-1].max().exp().item()
    assert chosen["top"][0].endswith(f"({likeliest:.2f})")


def test_choose_finds_a_masked_models_blank():
    # The option is one token, after those of "B" and "o".
    chosen = Scorer(resolve(tiny(MASKED)), cache=None).score(
        [Cloze.parse("Bo ___.", "ran")], FILLED
    )
    assert chosen == pytest.approx([plain(MASKED, "Bo ran.")[2]], abs=1e-3)


@pytest.mark.parametrize("key", [CAUSAL, MASKED])
def test_pairs_scores_every_token_of_the_text(key):
    scored = semprobe.pairs(PAIR, model=tiny(key), original_pll=key == MASKED).iloc[0]
    expected = [sum(plain(key, text)) for text in TEXTS]
    assert [scored["logprob_good"], scored["logprob_bad"]] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("trailing_space", [False, True])
def test_surprisal_gives_each_word_its_own_tokens(trailing_space):
    tokenizer, predict = plain_predictor(tiny(CAUSAL), "causal")
    spaced = [at for token, at in tokenizer.get_vocab().items() if token[0] in "ĠĉĊċČčĜĝĞğ"]

    def a_break(text):
        after = predict(tokenizer(text).input_ids)[-1]
        return after[[*spaced, tokenizer.eos_token_id]].exp().sum().item()

    starts = ["Bo", "Bo ran", "Bo ran in"]
    expected = [sum(plain(CAUSAL, text)) for text in starts]
    if trailing_space:
        moved = [math.log(a_break(text) / (1 - a_break(""))) for text in starts]
        expected = map(sum, zip(expected, moved, strict=True))
    items = pd.DataFrame({"sentence": starts[-1:]})
    words = semprobe.surprisal(items, model=tiny(CAUSAL), trailing_space=trailing_space)
    bits = [-logprob / math.log(2) for logprob in expected]
    assert list(words["surprisal"].cumsum()) == pytest.approx(bits, abs=2e-3)


def with_former_score(key):
    """A scorer whose cache holds a score as it was stored when only one start token was read."""
    ScoreCache().write(resolve(tiny(key)), "option-v1", {CLOZE.digest: -99.0})
    return Scorer(resolve(tiny(key)), cache=ScoreCache())


def test_the_cache_serves_no_score_that_lacked_a_start_token(monkeypatch):
    expected = pytest.approx([sum(plain(CAUSAL, CLOZE.filled))], abs=1e-3)
    assert with_former_score(CAUSAL).score([CLOZE], FILLED) == expected
    monkeypatch.setattr(Checkpoint, "__init__", lambda *_: pytest.fail("a model is loaded"))
    assert with_former_score(CAUSAL).score([CLOZE], FILLED) == expected


@pytest.mark.parametrize("read_only", [False, True])
def test_the_cache_keeps_the_scores_of_a_model_with_one_start_token(read_only):
    scorer = with_former_score("sentencepiece")
    if read_only:  # as in test_cache.py
        with ScoreCache().path.open("r+b") as file:
            file.seek(18)
            file.write(b"\3")
    assert scorer.score([CLOZE], FILLED) == [-99.0]
