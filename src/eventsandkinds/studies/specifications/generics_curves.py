"""The specifications of the generics claims."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from eventsandkinds.analysis.paired import paired_slope
from eventsandkinds.analysis.regression import Family, first_slope
from eventsandkinds.entries import METHODS
from eventsandkinds.studies.generics import design
from eventsandkinds.studies.generics.scores import people_means, reproduced_entries
from eventsandkinds.studies.specifications.as_worded import is_the_papers_method
from eventsandkinds.studies.specifications.claims import Specification, wald
from eventsandkinds.studies.specifications.design import WORDINGS
from eventsandkinds.studies.specifications.trials import Trials
from eventsandkinds.studies.telicity.design import CAUSAL_KEYS, HUMAN
from eventsandkinds.study import Tables

_CONTROLS = {
    "none": [],
    "prevalence": ["prevalence"],
    "cue validity": ["cue_validity"],
    "both": ["prevalence", "cue_validity"],
}
_FILTERS = {"all": "everyone", "right-side": "right side", "exact-end": "exact end"}
_STATEMENTS = {"generic": "bare", "by_virtue": "because"}


class _Fits:
    def __init__(self, results: Tables) -> None:
        items = results["generics_items"].set_index("item")
        self._principled, self._pairs = items["type"] == "principled", items["pair"]
        self.means = {
            label: people_means(results["generics_scores"], measure).reindex(self._principled.index)
            for measure, label in _FILTERS.items()
        }
        self._controls = {
            (attention, name): means[columns].to_numpy()
            for attention, means in self.means.items()
            for name, columns in _CONTROLS.items()
        }

    def of_type(
        self, score: pd.Series, controls: str, attention: str | None, *, paired: bool = True
    ) -> Specification:
        given = self._controls[attention or "everyone", controls]
        predictors = pd.DataFrame(np.column_stack([self._by_item(score), given]))
        found = self._slopes(self._principled, predictors, "logistic", paired=paired)
        return {"controls": controls, "attention": attention, "scale": "log-odds"} | found

    def of_a_model(
        self, score: pd.Series, controls: Sequence[str], *, paired: bool = True
    ) -> Iterator[Specification]:
        """With no control, people's ratings do not enter, and nor does the filter on them."""
        for name in controls:
            for attention in self.means if _CONTROLS[name] else [None]:
                yield self.of_type(score, name, attention, paired=paired)

    def from_prevalence(self, score: pd.Series, *, paired: bool) -> Iterator[Specification]:
        for attention, means in self.means.items():
            predictors = means[["prevalence"]]
            found = self._slopes(self._by_item(score), predictors, "linear", paired=paired)
            yield {"attention": attention, "scale": "correlation"} | found

    def _by_item(self, score: pd.Series) -> pd.Series:
        return score.reindex(self._pairs.index)

    def _slopes(
        self, outcome: pd.Series, predictors: pd.DataFrame, family: Family, *, paired: bool
    ) -> dict[str, float]:
        """The plan's, for independent items, and if `paired` that within pairs too."""
        slope = first_slope(outcome, predictors, family)
        found = wald(slope.estimate, slope.se, reliable=slope.warning is None)
        if paired:
            within = paired_slope(outcome, predictors, family, self._pairs)
            ends = {"estimate": within.estimate} | within.interval
            found |= {f"paired_{name}": value for name, value in ends.items()}
        return found


def generics_specifications(trials: Trials, results: Tables) -> Iterator[Specification]:
    fits = _Fits(results)
    for attention, means in fits.means.items():
        for statement, label in _STATEMENTS.items():
            chosen = {"claim": "people-type", "subject": HUMAN, "statement": label}
            yield from (chosen | fits.of_type(means[statement], c, attention) for c in _CONTROLS)

    for subject, grid in trials.cosines.items():
        axes = [str(name) for name in grid.columns.names]
        for point in grid.columns:
            chosen = {"subject": subject} | dict(zip(axes, point, strict=True))
            # The other methods count toward no verdict, and are too many to fit twice.
            score, paired = grid[point], is_the_papers_method(chosen["layer"], chosen["k"])
            by_claim = {
                "cosine-type": fits.of_a_model(score, ["none", "cue validity"], paired=paired),
                "cosine-prevalence": fits.from_prevalence(score, paired=paired),
                "cosine-given": fits.of_a_model(score, ["prevalence", "both"], paired=paired),
            }
            for claim, found in by_claim.items():
                yield from ({"claim": claim} | chosen | each for each in found)

    for chosen, score in _other_measures(trials, results):
        yield from (chosen | each for each in fits.of_a_model(score, list(_CONTROLS)))


def _other_measures(trials: Trials, results: Tables) -> Iterator[tuple[Specification, pd.Series]]:
    bare, because = (trials.statements[name] for name in design.STATEMENTS)
    for key in CAUSAL_KEYS:
        for measure, unit in (("whole", ""), ("per word", "-per-word")):
            for statement, score in (
                ("bare", bare[key, f"logprob{unit}"]),
                ("because", because[key, f"logprob{unit}"]),
                ("because less bare", because[key, f"lift{unit}"]),
            ):
                chosen = {"subject": key, "statement": statement, "measure": measure}
                yield {"claim": "logprob-type"} | chosen, score
    rated = reproduced_entries(results, "by_virtue") | because
    for key in design.RATER_KEYS:
        for wording in (*design.REPLY_STARTS, *WORDINGS):
            chosen = {"subject": key, "wording": METHODS[wording]}
            yield {"claim": "prompt-type"} | chosen, rated[key, wording]
