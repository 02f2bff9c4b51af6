import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semprobe.errors import SemprobeError, UnreachableError
from semprobe.readers import upstream
from semprobe.readers.upstream import ATTEMPTS, Source, fingerprint, obtain

CONTENT = b"participant,answer\n1,for\n"
SOURCE = Source("lab/study", "c0ffee", {"data/a.csv": hashlib.sha256(CONTENT).hexdigest()})


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.first.pop(0) if self.server.first else self.server.status)
        self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.requests, server.status, server.body = [], 200, CONTENT
        server.length, server.first, server.waits = len(CONTENT), [], []
        monkeypatch.setattr(upstream._open.retry, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SEMPROBE_SOURCES_URL", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_files_are_downloaded_once_at_the_pinned_commit(server):
    for _ in range(2):
        assert (obtain(SOURCE, None) / "data/a.csv").read_bytes() == CONTENT
    assert server.requests == ["/lab/study/c0ffee/data/a.csv"]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, CONTENT[:9], "cut short"), (200, CONTENT.upper(), "changed"), (404, CONTENT, "404")],
)
def test_a_bad_download_is_named_and_not_kept(server, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(SemprobeError, match=rf"data/a\.csv.*{cause}") as caught:
        obtain(SOURCE, None)
    assert not isinstance(caught.value, UnreachableError)
    assert len(server.requests) == 1
    server.status, server.body = 200, CONTENT
    assert (obtain(SOURCE, None) / "data/a.csv").read_bytes() == CONTENT


def test_a_busy_host_is_asked_again_after_longer_and_longer_waits(server):
    server.first = [429, 500, 503, 429]
    assert (obtain(SOURCE, None) / "data/a.csv").read_bytes() == CONTENT
    assert (len(server.requests), server.waits) == (5, [1, 2, 4, 8])


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_host_that_stays_busy_is_no_answer(server, with_folder, status):
    server.status = status
    for source in (SOURCE, with_folder):
        with pytest.raises(UnreachableError, match=f"lab/study cannot be reached .*{status}"):
            obtain(source, None)
    assert len(server.requests) == 2 * ATTEMPTS


@pytest.mark.parametrize(("status", "cause"), [(404, "404"), (200, "checksum")])
def test_a_bad_answer_after_a_busy_one_is_still_an_error(server, status, cause):
    server.first, server.status, server.body = [503], status, CONTENT.upper()
    with pytest.raises(SemprobeError, match=cause) as caught:
        obtain(SOURCE, None)
    assert (type(caught.value), len(server.requests)) == (SemprobeError, 2)


def test_a_cached_file_is_verified_again(server):
    (obtain(SOURCE, None) / "data/a.csv").write_bytes(CONTENT[:-1])
    with pytest.raises(SemprobeError, match=r"a\.csv is changed or truncated; delete "):
        obtain(SOURCE, None)


def test_no_answer_at_all_is_told_apart(monkeypatch, dead_url):
    monkeypatch.setenv("SEMPROBE_SOURCES_URL", dead_url)
    with pytest.raises(UnreachableError, match="lab/study"):
        obtain(SOURCE, None)


def test_a_folder_is_verified_and_never_topped_up(server, tmp_path):
    with pytest.raises(SemprobeError, match=r"a\.csv is missing"):
        obtain(SOURCE, tmp_path)
    file = tmp_path / "study/data/a.csv"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT[:-3])
    with pytest.raises(SemprobeError, match=r"a\.csv is changed or truncated"):
        obtain(SOURCE, tmp_path)
    file.write_bytes(CONTENT)
    assert obtain(SOURCE, tmp_path) == tmp_path / "study"
    assert server.requests == []


RAW = {"raw/AFAKEID1.csv": b"one", "raw/AFAKEID2.csv": b"two", "data/a.csv": CONTENT}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def serve_archive(server, files, *, keep=None):
    """As GitHub packs a commit: below one top folder."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"study-c0ffee/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    server.body = packed.getvalue()[:keep]
    server.length = len(server.body)


@pytest.fixture
def with_folder(tmp_path):
    write(tmp_path / "renamed", {"P1.csv": b"one", "P2.csv": b"two", "._P1.csv": b"junk"})
    return Source("lab/study", "c0ffee", SOURCE.files, {"raw": fingerprint(tmp_path / "renamed")})


def test_files_whose_names_are_ids_come_in_the_commits_archive(server, with_folder):
    serve_archive(server, RAW | {"notebook.ipynb": b"{}"})
    assert obtain(with_folder, None) == (folder := obtain(with_folder, None))
    assert {str(p.relative_to(folder)) for p in folder.rglob("*") if p.is_file()} == set(RAW)
    assert server.requests == ["/lab/study/tar.gz/c0ffee"]


@pytest.mark.parametrize(
    ("change", "keep", "cause"),
    [
        ({"raw/AFAKEID2.csv": b"tw"}, None, "changed or truncated"),
        ({"raw/AFAKEID3.csv": b"three"}, None, "added"),
        ({}, 90, "not a whole archive"),
    ],
)
def test_a_bad_archive_is_not_kept_and_no_id_is_shown(server, with_folder, change, keep, cause):
    serve_archive(server, RAW | change, keep=keep)
    with pytest.raises(SemprobeError, match=cause) as caught:
        obtain(with_folder, None)
    assert "AFAKEID" not in str(caught.value)
    assert (type(caught.value), len(server.requests)) == (SemprobeError, 1)
    serve_archive(server, RAW)
    assert (obtain(with_folder, None) / "data/a.csv").read_bytes() == CONTENT
