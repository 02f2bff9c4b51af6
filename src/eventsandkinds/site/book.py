"""A chapter's view of the store."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from eventsandkinds.project import Project, study_folders
from eventsandkinds.site.markup import Markup, callout
from eventsandkinds.store.database import open_store
from semprobe.errors import SemprobeError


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
    def __init__(self, root: Path | None = None) -> None:
        self.project = Project(root or Path.cwd())
        # Kept open, since connecting takes longer than most queries.
        self._store = open_store(self.project.store)
        self._add_views()
        self.queries: list[tuple[str, dict[str, object]]] = []  # so that a figure can show its own
        self.build = self.lookup("build")

    def _add_views(self) -> None:
        for folder in study_folders().values():
            if (views := folder / "lookups.sql").exists():
                self._store.execute(views.read_text(encoding="utf-8"))

    def query(self, sql: str, **parameters: object) -> pd.DataFrame:
        """Run SQL, in which `$name` is a parameter. Models that a user has added are included."""
        self.queries.append((sql, parameters))
        return self._store.execute(sql, parameters).df()

    def lookup(self, table: str, /, by: str | Sequence[str] = (), **where: object) -> Any:
        """The one row of a table or view that has the values `where`. A list means any of them.

        With `by`, the rows, indexed and sorted by those columns, which must tell them apart.
        Models that a user has added are left out, so that no finding comes to rest on one.
        """
        rows = self._store.sql(f"FROM {table}").df()
        # Its subjects are the papers', and an added model may have the name of one.
        if "subject" in rows and table != "reproduction":
            added = self._store.sql("SELECT subject FROM subjects WHERE added").df()
            rows = rows[~rows["subject"].isin(added["subject"])]
        keys = [by] if isinstance(by, str) else list(by)
        if unknown := [name for name in (*keys, *where) if name not in rows]:
            raise SemprobeError(f"{table} has no column {unknown[0]}")
        for column, wanted in where.items():
            rows = rows[rows[column].isin(wanted if isinstance(wanted, list | tuple) else [wanted])]
        if rows.empty:
            raise SemprobeError(f"{table} has no row with {where}")
        if rows.duplicated(keys).any() if keys else len(rows) > 1:
            raise SemprobeError(f"{table} has several rows with {where}; tell them apart with `by`")
        return rows.set_index(keys).sort_index() if keys else rows.astype(object).iloc[0]

    def notice(self, provenance: str | None = "/chapters/provenance.qmd") -> Markup:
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
        link = f"See [Provenance]({provenance})." if provenance else ""
        return callout("warning", "Built from recorded results", " ".join([*lacks, link]))
