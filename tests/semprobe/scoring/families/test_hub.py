"""Revisions on the model hub, and its faults, from a mock on loopback.

The hub's library reads its address once, so the models are loaded in a process of their own.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
import transformers

from semprobe.scoring.models import resolve
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze

CLOZE = Cloze.parse("Ana ran ___ an hour.", "for")
COMMIT = "c0ffee00" * 5
EARLIER = "0ddba110" * 5
REVISIONS = dict.fromkeys([EARLIER, EARLIER[:7], "v1@old", "refs/pr/1"], EARLIER)
REVISIONS |= dict.fromkeys([COMMIT, "main"], COMMIT)
# Answers each model's name with its score and revision, or with its error.
ASKER = f"""
import json, sys, time
from huggingface_hub import get_session
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.models import resolve
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze

def by_https(request):
    request.url = request.url.copy_with(scheme="https")

time.sleep = lambda _: None  # between retries
for name, proxied, cached in map(json.loads, sys.stdin):
    get_session().event_hooks["request"] = [by_https] if proxied else []
    try:
        model = resolve(name)
        (score,) = Scorer(model, cache=ScoreCache() if cached else None).score([{CLOZE!r}], FILLED)
        outcome = score, model.revision
    except Exception as error:
        outcome = f"{{type(error).__name__}}: {{error}}", None
    print(json.dumps(outcome), flush=True)
