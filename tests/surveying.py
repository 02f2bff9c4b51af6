"""Simulated participants, and a local server that stands in for a researcher's and for DataPipe."""

import csv
import io
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # five seconds can pass on a busy machine

# Stored runs name their destination, so they need an address that is the same in every test.
# Like a server on a lab's own network, it is not a secure context.
LAB = "http://lab.test/"

# Answers by rule, through the page's own buttons, until `limit` trials are done or the run ends.
PARTICIPANT = """async ({rule, limit}) => {
    const wait = window.wait ??= setTimeout, choose = eval(rule), seen = [];
    window.setTimeout = (action) => wait(action);  // no gap between trials
    while (seen.length < limit && document.querySelector('#running').checkVisibility()) {
        const buttons = [...document.querySelectorAll('#trial button:enabled')];
        if (buttons.length > 1) {
            const sentence = document.querySelector('.sentence'), text = sentence.textContent;
            const options = buttons.map(button => button.textContent);
            const wanted = choose(text, options, sentence.querySelector('bdi')?.textContent);
            seen.push([text, ...options]);
            buttons.find(each => each.textContent.toLowerCase() == wanted.toLowerCase()).click();
        } else buttons[0]?.click();  // the end of the practice
        await new Promise(done => wait(done));
    }
    return seen;
}"""
# Of the four versions, “in” for the last alone.
ATTENTIVE = "(text, _, asked) => asked ?? (text.includes('1 ___ 1') ? 'in' : 'for')"
ALWAYS_LEFT = "(_, options) => options[0]"
# Notes how a page arrived, for `go_back`.
MARK_PAGE = """
addEventListener('pageshow', event => window.arrival = event.persisted ? 'restored' : 'loaded');
addEventListener('pagehide', () => window.arrival = null);
"""


def start(page):
    page.locator("#start").click()


def answer(page, rule=ATTENTIVE, limit=999):
    return page.evaluate(PARTICIPANT, {"rule": rule, "limit": limit})


def finish(page, folder, rule=ATTENTIVE):
    with page.expect_download() as download:
        seen = answer(page, rule)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return seen, path


def go_back(page):
    """Presses Back. Returns whether the page came from the back/forward cache (see `MARK_PAGE`)."""
    page.go_back(wait_until="commit")  # a restored page does not load again
    return page.wait_for_function("window.arrival").json_value() == "restored"


def open_runs(page, address, key):
    page.goto(address + "?runs")
    page.get_by_label("The key").fill(key)
    page.keyboard.press("Enter")


def listed(page):
    """The state of each run on the researcher's page, by participant."""
    expect(page.get_by_role("heading", name="Runs in this browser")).to_be_visible()
    entries = [text.split("\n") for text in page.locator("#runs li p").all_text_contents()]
    return {name: about.split("answers: ")[1].split(".")[0] for name, about in entries}


def download_all(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    return download.value.path()


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


class _Handler(SimpleHTTPRequestHandler):
    def parse_request(self):
        if not super().parse_request():
            return False
        self.path = self.path.replace(LAB, "/")  # a proxy is given the whole address
        del self.headers["If-Modified-Since"]  # whole seconds cannot tell two surveys apart
        return True

    def end_headers(self):
        """As many hosts do, it lets a browser keep a page's files without asking again."""
        is_part = self.path.split("?")[0].endswith((".js", ".css"))
        self.send_header("Cache-Control", "max-age=600" if is_part else "no-cache")
        super().end_headers()

    def do_OPTIONS(self):
        self.reply(204, {"Access-Control-Allow-Headers": "content-type"})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path != "/api/data/":
            self.server.bodies.append(body)
            return self.reply(self.server.status, {"Location": "/"})
        is_json = self.headers["Content-Type"] == "application/json"
        match self.server.datapipe.take(json.loads(body) if is_json else {}):
            case None:
                pass  # the connection closes
            case 504, _:
                self.reply(504, {"Content-Type": "text/html"}, "<h1>Timeout</h1>")
            case status, error:
                self.reply(status, {"Content-Type": "application/json"}, json.dumps(error))

    def reply(self, status, headers, body=""):
        self.send_response(status)
        for name, value in {"Access-Control-Allow-Origin": "*", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class DataPipe:
    """`POST /api/data/` of a new experiment, after jspsych/datapipe's functions/src/api-data.ts
    (commit 017c2ce), with its validate-csv.ts and collision-cache.ts."""

    ID = "aB3dE6gH9jK2"

    def __init__(self):
        self.files, self.names, self.trouble = {}, set(), None

    def take(self, request):
        if not all(map(request.get, ("experimentID", "filename", "data"))):
            return 400, {"error": "MISSING_PARAMETER"}
        if request["experimentID"] != self.ID:
            return 400, {"error": "EXPERIMENT_NOT_FOUND"}
        if self.trouble in ("DATA_COLLECTION_NOT_ACTIVE", "SESSION_LIMIT_REACHED"):
            return 400, {"error": self.trouble}
        header, *rows = csv.reader(io.StringIO(request["data"]))
        if "trial_type" not in header or any(len(row) != len(header) for row in rows):
            return 400, {"error": "INVALID_DATA"}
        if request["filename"] in self.names:
            return 400, {"error": "FILE_EXISTS"}
        self.names.add(request["filename"])  # whether or not the file is then stored
        if self.trouble == "UPLOAD_EXCEPTION":
            return 500, {"error": self.trouble}
        if self.trouble == "timeout":
            return 504, None
        self.files[request["filename"]] = request["data"]
        if self.trouble == "lost reply":
            return None
        return (202, {"error": None}) if self.trouble == "queued" else (201, {"message": "Success"})

    def rows(self):
        files = list(self.files.values())
        return [row for text in files for row in csv.DictReader(io.StringIO(text))]


@contextmanager
def serving(folder):
    """Serves `folder`. It replies to a POST with its `status`, or as its `datapipe` does."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.url, server.bodies = f"http://127.0.0.1:{server.server_port}/", []
        server.datapipe = DataPipe()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def lab_computer(browser, server):
    """A new browser profile, in which `server` answers at `LAB`."""
    return browser.new_context(proxy={"server": server.url})
