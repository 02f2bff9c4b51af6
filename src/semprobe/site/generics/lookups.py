"""Single results for the prose of the generics chapters."""

from typing import Any

import pandas as pd

from semprobe.site.book import Book
from semprobe.site.markup import Markup, callout, escape
from semprobe.site.words import listed
from semprobe.studies.generics import design


class GenericsBook(Book):
    """Lookups by `measure` leave out added models, so that no finding comes to rest on one."""

    study = "generics"

    def published(self, figure: str) -> float:
        return float(self.value("SELECT published FROM reproduction WHERE id = $id", id=figure))

    def example(self, name: str, question: str) -> float:
        """People's mean rating of one of the two statements about airplanes."""
        scores = self._rows("generics_scores", "all", question)
        return float(scores.set_index("item")["score"][design.EXAMPLE_ITEMS[name]])

    def gaps(self, measure: str, question: str) -> pd.DataFrame:
        return self._rows("generics_gaps", measure, question)

    def correlations(self, measure: str, question: str) -> pd.DataFrame:
        return self._rows("generics_correlations", measure, question)

    def bars(self, measure: str, question: str, fit: str = "main") -> pd.DataFrame:
        """Indexed by bar and subject."""
        rows = self._rows("generics_coefficients", measure, question).reset_index()
        return rows[rows["fit"] == fit].set_index(["bar", "subject"]).sort_index()

    def people(self, measure: str = "all", fit: str = "main") -> Any:
        """The bars for by-virtue ratings."""
        return self.bars(measure, "by_virtue", fit).droplevel("subject")

    def scale_use(self) -> pd.DataFrame:
        rows = self.query("FROM generics_scale_use JOIN subjects USING (subject) WHERE NOT added")
        return rows.set_index(["measure", "subject"]).sort_index()

    def verdicts(self, about: str) -> pd.Series:
        rows = self.query(
            "FROM generics_claims WHERE about = $about ORDER BY position", about=about
        )
        return rows.set_index("claim")["verdict"]

    def was_run(self, subject: str) -> bool:
        return bool(
            self.value("SELECT count(*) FROM generics_scores WHERE subject = $s", s=subject)
        )

    def added_notice(self) -> Markup:
        """Tells the reader of any model that the chapter's prose does not know."""
        added = self.query("SELECT subject, label FROM subjects WHERE added ORDER BY position")
        lines = []
        for was_run, rows in added.groupby(added["subject"].map(self.was_run)):
            names = listed(map(escape, rows["label"]))
            lines.append(
                f"The figures and tables include {names}. The text describes the book’s own models."
                if was_run
                else f"Only a build that reads the authors’ files can show {names}."
            )
        return callout("note", "Added to this copy", " ".join(lines)) if lines else Markup("")

    def _rows(self, table: str, measure: str, question: str) -> pd.DataFrame:
        rows = self.query(
            f"SELECT rows.*, label FROM {table} AS rows JOIN subjects USING (subject)"
            " WHERE measure = $measure AND question = $question AND NOT added ORDER BY position",
            measure=measure,
            question=question,
        )
        return rows.set_index("subject")
