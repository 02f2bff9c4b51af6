"""How commit fdcfbdb wrote this folder, with its `src` and today's `tests` on the path.

Simulated people took three surveys on one host, in one Chromium profile. `storage.json` is that
profile's localStorage, and `all.csv` is what its `?runs` page saved. `ours/` has those files of
the first survey that a later version reads.
"""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from surveying import LAB, DataPipe, answer, lab_computer, serving, start

from semprobe.cli import main

HERE = Path(__file__).parent
SURVEYS = {
    "ours": ["--datapipe", DataPipe.ID, "--post", LAB + "api/data/", "--completion", "OURS"],
    "elsewhere": ["--post", LAB + "save"],
    "rating": ["--scale", "1-7"],
}
# The link, the number of answers out of six, DataPipe's trouble, and how the page then reads.
VISITS = [
    ("ours/?participant=ana", 6, None, "have been sent"),
    ("ours/?PROLIFIC_PID=cy&STUDY_ID=st&SESSION_ID=se", 3, None, "Sentence 4"),
    ("ours/", 2, None, "Sentence 3"),
    ("ours/?participant=bo", 6, "SESSION_LIMIT_REACHED", "could not be sent"),
    ("elsewhere/?participant=di", 6, None, "have been sent"),
    ("rating/?participant=ed", 6, None, "give this file"),
]

with tempfile.TemporaryDirectory() as host, serving(host) as server, sync_playwright() as tools:
    for name, flags in SURVEYS.items():
        assert main(["survey", str(HERE / "items.csv"), *flags, "--out", f"{host}/{name}"]) == 0
    browser = tools.chromium.launch(executable_path=shutil.which("chromium"))
    page, server.status = lab_computer(browser, server).new_page(), 200
    for link, count, server.datapipe.trouble, text in VISITS:
        page.goto(LAB + link)
        start(page)
        answer(page, "(_, options, asked) => asked ?? options[0]", count)
        page.get_by_text(text).wait_for()
    page.goto(LAB + "ours/?runs")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    download.value.save_as(HERE / "all.csv")
    stored = page.evaluate("({...localStorage})")
    (HERE / "storage.json").write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")
    (HERE / "ours").mkdir()
    for name in ("items.js", "words-template.toml", ".semprobe-survey.json"):
        shutil.copy(f"{host}/ours/{name}", HERE / "ours")
