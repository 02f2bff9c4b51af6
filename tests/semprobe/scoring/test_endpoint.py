"""Faults of an endpoint, from a mock on loopback.

test_llama_server.py and test_small_book.py have real servers.
"""

import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.scoring.endpoint import _SWITCHES_OFF, Endpoint, EndpointRater
from semprobe.scoring.inputs import Prompt
from semprobe.scoring.rating import summarise
from semprobe.scoring.replies import Reply

KEY = "made-up-key-123"
PROMPTS = [Prompt("first"), Prompt("second")]


def completion(*texts, finish="stop"):
    choices = [{"message": {"content": text}, "finish_reason": finish} for text in texts]
    return 200, {"model": "served-1", "choices": choices}


def refusal(status, message="no", code=None, headers=()):
    return status, {"error": {"message": message, "code": code}}, *headers


class Scripted(BaseHTTPRequestHandler):
    """Follows its script, and after that answers 2 as often as it is asked."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        script = self.server.script
        usual = completion(*"2" * request.get("n", 1))
        status, body, *headers = script.pop(0) if script else self.server.check(request) or usual
        self.send_response(status)
        self.send_header(
            "Content-Type", "text/html" if isinstance(body, str) else "application/json"
        )
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.script, server.check = [], [], lambda request: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def log_path(tmp_path):
    return tmp_path / "m.replies.jsonl"


@pytest.fixture
def rate(server, log_path):
    def run(samples=3, max_tokens=16):
        endpoint = Endpoint(f"http://127.0.0.1:{server.server_port}/v1", "m", max_tokens)
        return summarise(EndpointRater(endpoint, endpoint.log(log_path), samples=samples)(PROMPTS))

    return run


def asked(server):
    return [(r["messages"][0]["content"], r.get("n", 1)) for r in server.requests]


def test_a_rate_limit_is_waited_out(server, rate, waits):
    server.script = [refusal(429), refusal(429), refusal(503)]
    assert list(rate()["mean"]) == [2, 2]
    assert asked(server) == [("first", 3)] * 4 + [("second", 3)]
    assert waits == [0.5, 1, 2]


@pytest.mark.parametrize(
    ("status", "header", "wait"),
    [
        (429, ("Retry-After", "300"), 300),
        (503, ("Retry-After", "121"), 121),
        (429, ("Retry-After-Ms", "1500"), 1.5),
        (429, ("Retry-After", formatdate(1600, usegmt=True)), 600),
        (429, ("Retry-After", formatdate(900, usegmt=True)), 0.5),
        *((429, ("Retry-After", unusable), 0.5) for unusable in ("soon", "-5", "nan")),
    ],
)
def test_the_wait_is_what_the_server_asks(
    server, rate, waits, monkeypatch, capsys, status, header, wait
):
    monkeypatch.setattr(time, "time", lambda: 1000)
    server.script = [refusal(status, headers=[header])]
    assert list(rate()["mean"]) == [2, 2]
    assert waits == [wait]
    assert (f"Waiting {wait} s" in capsys.readouterr().err) == (wait > 100)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (refusal(429, code="insufficient_quota"), "quota is spent"),
        ((429, {"error": {"type": "insufficient_quota"}}), "quota is spent"),
        (refusal(429, headers=[("Retry-After", "7200")]), "a wait of 120 minutes"),
    ],
)
def test_what_waiting_will_not_mend_ends_the_run_at_once(server, rate, waits, answer, cause):
    server.script = [answer]
    with pytest.raises(SemprobeError, match=cause):
        rate()
    assert (len(server.requests), waits) == (1, [])


def test_a_server_that_is_not_there_is_tried_again(dead_url, log_path, waits):
    endpoint = Endpoint(dead_url, "m", 16)
    with pytest.raises(SemprobeError, match="Connection error"):
        EndpointRater(endpoint, endpoint.log(log_path), samples=1)(PROMPTS)
    assert waits == [0.5, 1, 2, 4, 8, 8, 8, 8]


def settings(server):
    others = ("model", "messages", "key", *_SWITCHES_OFF)
    return [{name: r[name] for name in r if name not in others} for r in server.requests]


@pytest.mark.parametrize(("max_tokens", "limit"), [(16, {"max_tokens": 16}), (None, {})])
def test_the_whole_distribution_is_sampled(server, rate, max_tokens, limit):
    rate(max_tokens=max_tokens)
    assert settings(server) == [{"temperature": 1, "top_p": 1, "n": 3, **limit}] * 2


def test_a_reasoning_model_gets_the_limit_by_its_newer_name(server, rate):
    server.script = [refusal(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")]
    assert list(rate()["mean"]) == [2, 2]
    newer = {"temperature": 1, "top_p": 1, "n": 3, "max_completion_tokens": 16}
    assert settings(server)[1:] == [newer] * 2


def test_a_server_that_refuses_top_p_is_asked_without(server, rate):
    server.script = [refusal(400, "`temperature` and `top_p` cannot both be specified")]
    with pytest.warns(SemprobeWarning, match="refuses top_p"):
        rate()
    assert settings(server)[1:] == [{"temperature": 1, "n": 3, "max_tokens": 16}] * 2


OPENAI_TAKES = {"model", "messages", "n", "temperature", "top_p", "max_tokens"}


@pytest.mark.parametrize(
    "refuse",
    [
        lambda names: refusal(400, f"Unrecognized request arguments supplied: {', '.join(names)}"),
        lambda names: refusal(400, f"Unknown parameter: '{names[0]}'."),
        lambda names: (422, {"detail": f"Unexpected fields in the request: {set(names)}"}),
    ],
)
@pytest.mark.parametrize("also_takes", [set(), {"top_k"}])
def test_a_server_is_sent_the_switches_that_it_takes(server, rate, refuse, also_takes):
    takes = OPENAI_TAKES | also_takes
    server.check = lambda request: (names := sorted(request.keys() - takes)) and refuse(names)
    assert list(rate()["mean"]) == [2, 2]
    assert asked(server)[-2:] == [("first", 3), ("second", 3)]
    assert server.requests[-1].keys() == takes | {"key"}


def test_a_server_that_does_not_say_what_it_refuses_is_sent_no_switch(server, rate):
    server.check = lambda request: request.keys() - OPENAI_TAKES and refusal(400)
    assert list(rate()["mean"]) == [2, 2]
    assert asked(server)[-1] == ("second", 3)


def test_top_k_is_turned_off_as_the_server_spells_it(server, rate):
    server.script = [refusal(400, "top_k must be -1 (disable), or at least 1, got 0.")]
    rate()
    assert [request["top_k"] for request in server.requests] == [0, -1, -1]


def test_a_later_refusal_turns_no_truncation_on(server, rate):
    server.script = [completion("1", "1", "1"), refusal(400, "bad min_p"), refusal(400)]
    with pytest.raises(SemprobeError, match="refused the request"):
        rate()
    assert [request["min_p"] for request in server.requests] == [0, 0, 0]


def test_ollama_is_said_once_to_ignore_the_switches(server, rate):
    status, body = completion("1", "1", "1")
    server.script = [(status, body | {"system_fingerprint": "fp_ollama"})] * 2
    with pytest.warns(SemprobeWarning, match="Modelfile") as notes:
        rate()
    assert len(notes) == 1


def test_replies_that_may_be_truncated_are_marked_and_never_added_to(server, rate, log_path):
    rate()
    current = log_path.read_text()
    log_path.write_text(former := current.replace('"format": 2', '"format": 1'))
    server.requests.clear()
    with pytest.warns(SemprobeWarning, match="own top_k and min_p"):
        assert list(rate()["mean"]) == [2, 2]
    with pytest.raises(SemprobeError, match=r'no reply can be added.*put "format": 2'):
        rate(samples=4)
    assert (server.requests, log_path.read_text()) == ([], former)
    log_path.write_text(current)
    rate(samples=4)
    assert asked(server) == [("first", 1), ("second", 1)]


@pytest.mark.filterwarnings("error")
def test_former_replies_of_openai_are_as_good_as_new_ones(log_path):
    """Only the file is used: nothing is sent."""
    endpoint = Endpoint("https://api.openai.com/v1", "m", 16)
    endpoint.log(log_path).add(PROMPTS[0], [Reply("3", "stop", "m")])
    log_path.write_text(log_path.read_text().replace('"format": 2', '"format": 1'))
    log = endpoint.log(log_path)
    log.check_extendable()
    assert list(log.shares(PROMPTS[:1], 1)[3]) == [1]


@pytest.mark.parametrize(
    "answer",
    [
        refusal(400, code="invalid_prompt"),
        (200, {"choices": [{"finish_reason": "content_filter"}] * 3}),
        (200, {"choices": [{"finish_reason": "content_filter", "message": None}] * 3}),
        completion("3", "3", "3", finish="content_filter"),
    ],
)
def test_a_refused_item_is_kept_as_missing_and_the_run_goes_on(server, rate, answer):
    server.script = [answer]
    for _run in range(2):
        assert list(rate()["other"]) == [1, 0]
    assert asked(server) == [("first", 3), ("second", 3)]


@pytest.mark.parametrize(
    ("text", "finish", "rating"),
    [
        ("<think>1\nor 2?</think> 3", "stop", 3),
        ("\n<think>\n\n</think>\n\n-2\nSince", "length", -2),
        ("1\nor 2?\n</think>\n3", "stop", 3),  # the server's template opened it
        ("[THINK]1[/THINK]3", "stop", 3),
        ("<seed:think>1</seed:think>3", "stop", 3),
        ("2\n<think>Or not?</think> 1", "stop", 2),
        ("<think>\n3\n", "length", None),
        ("<think>\n3\n</think>", "stop", None),
        ("<think>\n1\n</think>\n3", "length", None),
    ],
)
def test_the_rating_is_what_follows_a_thought(text, finish, rating):
    assert Reply(text, finish, None).rating == rating


def test_a_thought_is_stored_whole_or_left_out_as_a_part(server, rate, log_path):
    parts = [{"type": "thinking", "thinking": "2"}, {"type": "text", "text": "1"}]
    server.script = [completion("<think>2</think> 3", parts)]
    assert list(rate(samples=2).iloc[0]) == [2, 0]
    assert "<think>2</think> 3" in log_path.read_text()


def test_a_run_that_is_stopped_goes_on_without_paying_twice(server, rate):
    server.script = [completion("1", "1", "1"), completion("3"), *[refusal(429)] * 9]
    with pytest.raises(SemprobeError, match="still limiting"):
        rate()
    server.requests.clear()
    assert list(rate()["mean"]) == pytest.approx([1, 7 / 3])
    assert asked(server) == [("second", 2)]


def test_a_server_that_refuses_n_is_asked_one_at_a_time(server, rate):
    server.script = [refusal(400, "n must be 1")]
    assert list(rate(samples=2)["other"]) == [0, 0]
    assert asked(server) == [("first", 2), *[("first", 1)] * 2, *[("second", 1)] * 2]
    assert server.requests[-1]["min_p"] == 0


def test_a_reply_that_is_no_rating_is_missing_and_never_zero(server, rate):
    server.script = [
        completion("3", None, "I cannot rate that."),
        completion("1", finish="length"),
        refusal(400, code="content_filter"),
    ]
    rated = rate(samples=4)
    assert list(rated["other"]) == [0.75, 1]
    assert rated["mean"][0] == 3
    assert rated["mean"].isna()[1]


def test_the_key_is_sent_and_is_neither_stored_nor_shown(server, rate, log_path):
    server.script = [completion("1", "1", "1"), refusal(401, f"{KEY} is wrong")]
    with pytest.raises(SemprobeError, match="check OPENAI_API_KEY") as caught:
        rate()
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert "[key] is wrong" in str(caught.value)
    assert KEY not in str(caught.value) + log_path.read_text()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(200, "<html>Welcome</html>")], "did not send a chat completion"),
        ([(200, {"choices": []})], "did not send a chat completion"),
        ([(200, {"choices": [{"text": "3"}]})], "did not send a chat completion"),
        ([(200, {"error": "busy"})], "did not send a chat completion"),
        ([refusal(404, "no such model")], "no such model"),
        ([refusal(400, "max_tokens is unsupported")] * 3, "max_tokens is unsupported"),
    ],
)
def test_a_server_that_cannot_answer_gets_one_line(server, rate, log_path, script, cause):
    server.script = script
    with pytest.raises(SemprobeError, match=cause):
        rate()
    assert not log_path.exists()


def test_a_line_torn_by_a_kill_is_asked_for_again(server, rate, log_path):
    rate()
    whole = log_path.read_bytes()
    log_path.write_bytes(whole[:-9])
    server.requests.clear()
    rate()
    assert asked(server) == [("second", 1)]
    assert log_path.read_bytes() == whole


def test_a_log_that_an_editor_has_saved_loses_nothing(server, rate, log_path):
    rate()
    log_path.write_bytes(
        b"\xef\xbb\xbf" + log_path.read_bytes().replace(b"\n", b"\r\n\r\n").strip()
    )
    server.requests.clear()
    rate(samples=4)
    rate(samples=4)
    assert asked(server) == [("first", 1), ("second", 1)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"model": "m"', '"model": "other"', "holds replies for model 'other'"),
        ('"format": 2', '"format": 9', "format"),
        ('"text"', "<<<<", "line 2 .* is damaged"),
    ],
)
def test_a_log_that_does_not_fit_is_refused_and_kept(rate, log_path, old, new, cause):
    rate()
    log_path.write_text(changed := log_path.read_text().replace(old, new))
    with pytest.raises(SemprobeError, match=cause):
        rate()
    assert log_path.read_text() == changed


@pytest.mark.parametrize(
    "url", ["", "localhost:8000", f"http://me:{KEY}@127.0.0.1/v1", f"http://127.0.0.1/v1?key={KEY}"]
)
def test_an_address_that_is_not_plain_is_refused_without_repeating_it(url):
    with pytest.raises(SemprobeError, match="plain address") as caught:
        Endpoint(url, "m", 16)
    assert KEY not in str(caught.value)
