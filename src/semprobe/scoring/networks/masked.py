"""Masked language models."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
import transformers
from torch.overrides import TorchFunctionMode

from semprobe.scoring.networks.loading import SHORTCUT_TOLERANCE, Checkpoint, Ids
from semprobe.scoring.tokens import Tokens

_Question = tuple[Ids, int]  # an input, and the position to predict
_Rivals = dict[int, Tokens]  # inputs that are the same once masked, by index


class MaskedModel:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._network = checkpoint.network(
            transformers.AutoModelForMaskedLM, "predict masked words"
        )
        self._hardware = checkpoint.hardware
        self._mask_id = checkpoint.tokenizer.mask_token_id
        self.narrows = self._narrowing_is_safe()

    def score_tokens(self, inputs: Sequence[Tokens]) -> Iterator[dict[int, float]]:
        """Yield log-probabilities by index into `inputs`, a batch at a time.

        An option of several tokens is summed left to right, its later tokens masked.
        """
        return self._hardware.run(self._score_piece, self._pieces(inputs))

    def _pieces(self, inputs: Sequence[Tokens]) -> Iterator[Sequence[_Rivals]]:
        """Equal lengths need no padding, and options that mask to one input share its pass."""
        sharing: dict[Ids, _Rivals] = defaultdict(dict)
        for index, tokens in enumerate(inputs):
            sharing[tokens.masked_from(tokens.start, self._mask_id)][index] = tokens
        for length, group in groupby(sorted(sharing, key=len), key=len):
            same_length = list(group)
            yield from self._hardware.pieces(
                [sharing[masked] for masked in same_length],
                [length * masked.count(self._mask_id) for masked in same_length],
            )

    def _score_piece(self, piece: Sequence[_Rivals]) -> dict[int, float]:
        questions: dict[_Question, int] = {}
        owners, rows, answers = [], [], []
        for index, tokens in (pair for rivals in piece for pair in rivals.items()):
            for position in range(tokens.start, tokens.stop):
                question = tokens.masked_from(position, self._mask_id), position
                owners.append(index)
                rows.append(questions.setdefault(question, len(questions)))
                answers.append(tokens.ids[position])
        logprobs = self._predict(list(questions), narrow=self.narrows)[rows, answers]
        totals = dict.fromkeys(owners, 0.0)
        for index, logprob in zip(owners, logprobs.tolist(), strict=True):
            totals[index] += logprob
        return totals

    def _predict(self, questions: Sequence[_Question], *, narrow: bool) -> torch.Tensor:
        """Log-probabilities over the vocabulary, one row for each question of equal length."""
        ids = self._hardware.tensor([masked for masked, _ in questions])
        rows, positions = list(range(len(ids))), [position for _, position in questions]
        if narrow:
            with _AskedPositionsOnly(self._network.config, ids.shape, positions):
                logits: torch.Tensor = self._network(input_ids=ids).logits
        else:
            logits = self._network(input_ids=ids).logits
        return (logits[:, 0] if logits.shape[1] == 1 else logits[rows, positions]).log_softmax(-1)

    def _narrowing_is_safe(self) -> bool:
        probe = [((5, 6, self._mask_id, 7, 5, 6), 2), ((5, 7, 7, 6, self._mask_id, 6), 4)]
        with self._hardware.computing():
            plain = self._predict(probe, narrow=False)
            try:
                narrowed = self._predict(probe, narrow=True)
                return torch.allclose(narrowed, plain, rtol=0, atol=SHORTCUT_TOLERANCE)
            except (AttributeError, IndexError, RuntimeError):
                return False


class _AskedPositionsOnly(TorchFunctionMode):
    """After the last attention no position sees another, so a linear layer need take only one.

    That spares most of the last layer and of the vocabulary head. A residual sum spreads the
    result over all positions again, of which the asked one is right.
    """

    def __init__(self, config: Any, shape: torch.Size, positions: list[int]) -> None:
        super().__init__()
        self._attentions_left = config.num_hidden_layers
        self._vocabulary = config.vocab_size
        self._shape = shape
        self._asked = list(range(len(positions))), positions

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.scaled_dot_product_attention:
            self._attentions_left -= 1
        elif (
            func is torch.nn.functional.linear
            and args[0].shape[:-1] == self._shape
            # A model that spells its attention out is narrowed at the head alone.
            and (self._attentions_left == 0 or len(args[1]) == self._vocabulary)
        ):
            args = (args[0][self._asked].unsqueeze(1), *args[1:])
        return func(*args, **(kwargs or {}))
