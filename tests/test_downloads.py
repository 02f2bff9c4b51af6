import io
import shutil
import zipfile

import duckdb
import pandas as pd
import pytest

from semprobe.site import data
from semprobe.site.book import Book

TRIAL_TABLES = {
    *("telicity_templates", "telicity_verbs", "telicity_items", "telicity_participants"),
    *("telicity_responses", "telicity_item_scores", "telicity_novel_scores"),
    *("generics_stimuli", "generics_norms", "generics_participants", "generics_ratings"),
    *("generics_cosines", "generics_answers"),
}


@pytest.fixture(scope="module")
def downloads(recorded_book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "downloads"
    data.write_downloads(recorded_book, folder)
    return folder


@pytest.fixture
def changed_book(recorded_book, tmp_path):
    def change(sql):
        (tmp_path / "data").mkdir()
        store = shutil.copy(recorded_book.project.store, tmp_path / "data")
        with duckdb.connect(store) as database:
            database.execute(sql)
        return Book(tmp_path)

    return change


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tables_of(book):
    return set(book.query("SHOW TABLES")["name"])


def read_back(book, name, path):
    described = book.query(f"DESCRIBE {name}")
    types = dict(zip(described["column_name"], described["column_type"], strict=True))
    options = f"header = true, allow_quoted_nulls = false, types = {types}"
    return book.query(f"FROM read_csv($path, {options})", path=str(path))


def test_every_table_but_the_trial_tables_is_exported(recorded_book, downloads):
    assert tables_of(recorded_book) > TRIAL_TABLES
    expected = {f"{name}.csv" for name in tables_of(recorded_book) - TRIAL_TABLES}
    assert set(unzipped(downloads / "results.zip")) == {*expected, "dictionary.csv", "README.txt"}


def test_no_exported_table_needs_the_sources(recorded_book):
    assert not recorded_book.build.sources_reached
    empty = {name for name in data.DOWNLOADABLE if recorded_book.query(f"FROM {name}").empty}
    assert empty <= {"build_scores"}  # which needs a model to have been asked


def test_neither_a_trial_nor_a_new_view_of_one_gets_out(changed_book, tmp_path):
    book = changed_book(
        """
        INSERT INTO generics_stimuli VALUES (1, 'wugs', 'glow', 'Wugs glow.', 'Wugs glow too.');
        CREATE VIEW generics_results AS SELECT generic AS label FROM generics_stimuli;
        """
    )
    data.write_downloads(book, tmp_path / "downloads")
    files = unzipped(tmp_path / "downloads/results.zip")
    assert "generics_results.csv" not in files
    assert not [name for name, content in files.items() if b"Wugs glow" in content]


def test_each_csv_file_equals_its_table_and_is_sorted(recorded_book, downloads, tmp_path):
    shutil.unpack_archive(downloads / "results.zip", tmp_path)
    for name in data.DOWNLOADABLE:
        pd.testing.assert_frame_equal(
            read_back(recorded_book, name, tmp_path / f"{name}.csv"),
            recorded_book.query(f"FROM {name} ORDER BY ALL"),
            check_exact=True,
            obj=name,
        )


def test_the_reproduction_file_is_in_the_order_of_the_report(recorded_book, downloads):
    pd.testing.assert_frame_equal(
        read_back(recorded_book, "reproduction", downloads / "reproduction.csv"),
        recorded_book.query("FROM reproduction ORDER BY position"),
        check_exact=True,
    )


def test_the_scores_are_the_recorded_files(recorded_book, downloads):
    recorded = {path.name: path.read_bytes() for path in recorded_book.project.scores.iterdir()}
    assert recorded
    assert unzipped(downloads / "scores.zip") == recorded


def test_the_same_data_give_the_same_bytes_at_any_time(recorded_book, downloads, tmp_path):
    data.write_downloads(recorded_book, tmp_path)
    for path in downloads.iterdir():
        assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    for path in downloads.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_the_dictionary_has_every_column_with_its_type_and_keys(recorded_book, downloads):
    rows = pd.read_csv(io.BytesIO(unzipped(downloads / "results.zip")["dictionary.csv"]))
    assert rows.groupby("table")["column"].agg(list).to_dict() == {
        name: list(recorded_book.query(f"FROM {name} LIMIT 0")) for name in tables_of(recorded_book)
    }
    assert rows["meaning"].notna().all()
    assert set(rows.loc[~rows["downloadable"], "table"]) == TRIAL_TABLES
    gaps = rows[rows["table"] == "generics_gaps"].set_index("column")
    assert list(gaps.index[gaps["is_key"]]) == ["subject", "measure", "question"]
    assert (gaps.at["subject", "refers_to"], gaps.at["gap", "type"]) == ("subjects", "double")


def test_the_page_shows_each_table_once(recorded_book):
    groups = "both", "telicity", "generics", "beyond"
    page = "".join(data.schema(recorded_book, group).source for group in groups)
    assert all(page.count(f'title="`{name}`') == 1 for name in tables_of(recorded_book))
    assert "`telicity_responses` (the authors’ data)" in page
    assert "`telicity_effects` (downloadable)" in page


def test_a_column_with_no_meaning_is_an_error(changed_book):
    book = changed_book("ALTER TABLE generics_facts ADD COLUMN remark TEXT")
    with pytest.raises(data.DictionaryError, match=r"no meaning for generics_facts\.remark$"):
        data.dictionary(book)


@pytest.mark.parametrize("owner", ["shared", "subjects", "no_such_table"])
def test_a_meaning_with_no_column_is_an_error(recorded_book, owner):
    meanings = data.read_meanings()
    entries = meanings["shared"] if owner == "shared" else meanings["tables"].setdefault(owner, {})
    entries["remark"] = "A remark."
    with pytest.raises(data.DictionaryError, match=rf"uses {owner}\.remark in"):
        data.dictionary(recorded_book, meanings)
