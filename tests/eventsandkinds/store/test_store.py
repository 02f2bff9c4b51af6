import re

import pandas as pd
import pytest
from building import query

from eventsandkinds.project import study_folders
from eventsandkinds.store import database
from eventsandkinds.store.database import open_store
from eventsandkinds.store.results import (
    RecordedResults,
    as_recorded,
    drifted,
    read_results,
    write_results,
)
from eventsandkinds.study import find_studies
from semprobe.errors import SemprobeError

FACTS = {"telicity_facts": pd.DataFrame({"name": ["it's"], "value": [1.0]})}
PARTICIPANT = {"participant": "p", "test": "novel", "filler_accuracy": 1.0, "included": True}
RESPONSE = {"participant": "nobody", "item": "none", "chose_for": True}
TABLE = pd.DataFrame({"key": ["b", "NA"], "p": [1 / 3, 1e-200], "note": ["x", None]})


def write_store(path, tables):
    folders = study_folders()
    database.write_store(path, [folders[name] / "schema.sql" for name in find_studies()], tables)


@pytest.fixture
def store(tmp_path):
    write_store(tmp_path / "store.duckdb", FACTS)
    return tmp_path / "store.duckdb"


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("telicity_participants", [PARTICIPANT, PARTICIPANT], "(?i:duplicate key)"),
        ("telicity_participants", [PARTICIPANT | {"filler_accuracy": 90.0}], "CHECK"),
        ("telicity_responses", [RESPONSE], "foreign key"),
    ],
)
def test_rows_that_fail_a_check_leave_the_last_store_whole(store, name, rows, cause):
    with pytest.raises(SemprobeError, match=f"{name} fail a check: .*{cause}"):
        write_store(store, {name: pd.DataFrame(rows)})
    kept = query(store, "SELECT value FROM telicity_facts WHERE name = $name", {"name": "it's"})
    assert list(kept["value"]) == [1.0]
    assert list(store.parent.iterdir()) == [store]


def test_a_table_that_no_schema_has_is_an_error(tmp_path):
    with pytest.raises(SemprobeError, match=r"no schema\.sql has the table telicity_facts"):
        database.write_store(tmp_path / "store.duckdb", [], FACTS)


def test_a_fault_in_a_schema_names_its_file(tmp_path):
    (tmp_path / "schema.sql").write_text("CREATE TABLE subjects (again TEXT);")
    with pytest.raises(SemprobeError, match=re.escape(f"{tmp_path / 'schema.sql'}: ") + ".*exists"):
        database.write_store(tmp_path / "store.duckdb", [tmp_path / "schema.sql"], {})


def test_every_table_has_a_key_a_comment_and_a_line_in_the_manual(store, checkout):
    manual = (checkout.root / "docs/store.md").read_text()
    tables = query(store, "SELECT table_name, comment, has_primary_key FROM duckdb_tables()")
    assert tables["comment"].notna().all()
    assert list(tables.loc[~tables["has_primary_key"], "table_name"]) == ["build"]
    assert [name for name in tables["table_name"] if f"`{name}`" not in manual] == []


def test_a_reader_neither_blocks_a_build_nor_hides_its_store(tmp_path):
    path = tmp_path / "Ana's book" / "store.duckdb"
    write_store(path, FACTS)
    with open_store(path) as earlier:
        write_store(path, {})
        assert len(earlier.sql("FROM telicity_facts")) == 1
        assert query(path, "FROM telicity_facts").empty


def test_a_store_of_another_format_is_refused(store):
    write_store(store, {"store_format": pd.DataFrame({"version": [99]})})
    with pytest.raises(SemprobeError, match="in a format that this semprobe does not know"):
        query(store, "SELECT 1")


def test_recorded_results_read_back_as_a_build_shows_them(tmp_path):
    write_results(tmp_path, RecordedResults({"t": TABLE}, {"numpy": "2"}))
    assert (tmp_path / "t.csv").read_text() == "key,p,note\nNA,1e-200,\nb,0.333333,x\n"
    expected = pd.DataFrame({"key": ["NA", "b"], "p": [1e-200, 0.333333], "note": [None, "x"]})
    for found in (read_results(tmp_path).tables["t"], as_recorded(TABLE)):
        pd.testing.assert_frame_equal(found, expected, rtol=1e-12, atol=0)
    (tmp_path / "t.csv").write_text("key,p,note\nNA,1e-200,\n")
    with pytest.raises(SemprobeError, match=r"t\.csv: it should have 2 rows"):
        read_results(tmp_path)


def test_drift_is_a_change_beyond_rounding():
    computed = {
        "rounding": TABLE.assign(p=TABLE["p"] + 1e-6),
        "number": TABLE.assign(p=TABLE["p"] + 0.01),
        "text": TABLE.assign(note="y"),
        "rows": TABLE.head(1),
    }
    recorded = dict.fromkeys(computed, TABLE)
    assert drifted(computed | {"new": TABLE}, recorded) == ["number", "text", "rows", "new"]


def test_rows_of_a_subject_that_is_ignored_are_no_drift():
    rows = pd.DataFrame({"subject": ["added", "old"], "r": [None, 0.5], "warning": ["flat", None]})
    computed, recorded = {"t": as_recorded(rows)}, {"t": as_recorded(rows.tail(1))}
    assert drifted(computed, recorded) == ["t"]
    assert drifted(computed, recorded, ignoring={"added"}) == []
    assert drifted({"t": as_recorded(rows.assign(r=0.9))}, recorded, ignoring={"added"}) == ["t"]
