"""The data page: a dictionary of the store's columns, and the files to download."""

import shutil
import stat
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from importlib import resources
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.site.book import Book
from semprobe.site.markup import Markup, code, escape, over, table

# Only what is named here leaves the store, so a new table stays in until it is added. Name only
# tables that a build fills without the sources: those cannot hold the authors' text or responses.
DOWNLOADABLE = frozenset(
    {
        *("store_format", "subjects", "reproduction", "own_items", "own_scores"),
        *("build", "build_sources", "build_scores", "build_packages"),
        *("telicity_cues", "telicity_conditions", "telicity_versions"),
        *("telicity_means", "telicity_distributions", "telicity_unit_means", "telicity_effects"),
        *("telicity_fits", "telicity_coefficients", "telicity_item_shares", "telicity_agreement"),
        *("telicity_reworded_items", "telicity_changes", "telicity_gaps", "telicity_facts"),
        *("telicity_claims", "telicity_checks"),
        *("generics_questions", "generics_measures", "generics_bars"),
        *("generics_items", "generics_scores", "generics_gaps", "generics_correlations"),
        *("generics_coefficients", "generics_sweep", "generics_norm_agreement"),
        *("generics_scale_use", "generics_distributions", "generics_facts"),
        *("generics_claims", "generics_checks"),
        *("beyond_boards", "beyond_methods", "beyond_tests", "beyond_sizes", "beyond_claims"),
        *("beyond_telicity_items", "beyond_generics_items", "beyond_inference_items"),
        *("beyond_agreement", "beyond_differences", "beyond_leads", "beyond_ceilings"),
        *("beyond_specifications", "beyond_ablations", "beyond_statement_scores"),
        *("beyond_scale_use", "beyond_scores", "beyond_effects", "beyond_templates"),
        *("beyond_pairs", "beyond_answers", "beyond_inference", "beyond_share_effects"),
    }
)
# Trial tables with nothing of the authors' in them. The same scores are in scores.zip.
_OUR_TRIALS = ("generics_cosines", "generics_answers")

_COLUMNS = """
WITH relations AS (
    SELECT database_name, table_name, table_oid, comment, false AS is_view FROM duckdb_tables()
    UNION ALL
    SELECT database_name, view_name, view_oid, comment, true FROM duckdb_views()
), constrained AS (
    SELECT table_oid, unnest(constraint_column_names) AS column_name, constraint_type,
        referenced_table
    FROM duckdb_constraints() WHERE database_name = current_database()
), keys AS (
    SELECT table_oid, column_name, bool_or(constraint_type = 'PRIMARY KEY') AS is_key,
        min(referenced_table) AS refers_to
    FROM constrained GROUP BY ALL
)
SELECT table_name AS "table", column_name AS "column", lower(data_type) AS type,
    coalesce(is_key, false) AS is_key, is_nullable AS nullable,
    coalesce(refers_to, '') AS refers_to, is_view,
    coalesce(relations.comment, '') AS description
FROM relations
    JOIN duckdb_columns() USING (database_name, table_name, table_oid)
    LEFT JOIN keys USING (table_oid, column_name)
WHERE database_name = current_database()
ORDER BY table_name, column_index
"""

_README = """\
Events and Kinds, version {version}: results

Each CSV file is a table of the book's store, in UTF-8 and sorted from the left. An empty cell is
a null. dictionary.csv describes every column of the store. The tables that it marks as not
downloadable are not here: no file holds the authors' stimuli or any participant's responses.

These results are by the Events and Kinds contributors, under the Creative Commons Attribution 4.0
International License: https://creativecommons.org/licenses/by/4.0/
The licence does not cover the original authors' stimuli and data. The sentences in own_items.csv
and beyond_*_items.csv, and the wording of the claims, are model-written.

For the original studies, their data and their findings, cite:

- Zhao, Ngui, Hartley and Bethard (2021). Do pretrained transformers infer telicity like humans?
- Hu, van Paridon and Lupyan (2024). Failures and successes to learn a core conceptual distinction
  from the statistics of language.
"""


class DictionaryError(SemprobeError):
    pass


