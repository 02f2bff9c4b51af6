"""A chapter's view of the store."""

from pathlib import Path
from typing import Any

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.project import Project
from semprobe.site.markup import Markup, callout
from semprobe.store.database import open_store


class UnsupportedFindingError(SemprobeError):
    pass


def finding(statement: str, supported: Any) -> None:
    """Stop the build if the data no longer support what the prose nearby says.

    `supported` is a truth value, or a column of them. No rows, or a null, is no support.
    """
    checks = pd.Series(supported, dtype="boolean")
    if checks.empty or not checks.fillna(False).all():
        raise UnsupportedFindingError(f"the data no longer support this: {statement}")


class Book:
    study: str  # how the names of a subclass's tables begin

    def __init__(self, root: Path | None = None) -> None:
        self.project = Project(root or Path.cwd())
        # Kept open, since connecting takes longer than most queries.
        self._store = open_store(self.project.store)
        self.queries: list[tuple[str, dict[str, object]]] = []  # so that a figure can show its own
        self.build = self.row("SELECT * FROM build")

    def query(self, sql: str, **parameters: object) -> pd.DataFrame:
        self.queries.append((sql, parameters))
        return self._store.execute(sql, parameters).df()

    def row(self, sql: str, **parameters: object) -> Any:
        rows = self.query(sql, **parameters)
        if len(rows) != 1:
            raise SemprobeError(f"expected one row and got {len(rows)}: {sql} {parameters}")
        return next(rows.itertuples(index=False))

    def value(self, sql: str, **parameters: object) -> Any:
        return self.row(sql, **parameters)[0]

    def fact(self, name: str) -> float:
        facts = f"{self.study}_facts"
        return float(self.value(f"SELECT value FROM {facts} WHERE name = $name", name=name))

    def notice(self, provenance: str = "/chapters/provenance.qmd") -> Markup:
        """Tells the reader what this build had to do without. Empty if it had everything."""
        lacks = []
        if not self.build.sources_reached:
            lacks.append("The authors’ data could not be reached.")
        if not self.build.models_reached:
            lacks.append("The model hub could not be reached, so no score was checked again.")
        if not self.build.analysed:
            lacks.append("The numbers here are the recorded ones, and were not recomputed.")
        if not lacks:
            return Markup("")
        link = f"See [Provenance]({provenance})."
        return callout("warning", "Built from recorded results", " ".join([*lacks, link]))
