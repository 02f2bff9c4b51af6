"""Replies as finished turns spell them, in templates written after those of well-known models."""

import numpy as np
import pytest
import tokenizers
import torch
import transformers

from semprobe.errors import SemprobeError
from semprobe.scoring.inputs import Prompt
from semprobe.scoring.models import resolve
from semprobe.scoring.rating import EXACT_RATING, SCALE, YES_OR_NO
from semprobe.scoring.scorer import Scorer

EMPTY_THOUGHT = "<think>\n\n</think>\n"
THINKS_UNLESS_TOLD = "{% set thinks = enable_thinking is not false %}"


def template(reply, opening="", first=""):
    """`reply` is an expression of `text`, and `opening` one that ends a generation prompt."""
    return (
        first + "{% for turn in messages %}{% set text = turn.content %}"
        f"{{{{ '<s>' + text + '[/INST]' if turn.role == 'user' else {reply} }}}}{{% endfor %}}"
        f"{{% if add_generation_prompt %}}{{{{ {opening or repr('')} }}}}{{% endif %}}"
    )


@pytest.fixture(scope="module")
def scorer_with(tmp_path_factory):
    """A small Llama whose tokenizer, like Mistral's, marks spaces and joins none to a digit."""
    markers = ["<unk>", "<s>", "</s>", "[/INST]", "<end>", "<think>", "</think>"]
    merges = [("▁", "-"), ("Y", "e"), ("Ye", "s"), ("▁", "Yes"), (".", "\n")]
    pieces = [*markers, "▁", "\n", *map(chr, range(33, 127)), *map("".join, merges)]
    vocabulary = {piece: i for i, piece in enumerate(pieces)}
    spaced = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, merges, unk_token="<unk>"))
    spaced.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace(prepend_scheme="first")
    spaced.decoder = tokenizers.decoders.Metaspace(prepend_scheme="first")
    spaced.add_special_tokens(markers[:5])
    spaced.add_tokens(markers[5:])
    folder = tmp_path_factory.mktemp("spaced")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=spaced, eos_token="</s>", chat_template="none yet"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    config.initializer_range = 0.3
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    scorer = Scorer(resolve(str(folder)), cache=None)

    def use(chat_template):
        scorer.checkpoint.tokenizer.chat_template = chat_template
        return scorer

    return use


def spelt(scorer, prompt, method=EXACT_RATING):
    """What is given, as text, and the tokens of each reply."""
    (exchange,), checkpoint = scorer.encode([prompt], method), scorer.checkpoint
    return checkpoint.tokenizer.decode(exchange.given), list(
        map(checkpoint.spell, exchange.replies)
    )


@pytest.mark.parametrize("reply", ["' ' + text + '</s>'", "' ' + text | trim + '</s>'"])
def test_a_space_before_the_reply_is_the_models_to_write(scorer_with, reply):
    scorer = scorer_with(template(reply))
    given, replies = spelt(scorer, Prompt("Q"))
    assert (given, replies[0], replies[6]) == ("<s>Q[/INST]", "▁- 3", "▁ 3")
    assert spelt(scorer, Prompt("Q"), YES_OR_NO)[1][0] == "▁Yes"
    given, replies = spelt(scorer, Prompt("Q", "Answer:"))
    assert (given, replies[6]) == ("<s>Q[/INST] Answer:", "▁ 3")


@pytest.mark.parametrize(
    ("reply", "spellings", "markers"),
    [
        ("' ' + text + '</s>'", ["▁ 3", "▁ 3 ."], []),
        ("' ' + text + ' </s>'", ["▁ 3", "▁ 3 .", "▁ 3 ▁", "▁ 3 . ▁"], []),
        ("text + '<end>\n'", ["3", "3 ."], ["<end>"]),  # which the configuration does not name
        ("text + '\n<end>'", ["3", "3 ."], []),
    ],
)
def test_a_rating_ends_as_a_finished_turn_does(scorer_with, reply, spellings, markers):
    scorer = scorer_with(template(reply))
    (ours,) = scorer.score([Prompt("Q")], EXACT_RATING)
    network, tokenizer = scorer.loaded(EXACT_RATING).network, scorer.checkpoint.tokenizer

    @torch.no_grad()
    def plainly(tokens):
        ids = torch.tensor(tokenizer.convert_tokens_to_ids(["<s>", "Q", "[/INST]", *tokens]))
        logprobs = network(ids[None]).logits[0].log_softmax(-1)
        return logprobs[range(2, len(ids) - 1), ids[3:]].sum().item()

    ways = [[*each.split(), end] for each in spellings for end in ["</s>", "\n", *markers]]
    ways.append([*spellings[0].split(), ".\n"])
    expected = np.logaddexp.reduce(list(map(plainly, ways)))
    assert ours[SCALE.index(3)] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("finished", "opened"),
    [
        ("empty", "'' if thinks else empty"),  # Qwen3
        ("('' if thinks else empty)", "'' if thinks else empty"),  # SmolLM3
        ("''", "'<think>\n' if thinks else empty"),  # a past turn loses its thought
        ("empty", "''"),  # only a finished turn has one
        ("''", "'<think>' if thinking is not false else empty"),  # another name for the switch
    ],
)
def test_a_thinking_model_is_scored_after_an_empty_thought(scorer_with, finished, opened):
    first = THINKS_UNLESS_TOLD + f"{{% set empty = {EMPTY_THOUGHT!r} %}}"
    scorer = scorer_with(template(f"{finished} + text + '</s>'", opened, first))
    given, replies = spelt(scorer, Prompt("Q"))
    assert (given, replies[6]) == ("<s>Q[/INST]" + EMPTY_THOUGHT, "3")
    assert spelt(scorer, Prompt("Q", "So:"))[0] == f"<s>Q[/INST]{EMPTY_THOUGHT}So:"


@pytest.mark.parametrize(
    "opened", ["<think>\n", "<thought>", "<seed:think>", "[THINK]", "◁think▷", "<think>\nOkay,"]
)
def test_a_template_that_always_opens_a_thought_is_refused(scorer_with, opened):
    scorer = scorer_with(template("text + '</s>'", repr(opened)))
    with pytest.raises(SemprobeError, match=r"reasons before it answers.*--endpoint"):
        spelt(scorer, Prompt("Q"))


def test_to_speak_of_a_thought_is_not_to_open_one(scorer_with):
    scorer = scorer_with(template("text + '</s>'", first="Never write <think>."))
    assert spelt(scorer, Prompt("<thought>"))[0] == "Never write <think>.<s><thought>[/INST]"


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        ("{{ strftime_now('%d %B %Y') }}", "15 January 2026"),
        (
            "{% set day = strftime_now('%d') | int %}{{ strftime_now('%b %-m ') ~ (day - 1) }}",
            "Jan 1 14",
        ),
        ("{{ strftime_now('%Y-%m-%d') if strftime_now is defined else 'none' }}", "2026-01-15"),
        ("{{ date_string if date_string is defined else '26 Jul 2024' }}", "26 Jul 2024"),
    ],
)
def test_the_date_is_the_same_on_any_day(scorer_with, today, expected):
    scorer = scorer_with(template("text + '</s>'", first=today))
    assert spelt(scorer, Prompt("Q"))[0] == f"{expected}<s>Q[/INST]"


def test_a_template_that_fails_gets_one_line(scorer_with):
    scorer = scorer_with("{{ raise_exception('A system message\nmust come first') }}")
    with pytest.raises(SemprobeError, match=r"chat template of .* fails: A system message must"):
        spelt(scorer, Prompt("Q"))
