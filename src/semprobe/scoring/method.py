"""What every way of scoring has in common."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from semprobe.errors import SemprobeError

if TYPE_CHECKING:
    from semprobe.scoring.networks.loading import Checkpoint

# Single-precision arithmetic carries no more, and stored scores then equal fresh ones.
DECIMALS = 6


class Digested(Protocol):
    @property
    def digest(self) -> str:
        """Stands for the text in caches and recorded scores, which hold no text."""


Input = TypeVar("Input", bound=Digested)
Score = TypeVar("Score", float, list[float])


class UnscorableError(SemprobeError):
    """This model cannot score one input. The caller knows which row it came from."""

    def __init__(self, culprit: Digested, reason: str) -> None:
        super().__init__(reason)
        self.culprit = culprit


class Method(ABC, Generic[Input, Score]):
    """Scores are stored under `name`: change it when the numbers change."""

    name: str

    @abstractmethod
    def encode(self, checkpoint: Checkpoint, inputs: Sequence[Input]) -> Sequence[Hashable]:
        """The tokens of each input. Raises UnscorableError, and needs no weights."""

    @staticmethod
    @abstractmethod
    def load(checkpoint: Checkpoint) -> Any:
        """The model with its weights. Methods that inherit one `load` share its result."""

    @abstractmethod
    def compute(self, loaded: Any, encoded: Sequence[Any]) -> Iterator[dict[int, Score]]:
        """Yield the scores by index into `encoded`, a batch at a time."""


def digest_of(*texts: str) -> str:
    return hashlib.sha256("\t".join(texts).encode()).hexdigest()[:16]
