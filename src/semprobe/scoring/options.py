"""The log-probability of an option: at its blank, or with its whole sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semprobe.scoring.cloze import Cloze
from semprobe.scoring.method import DECIMALS, Method
from semprobe.scoring.tokens import Tokens, tokenise_filled

if TYPE_CHECKING:
    from semprobe.scoring.networks.causal import CausalModel
    from semprobe.scoring.networks.loading import Checkpoint
    from semprobe.scoring.networks.masked import MaskedModel


@dataclass(frozen=True)
class OptionMethod(Method[Cloze, float]):
    """One name serves both kinds of model, so that a cached score is found without the model."""

    name: str
    tokenise: Callable[[Checkpoint, Sequence[Cloze]], list[Tokens]]

    def encode(self, checkpoint: Checkpoint, inputs: Sequence[Cloze]) -> list[Tokens]:
        return self.tokenise(checkpoint, inputs)

    @staticmethod
    def load(checkpoint: Checkpoint) -> MaskedModel | CausalModel:
        from semprobe.scoring.networks.causal import CausalModel
        from semprobe.scoring.networks.masked import MaskedModel

        return MaskedModel(checkpoint) if checkpoint.kind == "masked" else CausalModel(checkpoint)

    def compute(
        self, loaded: MaskedModel | CausalModel, encoded: Sequence[Tokens]
    ) -> Iterator[dict[int, float]]:
        for batch in loaded.score_tokens(encoded):
            yield {index: round(logprob, DECIMALS) for index, logprob in batch.items()}


FILLED = OptionMethod("option-v1", tokenise_filled)


def share_of_first(logprobs: ArrayLike) -> NDArray[np.float64]:
    """For each two rival log-probabilities in turn, the first's share of their probability."""
    first, second = np.reshape(np.asarray(logprobs, float), (-1, 2)).T
    return np.asarray(np.exp(-np.logaddexp(0, second - first)))
