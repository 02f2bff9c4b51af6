"""What a survey's folder remembers from one `semprobe survey` to the next.

The record is published with the folder, so it holds no secret.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from semprobe.errors import SemprobeError

RECORD = ".semprobe-survey.json"
_FORMAT = 2


@dataclass(frozen=True)
class Record:
    format: int = _FORMAT
    files: dict[str, str] = field(default_factory=dict)  # the checksum of each that was written
    keys: list[str] = field(default_factory=list)  # the checksums of those that open ?runs
    editions: list[str] = field(default_factory=list)  # those whose runs ?runs shows
    upgraded: str = ""  # the edition that the folder held when its record had format 1

    def as_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()


def read_record(folder: Path) -> Record:
    """Read the folder's record, or return an empty one if it has none."""
    path = folder / RECORD
    if not path.exists():
        return Record()
    try:
        stored = json.loads(path.read_bytes())
        # Format 1 is only the checksums of the files.
        record = Record(**stored) if "format" in stored else Record(format=1, files=stored)
    except (OSError, ValueError, TypeError):
        record = None
    if record is None or not _is_sound(record):
        raise SemprobeError(
            f"{path} is not as semprobe wrote it, or is from a later version; "
            "mend it, or choose another --out"
        )
    return record


def _is_sound(record: Record) -> bool:
    lists = (record.keys, record.editions)
    return (
        record.format in (1, _FORMAT)
        and isinstance(record.files, dict)
        and all(isinstance(each, list) for each in lists)
        and all(isinstance(text, str) for each in lists for text in each)
    )


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
