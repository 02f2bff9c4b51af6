"""The spacing fault that gives the released RoBERTa probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from semprobe.scoring.cloze import Cloze
from semprobe.scoring.options import OptionMethod
from semprobe.scoring.tokens import Tokens, tokenise_filled

if TYPE_CHECKING:
    from semprobe.scoring.networks.loading import Checkpoint


def _tokenise_without_space(checkpoint: Checkpoint, clozes: Sequence[Cloze]) -> list[Tokens]:
    """As `tokenise_filled`, but the word after the blank has lost its leading space."""
    rests = checkpoint.tokenise([c.after.lstrip() for c in clozes], add_special_tokens=False)
    return [
        Tokens((*usual.ids[: usual.stop], *rest, usual.ids[-1]), usual.start, usual.stop)
        for usual, rest in zip(tokenise_filled(checkpoint, clozes), rests["input_ids"], strict=True)
    ]


LOST_SPACE = OptionMethod("option-lost-space-v1", _tokenise_without_space)
