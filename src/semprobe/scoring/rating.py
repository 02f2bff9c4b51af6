"""Asking a model for a rating from −3 to 3, or one of two answers; local models' back end."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from semprobe.scoring.method import DECIMALS, Method, digest_of

if TYPE_CHECKING:
    from semprobe.scoring.networks.instructed import Exchange, InstructedModel
    from semprobe.scoring.networks.loading import Checkpoint

SCALE = range(-3, 4)
_PROMPTS_PER_BATCH = 16
_RATING_ALONE = re.compile(r"""[*`"']*(0|[-+]?[1-3])(?:\.[*`"']*|[*`"']*\.?)""")


@dataclass(frozen=True, order=True)
class Prompt:
    text: str
    start: str = ""  # the start of the reply, where that is supplied

    @property
    def digest(self) -> str:
        return digest_of(self.text, self.start)


# Prompts in. Out, a row for each and a column for each point of SCALE: the share of all replies
# that give that rating. What a row lacks of 1 is left on other replies.
Rater = Callable[[Sequence[Prompt]], pd.DataFrame]


def summarise(shares: pd.DataFrame) -> pd.DataFrame:
    """`mean` is over the replies that are ratings, and null without any. `other` is the rest."""
    rated = shares.sum(axis=1)
    mean = shares @ np.array(SCALE) / rated.where(rated > 0)
    # Rounded, or ratings that are all 3 would vary in the last bit, and be fitted.
    return pd.DataFrame({"mean": mean.round(10), "other": (1 - rated).clip(lower=0)})


def read_rating(reply: str) -> int | None:
    """A reply is a rating if its first line is a point of the scale and nothing more."""
    first_line = reply.strip().partition("\n")[0].strip()
    found = _RATING_ALONE.fullmatch(re.sub("[−–]", "-", first_line))
    return int(found[1]) if found else None


class _ReplyMethod(Method[Prompt, list[float]]):
    """The log-probability of each of a few answers, summed over the ways to spell it."""

    spellings: Sequence[Sequence[str]]  # each holds every answer, in one order
    alone: bool  # on the reply's first line

    def encode(self, checkpoint: Checkpoint, inputs: Sequence[Prompt]) -> list[Exchange]:
        from semprobe.scoring.networks.instructed import encode_exchange

        replies = [reply for answers in self.spellings for reply in answers]
        return [encode_exchange(checkpoint, prompt, replies) for prompt in inputs]

    @staticmethod
    def load(checkpoint: Checkpoint) -> InstructedModel:
        from semprobe.scoring.networks.instructed import InstructedModel

        return InstructedModel(checkpoint)

    def compute(
        self, loaded: InstructedModel, encoded: Sequence[Exchange]
    ) -> Iterator[dict[int, list[float]]]:
        # In sorted order, neighbours share the most.
        order = sorted(range(len(encoded)), key=encoded.__getitem__)
        for first in range(0, len(order), _PROMPTS_PER_BATCH):
            batch = order[first : first + _PROMPTS_PER_BATCH]
            scores = np.array(loaded.score([encoded[i] for i in batch], alone=self.alone))
            summed = np.logaddexp.reduce(np.hsplit(scores, len(self.spellings)))
            yield dict(zip(batch, summed.round(DECIMALS).tolist(), strict=True))


class RatingMethod(_ReplyMethod):
    """The points of the scale."""

    name = "rating-v1"
    spellings = tuple(tuple(f"{point}{stop}" for point in SCALE) for stop in ("", "."))
    alone = True


class OpeningMethod(_ReplyMethod):
    """Answers with which a reply may open, and then go on."""

    alone = False

    def __init__(self, name: str, *spellings: Sequence[str]) -> None:
        self.name, self.spellings = name, spellings


YES_OR_NO = OpeningMethod("yes-no-v1", ("Yes", "No"), ("yes", "no"))
A_OR_B = OpeningMethod("a-b-v1", ("A", "B"))
EXACT_RATING = RatingMethod()


def local_rater(
    score: Callable[[Sequence[Prompt], Method[Prompt, list[float]]], list[list[float]]],
) -> Rater:
    """Exact probabilities, from a `Scorer.score` or its like."""
    return lambda prompts: pd.DataFrame(np.exp(score(prompts, EXACT_RATING)), columns=SCALE)
