"""The text of a user's file, in whichever encoding it was saved."""

import re
import warnings
from pathlib import Path

import chardet

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers.limits import check_size

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WINDOWS = (
    *(f"cp{page}" for page in range(1250, 1259)),
    "cp874",
    "cp932",
    "gb18030",
    "cp949",
    "cp950",
)
# Western text that chardet took for another alphabet scored at least this share of the winner.
_CLOSE_CALL = 0.7
_NO_LANGUAGE = 0.03  # no right guess at another alphabet scored so low
_WAY_OUT = "name its encoding with --encoding, or save it as UTF-8 (in Excel, 'CSV UTF-8' or .xlsx)"
_ACCENTED = re.compile(r"[a-zA-Z]{0,12}[^\x00-\x7f]\S{0,12}")


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a text file, with every line ending as a line feed.

    `encoding` is for a file that is not Unicode. A command's other files may well be.
    """
    _check_name(encoding)
    check_size(path)
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        raise SemprobeError(
            f"{path} is a zip file; unpack it, and give the file that is inside. "
            "If it is a workbook, end its name in .xlsx"
        )
    ranking = chardet.detect_all(
        data,
        include_encodings=_UNICODE + _WINDOWS,
        max_bytes=len(data) + 1,
        ignore_threshold=True,
        compat_names=False,
        no_match_encoding=None,
    )
    found = ranking[0]["encoding"]  # None if a few control characters make it look binary
    text = _decode(path, data, found if found in _UNICODE else encoding or found or "utf-8")
    if found in _WINDOWS and encoding is None:
        _check_guess(path, data, text, ranking)
    return re.sub(r"\r\n?", "\n", text)


def _check_name(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, ValueError) as error:
        raise SemprobeError(
            f"--encoding {encoding!r} is not known; give a name such as cp1251 or mac-roman"
        ) from error


def _decode(path: Path, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)]
        line = before.count(b"\n") + 1
        raise SemprobeError(
            f"{path} is damaged, or is not {encoding} text, at line {line}; {_WAY_OUT}"
        ) from error


def _check_guess(path: Path, data: bytes, text: str, ranking: list[chardet.DetectionDict]) -> None:
    """Show a word as it was read, or refuse if chardet has no clear winner over Windows-1252."""
    best, words = ranking[0], _ACCENTED.finditer(text)
    close = [each for each in ranking if each["confidence"] >= _CLOSE_CALL * best["confidence"]]
    if best["confidence"] < _NO_LANGUAGE or any(each["encoding"] == "cp1252" for each in close):
        western_words = _ACCENTED.finditer(data.decode("cp1252", errors="replace"))
        for word, western in zip(words, western_words, strict=False):
            if word[0] != western[0]:
                raise SemprobeError(
                    f"{path} may hold {western[0]!r} (cp1252), {word[0]!r} ({best['encoding']}) "
                    f"or neither; {_WAY_OUT}"
                )
    if shown := _ACCENTED.search(text):
        name = re.sub("^cp", "Windows-", str(best["encoding"]))
        note = f"{path} is read as {name}, as in {shown[0]!r}; if that is wrong, {_WAY_OUT}"
        warnings.warn(note, SemprobeWarning, stacklevel=4)