"""
SILENCE = 0  # as a status: the connection is closed
CUT = 1  # as a status: the connection is closed halfway through a file
LASTING = 999


class Hub(BaseHTTPRequestHandler):
    """Serves its `files` as any model. Like a mirror's, its 404s cannot be cached.

    It is also the proxy for https, which never gets through.
    """

    def do_HEAD(self):
        hub, headers, body = self.server, {}, b""
        file = self.path.rpartition("/")[2] if "/resolve/" in self.path else "the API"
        is_list = self.path.partition("?")[0].endswith((f"/tree/{COMMIT}", f"/tree/{EARLIER}"))
        file = "from Xet" if "/reconstructions/" in self.path else file
        request = f"{self.command} {'the list' if is_list else file}"
        commit = (
            REVISIONS.get(unquote(self.path.split("/")[-2])) if "/resolve/" in self.path else ""
        )
        files = hub.earlier_files if commit == EARLIER else hub.files
        if fnmatch(request, hub.failing) and len(hub.failed) < hub.times:
            hub.failed.append(request)
            if (status := hub.status) == SILENCE:
                return
            if status == CUT:
                status, body = 200, files[file][:100]
                headers = {"Content-Length": len(files[file])}
        elif commit is None:
            status, headers = 404, {"X-Error-Code": "RevisionNotFound"}
        elif self.path == "/xet":
            status, headers = 200, {"X-Xet-Cas-Url": hub.url, "X-Xet-Access-Token": "mock"}
            headers["X-Xet-Token-Expiration"] = 2**32
        elif is_list:
            listed = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in hub.files]
            status, body = 200, json.dumps(listed).encode()
        elif file in files:
            status, body = 200, files[file]
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest()}
            if hub.by_xet and file.endswith(".safetensors"):
                headers |= {"X-Xet-Hash": "c" * 64, "X-Xet-Refresh-Route": f"{hub.url}/xet"}
        else:
            status, headers = 404, {"X-Error-Code": "EntryNotFound"}
        self.send_response(status)
        for header in ({"Content-Length": len(body)} | headers).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_GET = do_CONNECT = do_HEAD

    def log_message(self, *_):
        pass


def files_of(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        environment = {
            name: value
            for name, value in os.environ.items()
            if not re.match("HF_|.*_proxy", name, re.IGNORECASE)
        } | {
            "https_proxy": server.url,
            "SEMPROBE_CACHE": str(tmp_path_factory.mktemp("cache")),
            "HF_ENDPOINT": server.url,
            "HF_XET_CLIENT_RETRY_MAX_ATTEMPTS": "1",
            "HF_XET_CLIENT_RETRY_BASE_DELAY": "1ms",
            "HF_HOME": str(tmp_path_factory.mktemp("hub")),
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", ASKER], env=environment, **pipes) as asker:
            server.asker = asker
            yield server
        server.shutdown()


@pytest.fixture
def ask(server, small_model, tmp_path):
    """For a model that is new to each test. The first `times` requests that match get `status`."""
    server.files, server.by_xet = files_of(small_model), False

    def ask(failing="", status=None, times=LASTING, *, at="", cached=False):
        server.failing, server.status, server.times, server.failed = failing, status, times, []
        question = f"lab/{tmp_path.name}{at}", failing.startswith("CONNECT"), cached
        print(json.dumps(question), file=server.asker.stdin, flush=True)
        outcome, server.scored = json.loads(server.asker.stdout.readline())
        return outcome

    return ask


def score_of(folder):
    return pytest.approx(Scorer(resolve(folder), cache=None).score([CLOZE], FILLED)[0], abs=1e-4)


@pytest.fixture(scope="module")
def right_score(small_model):
    return score_of(small_model)


@pytest.fixture(scope="module")
def earlier_score(server, make_small_model, right_score):
    folder = make_small_model(seed=1)
    server.earlier_files = files_of(folder)
    assert score_of(folder).expected != right_score
    return score_of(folder)


@pytest.mark.parametrize("revision", [EARLIER, EARLIER.upper(), EARLIER[:7], "v1@old", "refs/pr/1"])
def test_a_revision_is_scored_as_its_commit(server, ask, right_score, earlier_score, revision):
    assert (ask(cached=True), server.scored) == (right_score, COMMIT)
    assert (ask(at=f"@{revision}", cached=True), server.scored) == (earlier_score, EARLIER)


def test_a_full_commit_that_was_scored_needs_no_hub(server, ask, earlier_score):
    assert ask(at="@v1@old", cached=True) == earlier_score
    assert ask("*", SILENCE, at=f"@{EARLIER}", cached=True) == earlier_score
    assert server.failed == []


@pytest.mark.parametrize("revision", ["v2", "f" * 40])
def test_a_wrong_revision_is_not_called_a_wrong_name(ask, revision):
    assert re.match(f"ModelRefused.*no commit, tag or branch '{revision}'", ask(at=f"@{revision}"))
    assert f"at the revision '{revision}'" in ask("HEAD config.json", 404, at=f"@{revision}")


FAULTS = [
    ("HEAD config.json", 429),
    ("GET config.json", 500),
    ("GET the list", 429),
    ("GET the list", 503),
    ("HEAD token*", 429),
    ("HEAD tokenizer.json", 503),
    ("HEAD tokenizer_config.json", 503),
    ("GET tokenizer.json", 429),
    ("HEAD model.safetensors", 429),
    ("HEAD model.safetensors", 503),
    ("GET model.safetensors", 502),
]


@pytest.mark.parametrize(("failing", "status"), FAULTS)
def test_a_busy_hub_is_asked_again(server, ask, right_score, failing, status):
    assert ask(failing, status, times=3) == right_score
    assert len(server.failed) == 3


@pytest.mark.parametrize(("failing", "status"), FAULTS)
def test_a_hub_that_stays_busy_is_no_answer(server, ask, right_score, failing, status):
    assert re.match(
        rf"UnreachableError: .*busy or down \(HTTP {status}\)", str(ask(failing, status))
    )
    assert 3 < len(server.failed) < 10  # one round of retries, however many files are lacking
    assert ask() == right_score


@pytest.mark.parametrize(
    "failing", ["HEAD *", "GET *", "GET the list", "HEAD token*", "HEAD model.safetensors"]
)
def test_a_silent_hub_is_no_answer(ask, failing):
    assert re.match("UnreachableError: .*cannot be reached", str(ask(failing, SILENCE)))


def test_a_download_that_is_cut_short_is_no_answer(ask, right_score):
    assert re.match("UnreachableError: .*cannot be reached", ask("GET model.safetensors", CUT))
    assert ask("GET model.safetensors", CUT, times=2) == right_score


@pytest.mark.parametrize("status", [SILENCE, 429, 502])
def test_weights_that_do_not_come_by_xet_are_no_answer(server, ask, status):
    server.by_xet = True
    assert re.fullmatch("UnreachableError: .*broke off.*", ask("GET from Xet", status))
    assert server.failed


@pytest.mark.parametrize(("status", "tries"), [(502, 5), (407, 1)])
def test_a_proxy_that_fails_is_named(server, ask, status, tries):
    assert re.match(rf"UnreachableError: .*through the proxy \({status} ", ask("CONNECT *", status))
    assert len(server.failed) == tries


def test_weights_in_several_files_are_no_different(server, ask, right_score, small_model, tmp_path):
    network = transformers.BertForMaskedLM.from_pretrained(small_model)
    network.save_pretrained(tmp_path, max_shard_size="20KB")
    del server.files["model.safetensors"]
    server.files |= files_of(tmp_path)
    assert "UnreachableError" in ask("HEAD model-00002*", 503)
    assert "UnreachableError" in ask("*", SILENCE)
    assert ask() == right_score


@pytest.mark.parametrize(("failing", "status"), [("*", 429), ("*", SILENCE), ("CONNECT *", 502)])
def test_a_model_that_is_downloaded_needs_no_answer(server, ask, right_score, failing, status):
    assert ask() == right_score
    assert ask(failing, status) == right_score
    assert server.failed


def test_only_the_weights_that_are_used_are_downloaded(server, ask, right_score):
    server.files |= dict.fromkeys(["pytorch_model.bin", "tf_model.h5"], b"other weights")
    assert ask("* *_model.*", 404) == right_score
    assert server.failed == []


def test_a_model_with_no_weights_is_told_from_a_hub_with_no_answer(server, ask):
    del server.files["model.safetensors"]
    assert re.match("SemprobeError: cannot load .*no model.safetensors", ask())


@pytest.mark.parametrize(
    ("failing", "status", "error"),
    [
        ("HEAD config.json", 404, "ModelRefusedError: .*check the spelling"),
        ("HEAD config.json", 401, "ModelRefusedError: .*HF_TOKEN"),
        ("HEAD model.safetensors", 401, "ModelRefusedError: .*HF_TOKEN"),
        ("HEAD tokenizer_config.json", 404, "ModelRefusedError: .*did not supply"),
    ],
)
def test_a_refusal_is_an_answer_and_is_not_retried(server, ask, failing, status, error):
    assert re.match(error, str(ask(failing, status)))
    assert server.failed == [failing]
