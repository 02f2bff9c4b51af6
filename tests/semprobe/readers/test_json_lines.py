import json

import pytest

from semprobe.errors import SemprobeError
from semprobe.readers.json_lines import read_json_lines

GOOD = '{"sentence": "Ana ran."}'


@pytest.fixture
def read(tmp_path):
    def rows(text, encoding="utf-8"):
        (tmp_path / "a.jsonl").write_bytes(text.encode(encoding))
        return read_json_lines(tmp_path / "a.jsonl", "sentence").to_dict("records")

    return rows


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ('"007"', "007"),
        ('"NA"', "NA"),
        ('"2021-03-04"', "2021-03-04"),
        ('"caf\\u00e9"', "café"),
        ('"a\u2028b"', "a\u2028b"),
        ("1.10", "1.10"),
        ("1e-7", "1e-7"),
        ("0", "0"),
        ("12345678901234567890", "12345678901234567890"),
        ("false", "false"),
        ("null", ""),
        ('[1, 2.5, {"é": null}]', '[1, 2.5, {"é": null}]'),
    ],
)
def test_a_cell_stays_as_typed(read, typed, cell):
    assert read(f'{{"sentence": "Ana ran.", "x": {typed}}}') == [
        {"sentence": "Ana ran.", "x": cell}
    ]


def test_files_with_different_keys_can_be_joined(read):
    assert read('{"sentence": "a", "n": 1}\n{"m": true, "sentence": "b"}\n') == [
        {"sentence": "a", "n": "1", "m": ""},
        {"sentence": "b", "n": "", "m": "true"},
    ]


def test_a_file_from_windows_with_empty_lines_is_the_same(read):
    assert read(f"{GOOD}\r\n\r\n \r\n{GOOD}\r\n", "utf-8-sig") == [json.loads(GOOD)] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"sentence": "Bo sat."', "not JSON at character 23"),
        ("{", "one whole object"),
        (f"[{GOOD}]", "one whole object"),
        ('{"text": "Bo sat."}', "no text under 'sentence'"),
        ('{"sentence": ["Bo", "sat"]}', "no text under 'sentence'"),
        ('{"sentence": "a", "sentence": "b"}', "two 'sentence' keys"),
        ('{"sentence": "\\ud83d"}', "half of a character"),
        pytest.param("[" * 200_000, "too deeply nested", id="deep"),
    ],
)
def test_a_bad_line_is_named_as_an_editor_numbers_it(read, line, cause):
    with pytest.raises(SemprobeError, match=f"a.jsonl, line 3: .*{cause}"):
        read(f"{GOOD}\n\n{line}\n{GOOD}\n")


def test_the_limits_are_those_of_a_table(read):
    with pytest.raises(SemprobeError, match="limit of 200,000 rows"):
        read("{}\n" * 200_001)
    with pytest.raises(SemprobeError, match="limit of 50,000,000 cells"):
        read("".join(f'{{"sentence": "a", "{key}": 1}}\n' for key in range(7100)))
