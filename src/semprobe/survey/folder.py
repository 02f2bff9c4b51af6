"""Putting a survey's files into a folder that may hold the user's own: all of them, or none."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from semprobe.errors import SemprobeError
from semprobe.files import replacing, writing
from semprobe.survey.record import RECORD, checksum

_FRONT_PAGE = "index.html"


def write_folder(out: Path, files: Mapping[str, bytes], written_before: Mapping[str, str]) -> None:
    """Write `files`, the record among them, or leave `out` as it was.

    A file is replaced only if it has the checksum in `written_before`, and none is deleted.
    """
    if not out.exists():
        with replacing(out) as draft, writing(out):
            _fill(draft, files)
        return
    if not out.is_dir():
        raise SemprobeError(f"--out {out} is not a folder; choose another name")
    with writing(out):
        for name in sorted(files.keys() - {RECORD}):
            _refuse_the_users_own(
                out / name, ours={written_before.get(name), checksum(files[name])}
            )
        # Inside the folder, because a rename is atomic only within one file system.
        with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            _fill(new, files)
            old.mkdir()
            _exchange(out, new, old)


def _fill(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)


def _refuse_the_users_own(path: Path, ours: set[str | None]) -> None:
    is_ours = path.is_file() and checksum(path.read_bytes()) in ours
    if path.is_symlink() or (path.exists() and not is_ours):
        raise SemprobeError(f"{path} is not as semprobe wrote it; move it, or choose another --out")


def _exchange(out: Path, new: Path, old: Path) -> None:
    """Move the files of `new` into `out`, and their namesakes to `old`. A failure is undone.

    A kill cannot be undone. So the front page leaves first and arrives last, which keeps anyone
    from opening half a survey, and the record always fits the files beside it.
    """
    others = sorted({path.name for path in new.iterdir()} - {_FRONT_PAGE, RECORD})
    leaving = [name for name in (_FRONT_PAGE, *others, RECORD) if (out / name).exists()]
    for name in leaving:
        shutil.copymode(out / name, new / name)
    moves = [(out / name, old / name) for name in leaving]
    moves += [(new / name, out / name) for name in (RECORD, *others, _FRONT_PAGE)]
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:  # Ctrl-C too
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise
