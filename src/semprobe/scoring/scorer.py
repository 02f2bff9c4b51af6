"""Scoring with a cache: the model is loaded only when a score is missing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tqdm import tqdm

from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.cloze import Cloze, UnscorableError
from semprobe.scoring.models import Model
from semprobe.scoring.tokens import FILLED, Method, Tokens

if TYPE_CHECKING:
    from semprobe.scoring.masked import MaskedModel

# Single-precision arithmetic carries no more, and stored scores then equal fresh ones.
DECIMALS = 6


class Scorer:
    def __init__(self, model: Model, *, cache: ScoreCache | None, progress: bool = False) -> None:
        self.model = model
        self.computed = 0  # scores that came from the model rather than the cache
        self._cache = cache
        self._progress = progress

    def score(self, clozes: Sequence[Cloze], method: Method = FILLED) -> list[float]:
        """The natural log-probability of each option at its blank, saved batch by batch."""
        wanted = {cloze.digest: cloze for cloze in clozes}
        scores = self._cache.read(self.model, method.name, wanted) if self._cache else {}
        missing = [digest for digest in wanted if digest not in scores]
        if missing:
            tokens = self._tokenise(wanted, method)
            with tqdm(
                desc=self.model.label or self.model.name,
                total=len(wanted),
                initial=len(scores),
                unit=" scores",
                mininterval=1,
                disable=not self._progress,
            ) as bar:
                for batch in self._loaded.score_tokens([tokens[digest] for digest in missing]):
                    new = {missing[i]: round(value, DECIMALS) for i, value in batch.items()}
                    if self._cache:
                        self._cache.write(self.model, method.name, new)
                    scores |= new
                    self.computed += len(new)
                    bar.update(len(new))
        return [scores[cloze.digest] for cloze in clozes]

    @cached_property
    def _loaded(self) -> MaskedModel:
        from semprobe.scoring.masked import MaskedModel  # torch takes seconds to import

        return MaskedModel(self.model)

    def _tokenise(self, clozes: dict[str, Cloze], method: Method) -> dict[str, Tokens]:
        """Check every input before any is scored."""
        tokenised = {}
        first_seen: dict[tuple[str, str, Tokens], Cloze] = {}
        for digest, cloze in clozes.items():
            tokens = tokenised[digest] = method.tokenise(self._loaded.tokenizer, cloze)
            if len(tokens.ids) > self._loaded.max_tokens:
                raise UnscorableError(
                    cloze,
                    f"the sentence is {len(tokens.ids)} tokens long; "
                    f"the model takes at most {self._loaded.max_tokens}",
                )
            twin = first_seen.setdefault((cloze.before, cloze.after, tokens), cloze)
            if twin != cloze:
                raise UnscorableError(
                    cloze,
                    f"the options {twin.option!r} and {cloze.option!r} are the same to this model",
                )
        return tokenised
