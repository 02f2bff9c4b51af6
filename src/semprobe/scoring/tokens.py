"""From a cloze to the tokens that a masked or a causal model is asked about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from semprobe.scoring.cloze import Cloze
from semprobe.scoring.method import UnscorableError

if TYPE_CHECKING:
    from semprobe.scoring.networks.loading import Checkpoint

_Span = tuple[int, int, bool]  # the option's tokens, and whether they hold nothing else


@dataclass(frozen=True, slots=True)
class Tokens:
    """A whole model input, of which `ids[start:stop]` is scored."""

    ids: tuple[int, ...]
    start: int
    stop: int

    def masked_from(self, position: int, mask_id: int) -> tuple[int, ...]:
        return self.ids[:position] + (mask_id,) * (self.stop - position) + self.ids[self.stop :]


def tokenise_filled(checkpoint: Checkpoint, clozes: Sequence[Cloze]) -> list[Tokens]:
    """Tokenise each filled sentence, so that spacing is what the model saw in training."""
    masked = checkpoint.kind == "masked"
    has_offsets = checkpoint.tokenizer.is_fast
    encoded = checkpoint.tokenise(
        [cloze.filled for cloze in clozes],
        add_special_tokens=masked,
        return_offsets_mapping=has_offsets,
    )
    unknown, tokenised = checkpoint.tokenizer.unk_token_id, []
    for index, (cloze, ids) in enumerate(zip(clozes, encoded["input_ids"], strict=True)):
        start, stop, alone = (
            _span_by_offsets(cloze, encoded["offset_mapping"][index])
            if has_offsets
            else _span_by_counting(checkpoint, cloze, ids)
        )
        if masked and not alone:
            raise UnscorableError(
                cloze,
                f"the option {cloze} shares a token with the text beside the blank; "
                "make the whole word the option",
            )
        if (alone and start == stop) or unknown in ids[start:stop]:
            raise UnscorableError(cloze, f"the model has no tokens for the option {cloze}")
        tokens = (
            Tokens(tuple(ids), start, stop)
            if masked
            else Tokens((checkpoint.start_token, *ids), 1, 1 + len(ids))
        )
        checkpoint.check_length(cloze, tokens.ids)
        tokenised.append(tokens)
    return tokenised


def as_seen(checkpoint: Checkpoint, tokens: Tokens) -> str:
    """The model's input, and for a masked model the tokens that it is asked about."""

    def spelt(ids: Sequence[int]) -> str:
        return " ".join(checkpoint.tokenizer.convert_ids_to_tokens(list(ids)))

    if checkpoint.kind == "causal":
        return spelt(tokens.ids)
    masked = tokens.masked_from(tokens.start, checkpoint.tokenizer.mask_token_id)
    return f"{spelt(masked)}  ->  {spelt(tokens.ids[tokens.start : tokens.stop])}"


def _span_by_offsets(cloze: Cloze, offsets: Sequence[tuple[int, int]]) -> _Span:
    # The space before the option is part of it: some tokenizers give it a token of its own.
    begin, end = len(cloze.before.rstrip()), len(cloze.before) + len(cloze.option)
    inside = [i for i, (left, right) in enumerate(offsets) if right > begin and left < end]
    if not inside:
        return 0, 0, True
    first, last = inside[0], inside[-1]
    return first, last + 1, begin <= offsets[first][0] and offsets[last][1] <= end


def _span_by_counting(checkpoint: Checkpoint, cloze: Cloze, ids: list[int]) -> _Span:
    """For tokenizers written in Python, which give no offsets."""
    texts = [cloze.before.rstrip(), cloze.before + cloze.option]
    before, through = checkpoint.tokenise(texts, add_special_tokens=False)["input_ids"]
    lead = len(checkpoint.leading_tokens) if checkpoint.kind == "masked" else 0
    alone = all(ids[lead : lead + len(part)] == part for part in (before, through))
    return lead + len(before), lead + len(through), alone
