"""The scores that a build needs: recorded where they can be, and then checked on a sample."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.cloze import Cloze
from semprobe.scoring.models import Model
from semprobe.scoring.recorded import RecordedScores
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.tokens import Method

SAMPLE_SIZE = 100  # scores, for each model and method
SAMPLE_SEED = 2021
TOLERANCE = 1e-3  # in log-probability


@dataclass
class _Ledger:
    scores: dict[Cloze, float] = field(default_factory=dict)
    recorded: int = 0
    computed: int = 0
    gaps: list[float] = field(default_factory=list)


class BookScores:
    def __init__(self, recorded: RecordedScores | None, cache: ScoreCache) -> None:
        self._recorded = recorded
        self._cache = cache
        self._ledgers: dict[tuple[Model, Method], _Ledger] = {}
        self._scorer: Scorer | None = None

    def __call__(self, model: Model, clozes: Sequence[Cloze], method: Method) -> list[float]:
        recorded = self._recorded.read(model, method.name) if self._recorded else {}
        ledger = self._ledgers.setdefault((model, method), _Ledger())
        new = [cloze for cloze in dict.fromkeys(clozes) if cloze not in ledger.scores]
        known = {cloze: recorded[cloze.digest] for cloze in new if cloze.digest in recorded}
        missing = [cloze for cloze in new if cloze not in known]
        ledger.scores |= known
        ledger.recorded += len(known)
        # One model at a time stays in memory.
        if self._scorer is None or self._scorer.model != model:
            self._scorer = Scorer(model, cache=self._cache, progress=True)
        before = self._scorer.computed
        ledger.scores.update(zip(missing, self._scorer.score(missing, method), strict=True))
        ledger.computed += self._scorer.computed - before
        return [ledger.scores[cloze] for cloze in clozes]

    def recheck(self, model: Model) -> None:
        """Score a seeded sample again with no cache, and fail if any score has moved."""
        self._scorer = None
        scorer = Scorer(model, cache=None)
        for (owner, method), ledger in self._ledgers.items():
            if owner != model:
                continue
            sample = _sample(ledger.scores)
            for cloze, logprob in zip(sample, scorer.score(sample, method), strict=True):
                gap = abs(logprob - ledger.scores[cloze])
                if not gap <= TOLERANCE:  # written so that NaN fails too
                    raise SemprobeError(
                        f"{model.label} now gives {logprob} where {ledger.scores[cloze]} is "
                        f"stored ({method.name}, text {cloze.digest}). Check the installed "
                        "versions and data/scores, or rescore with `make record FRESH=1`"
                    )
                ledger.gaps.append(gap)

    def record(self, destination: RecordedScores) -> None:
        for (model, method), ledger in self._ledgers.items():
            by_digest = {cloze.digest: score for cloze, score in ledger.scores.items()}
            destination.write(model, method.name, by_digest)

    def summary(self) -> pd.DataFrame:
        """The store's `build_scores` table."""
        return pd.DataFrame(
            {
                "subject": model.key,
                "method": method.name,
                "recorded": ledger.recorded,
                "cached": len(ledger.scores) - ledger.recorded - ledger.computed,
                "computed": ledger.computed,
                "rechecked": len(ledger.gaps),
                "largest_gap": max(ledger.gaps, default=None),
            }
            for (model, method), ledger in self._ledgers.items()
        )


def _sample(clozes: Collection[Cloze]) -> list[Cloze]:
    return random.Random(SAMPLE_SEED).sample(sorted(clozes), min(SAMPLE_SIZE, len(clozes)))
