"""Single results for the prose of the telicity chapters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from semprobe.scoring.models import MODELS
from semprobe.scoring.options import FILLED
from semprobe.scoring.recorded import RecordedScores
from semprobe.site.book import Book
from semprobe.studies.telicity.design import HUMAN, MODEL_KEYS, OPTIONS
from semprobe.tasks.choose import choice_table, clozes_by_row


class TelicityBook(Book):
    """Lookups and figures keep to people and `models`, which are the paper's unless given."""

    study = "telicity"

    def __init__(self, root: Path | None = None, *, models: Sequence[str] = MODEL_KEYS) -> None:
        super().__init__(root)
        self.subjects = [HUMAN, *models]

    def agreement(self, test: str) -> pd.DataFrame:
        """With people, item by item, indexed by version and subject."""
        return self._indexed("SELECT * FROM telicity_agreement WHERE test = $test", test=test)

    def means(self, test: str, cue: str, condition: str) -> pd.DataFrame:
        """The strict measure, indexed by version and subject."""
        return self._indexed(
            "SELECT * FROM telicity_means"
            " WHERE test = $test AND cue = $cue AND condition = $condition",
            test=test,
            cue=cue,
            condition=condition,
        )

    def people(self, test: str, cue: str, condition: str) -> Any:
        return self.means(test, cue, condition).loc["released"].loc["human"]

    def fits(self, cue: str, term: str) -> pd.DataFrame:
        """The main fits with one term's estimates, indexed by version and subject."""
        return self._indexed(
            "SELECT * FROM telicity_fits"
            " JOIN telicity_coefficients USING (subject, version, cue, prior)"
            " WHERE is_main AND cue = $cue AND term = $term",
            cue=cue,
            term=term,
        )

    def effects(self, cue: str) -> pd.Series:
        return self._indexed("SELECT * FROM telicity_effects WHERE cue = $cue", cue=cue)["effect"]

    def standing(self, claim: str, version: str) -> set[str]:
        """The subjects for whom a claim stands."""
        rows = self.query(
            "SELECT subject FROM telicity_checks"
            " WHERE claim = $claim AND version = $version AND outcome IN ('supports', 'prior')",
            claim=claim,
            version=version,
        )
        return set(rows["subject"])

    def verdict(self, claim: str) -> str:
        return str(self.value("SELECT verdict FROM telicity_claims WHERE claim = $c", c=claim))

    def recorded_examples(self, key: str) -> pd.DataFrame:
        """What `semprobe.choose` gave for data/examples.csv when the scores were recorded."""
        examples = pd.read_csv(self.project.examples)
        rows = clozes_by_row(examples, OPTIONS)
        scores = RecordedScores(self.project.scores).read(MODELS[key], FILLED.name)
        return choice_table(examples, key, rows, [scores[c.digest] for row in rows for c in row])

    def _indexed(self, sql: str, **parameters: object) -> pd.DataFrame:
        rows = self.query(f"{sql} AND subject IN $subjects", subjects=self.subjects, **parameters)
        return rows.set_index(["version", "subject"]).sort_index()
