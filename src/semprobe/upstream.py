"""The authors' files: found in a folder or downloaded, and checked either way."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from semprobe.errors import SemprobeError, UnreachableError
from semprobe.files import cache_folder, replacing

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Source:
    repository: str  # owner/name on GitHub
    commit: str
    files: Mapping[str, str]  # SHA-256 by path in the repository

    @property
    def name(self) -> str:
        return self.repository.split("/")[1]


def obtain(source: Source, sources_folder: Path | None) -> Path:
    """The folder that holds the source's files, each of them verified.

    With no `sources_folder`, files that are not yet in the cache are downloaded.
    """
    if sources_folder is not None:
        folder = sources_folder / source.name
        remedy = f"check out {source.repository} at commit {source.commit} there"
    else:
        folder = cache_folder() / "sources" / source.commit / source.name
        remedy = "delete it, and it will be downloaded again"
    for file, checksum in source.files.items():
        path = folder / file
        if sources_folder is None and not path.exists():
            _download(source, file, path)
        if not path.is_file():
            raise SemprobeError(f"{path} is missing; {remedy}")
        if _checksum(path.read_bytes()) != checksum:
            raise SemprobeError(f"{path} is changed or truncated; {remedy}")
    return folder


def _download(source: Source, file: str, path: Path) -> None:
    host = os.environ.get("SEMPROBE_SOURCES_URL", _GITHUB).rstrip("/")
    url = f"{host}/{source.repository}/{source.commit}/{file}"
    try:
        response = urlopen(url, timeout=_TIMEOUT_SECONDS)
    except HTTPError as error:
        raise SemprobeError(f"cannot download {url}: {error}") from error
    except OSError as error:
        raise UnreachableError(f"{source.repository} cannot be reached ({error})") from error
    try:
        with response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise SemprobeError(f"the download of {url} was cut short; try again") from error
    if _checksum(content) != source.files[file]:
        raise SemprobeError(f"{url} is changed or truncated: its checksum is not the pinned one")
    with replacing(path) as draft:
        draft.write_bytes(content)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