def read_meanings() -> dict[str, Any]:
    """`shared` has meanings by column name, and `tables` has each table's own."""
    file = resources.files("semprobe.site") / "dictionary.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def dictionary(book: Book, meanings: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """A row for each column of each table and view. The meanings must fit the store exactly."""
    meanings = read_meanings() if meanings is None else meanings
    columns = book.query(_COLUMNS)
    entries = {f"shared.{name}": text for name, text in meanings["shared"].items()}
    for owner, own in meanings["tables"].items():
        entries |= {f"{owner}.{name}": text for name, text in own.items()}

    names = columns["table"] + "." + columns["column"]
    used = names.where(names.isin(entries), "shared." + columns["column"])
    if missing := list(names[~used.isin(entries)]):
        raise DictionaryError(f"dictionary.toml gives no meaning for {', '.join(missing)}")
    if unused := sorted(entries.keys() - set(used)):
        raise DictionaryError(f"no column of the store uses {', '.join(unused)} in dictionary.toml")
    return columns.assign(
        meaning=used.map(entries), downloadable=columns["table"].isin(DOWNLOADABLE)
    )


def schema(book: Book, group: Literal["both", "telicity", "generics", "beyond"]) -> Markup:
    """A folded box for each table of a study, or of neither, with those to download first."""
    columns = dictionary(book).sort_values("downloadable", ascending=False, kind="stable")
    study = columns["table"].str.extract("^(telicity|generics|beyond)_")[0].fillna("both")
    tables = columns[study == group].groupby("table", sort=False)
    return Markup("\n\n".join(_folded(str(name), rows) for name, rows in tables))


def _folded(name: str, columns: pd.DataFrame) -> str:
    if name in DOWNLOADABLE:
        mark = "downloadable"
    else:
        mark = "our trials, store only" if name in _OUR_TRIALS else "the authors’ data"
    cells = pd.DataFrame(
        {
            "Column": over(code(row["column"]), _type(row)),
            "Meaning": Markup(
                row["meaning"] + (f" Refers to `{row['refers_to']}`." if row["refers_to"] else "")
            ),
        }
        for _, row in columns.iterrows()
    )
    first = columns.iloc[0]
    # The id is on a box of its own, since Quarto takes a callout's id for a cross-reference.
    return (
        f":::: {{#table-{name.replace('_', '-')}}}\n"
        f'::: {{.callout-note collapse="true" icon="false" title="`{name}` ({mark})"}}\n'
        f"{'A view. ' if first['is_view'] else ''}{escape(first['description'])}\n\n"
        f"{table(cells).source}\n:::\n::::"
    )


def _type(column: pd.Series) -> str:
    if column["is_key"]:
        return f"{column['type']}, key"
    # DuckDB calls every column of a view nullable.
    return f"{column['type']}{' or null' if column['nullable'] and not column['is_view'] else ''}"


def write_downloads(book: Book, folder: Path) -> None:
    """Write the results, scores and new items. The same data give the same bytes."""
    columns = dictionary(book)
    results = {
        f"{name}.csv": _csv(book, f"SELECT * FROM {name} ORDER BY ALL") for name in DOWNLOADABLE
    }
    results["dictionary.csv"] = columns.to_csv(index=False, lineterminator="\n").encode()
    results["README.txt"] = _README.format(version=version("semprobe")).encode()
    scores = {path.name: path.read_bytes() for path in book.project.scores.glob("*.json")}

    folder.mkdir(parents=True, exist_ok=True)
    _write_zip(folder / "results.zip", results)
    _write_zip(folder / "scores.zip", scores)
    reproduction = _csv(book, "SELECT * FROM reproduction ORDER BY position")
    (folder / "reproduction.csv").write_bytes(reproduction)
    for items in book.project.new.glob("*.csv"):
        shutil.copyfile(items, folder / f"new-{items.name}")


def _csv(book: Book, sql: str) -> bytes:
    """Written by DuckDB, so that it reads every value back as it was."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        book.query(f"COPY ({sql}) TO $path (FORMAT csv, HEADER)", path=str(path))
        return path.read_bytes()


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))  # a zip's earliest
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
