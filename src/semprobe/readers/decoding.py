"""The text of a user's file, in whichever encoding it was saved."""

import re
import warnings
from pathlib import Path

import chardet

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers.limits import check_size

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WINDOWS = ("cp874", "cp932", "gb18030", "cp949", "cp950", *(f"cp{n}" for n in range(1250, 1259)))
_WAY_OUT = "name its encoding with --encoding, or save it as UTF-8 (in Excel, 'CSV UTF-8' or .xlsx)"
_ACCENTED = re.compile(r"[a-zA-Z]{0,12}[^\x00-\x7f]\S{0,12}")


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a text file, with every line ending as a line feed.

    `encoding` is for a file that is not Unicode. A command's other files may well be.
    """
    check_size(path)
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        raise SemprobeError(
            f"{path} is a zip file; unpack it, and give the file that is inside. "
            "If it is a workbook, end its name in .xlsx"
        )
    found = chardet.detect(
        data, include_encodings=_UNICODE + _WINDOWS, max_bytes=len(data) + 1, compat_names=False
    )["encoding"]
    used = found if found in _UNICODE else encoding or found or "utf-8"
    try:
        "".encode(encoding or used)  # a wrong name is an error, even where it is not needed
        text = data.decode(used)
    except LookupError as error:
        raise SemprobeError(
            f"--encoding {encoding!r} is not known; give a name such as cp1251 or mac-roman"
        ) from error
    except UnicodeError as error:
        raise SemprobeError(f"{path} is damaged, or is not {used} text; {_WAY_OUT}") from error
    # A few words may be too few to tell one code page from another.
    if used in _WINDOWS and not encoding and (word := _ACCENTED.search(text)):
        name = used.replace("cp", "Windows-")
        note = f"{path} is read as {name}, as in {word[0]!r}; if that is wrong, {_WAY_OUT}"
        warnings.warn(note, SemprobeWarning, stacklevel=3)
    return re.sub(r"\r\n?", "\n", text)
