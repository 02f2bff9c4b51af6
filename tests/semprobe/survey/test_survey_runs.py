"""Who may take up or see the runs that a browser holds. Every participant here is simulated."""

import hashlib
import json
import re
import shutil

import pytest
from browsing import PHONE, serious_violations
from building import ROOT
from playwright.sync_api import expect
from shared_computer import STEADY, SharedComputer
from surveying import (
    LAB,
    MARK_PAGE,
    DataPipe,
    answer,
    download_all,
    finish,
    go_back,
    lab_computer,
    listed,
    open_runs,
    rows_of,
    serving,
    start,
)

from semprobe.cli import main

RELEASED = ROOT / "tests/released/fdcfbdb"
ITEMS = RELEASED / "items.csv"  # with the checks, six trials
SENDS = ["--datapipe", DataPipe.ID, "--post", LAB + "api/data/", "--completion", "OURS"]
ELSEWHERE = ["--post", LAB + "save", "--completion", "THEIRS"]
ANY = "(_, options, asked) => asked ?? options[0]"


@pytest.fixture(scope="module")
def browser(launch, chromium):
    """With the back/forward cache, which people have and Playwright turns off."""
    with launch("chromium").browser_type.launch(
        executable_path=chromium, ignore_default_args=["--disable-back-forward-cache"]
    ) as launched:
        yield launched


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as served:
        served.status = 200
        yield served


@pytest.fixture
def page(browser, server):
    errors = []
    with lab_computer(browser, server) as context:
        context.add_init_script(STEADY + MARK_PAGE)
        context.on("weberror", lambda event: errors.append(event.error))
        yield context.new_page()
    assert errors == []


@pytest.fixture
def publish(tmp_path, capsys):
    """Runs `semprobe survey` into a folder of the server, and returns the key that it printed."""

    def publish(name, *flags, items=ITEMS, words=None):
        if words:
            (tmp_path / "words.toml").write_text(words)
            flags += ("--words", str(tmp_path / "words.toml"))
        assert main(["survey", str(items), "--out", str(tmp_path / name), *flags]) == 0
        return re.search(r"do not publish it: (\S+)", capsys.readouterr().err)[1]

    return publish


def take(page, address, count=6):
    page.goto(address)
    start(page)
    assert len(answer(page, ANY, count)) == count


def shown(page):
    return page.locator("section:visible").get_attribute("id")


def test_back_asks_before_it_returns_to_the_last_persons_run(page, publish, tmp_path):
    key = publish("")
    take(page, LAB + "?participant=p1", 3)
    page.goto(LAB + "?participant=p2")
    assert go_back(page), "the page was not restored from the cache"
    assert shown(page) == "returning"
    expect(page.locator("#returning")).to_contain_text("for “p1”")
    page.keyboard.press("1")
    page.locator("#carry_on").click()
    assert len(finish(page, tmp_path, ANY)[0]) == 3

    open_runs(page, LAB, key)
    assert listed(page) == {"p1": "finished, not sent"}
    page.goto(LAB)
    assert go_back(page)
    expect(page.get_by_label("The key")).to_be_empty()
    assert "p1" not in page.locator("body").text_content()


def move_clock(page, minutes, then=""):
    clock = f"const now = Date.now; Date.now = () => now() + {minutes} * 60_000"
    page.evaluate(f"() => {{ {clock}; {then} }}")


@pytest.mark.parametrize("storage", ["", "Storage.prototype.setItem = () => { throw 'full'; }"])
def test_a_trial_says_whose_it_is_and_asks_again_after_a_pause(page, publish, tmp_path, storage):
    publish("")
    page.add_init_script(storage)
    take(page, LAB + "?participant=p1", 1)
    expect(page.locator("#whose")).to_contain_text("Participant p1, began")
    for count in (2, 3):  # it is the time since the last answer that counts
        expect(page.locator("#count")).to_have_text(f"Sentence {count} of 6")
        move_clock(page, 4)
        assert len(answer(page, ANY, 1)) == 1
    expect(page.locator("#count")).to_have_text("Sentence 4 of 6")
    sentence = page.locator(".sentence").text_content()
    # As on a device that wakes: the press comes before any timer.
    move_clock(page, 5, then="document.querySelector('#trial button').click()")
    expect(page.locator("#returning")).to_contain_text(re.compile("for “p1”.* 3 of 6 answers"))
    page.locator("#carry_on").click()
    expect(page.locator(".sentence")).to_have_text(sentence)
    move_clock(page, 5)
    page.locator("#carry_on").click()
    seen, path = finish(page, tmp_path, ANY)
    assert (len(seen), seen[0][0], len(rows_of(path))) == (3, sentence, 6)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (ELSEWHERE, 'start = "Go"'),
        (SENDS, 'rating_high = "Very likely"'),
    ],
)
def test_surveys_of_the_same_items_share_no_run(page, publish, flags, words):
    keys = publish("a", *SENDS, "--scale=1-7"), publish("b", *flags, "--scale=1-7", words=words)
    take(page, LAB + "a/?participant=p1")
    expect(page.locator("#code")).to_contain_text("OURS")
    take(page, LAB + "a/", 1)
    page.goto(LAB + "b/")
    assert shown(page) == "opening"
    take(page, LAB + "b/?participant=p1", 1)
    open_runs(page, LAB + "b/", keys[1])
    assert listed(page) == {"p1": "unfinished"}
    assert len(rows_of(download_all(page))) == 1


def test_a_guest_who_reloads_the_last_page_gets_the_file_again(page, publish, tmp_path):
    publish("")
    take(page, LAB, 5)
    _, path = finish(page, tmp_path, ANY)
    page.reload()
    page.locator("#carry_on").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_bytes() == path.read_bytes()
    page.locator("#ending #new_participant").click()
    page.reload()
    assert shown(page) == "opening"


def test_a_guest_whose_answers_are_sent_late_gets_the_code(page, server, publish):
    def visit():
        tab = page.context.new_page()
        tab.goto(LAB)
        return tab

    publish("", *SENDS)
    server.datapipe.trouble = "SESSION_LIMIT_REACHED"
    take(page, LAB)
    expect(page.get_by_text("could not be sent")).to_be_visible()
    server.datapipe.trouble = None
    visit().wait_for_function("JSON.parse(Object.values(localStorage)[0]).sent")
    returned = visit()
    returned.locator("#carry_on").click()
    expect(returned.locator("#code")).to_contain_text("OURS")
    assert (shown(visit()), len(server.datapipe.files)) == ("opening", 1)


def test_any_guest_can_carry_on(page, publish):
    publish("")
    page.set_viewport_size(PHONE)
    take(page, LAB, 1)
    whose = page.locator("#whose").text_content()
    page.reload()
    page.locator("#new_participant").click()
    start(page)
    answer(page, ANY, 2)
    page.reload()
    expect(page.locator(".offer")).to_contain_text(["2 of 6", "1 of 6"])
    assert serious_violations(page) == []
    page.get_by_role("button", name="Carry on").last.click()
    expect(page.locator("#count")).to_have_text("Sentence 2 of 6")
    expect(page.locator("#whose")).to_have_text(whose)


def test_the_runs_are_behind_every_key_that_their_folder_has_had(page, publish, tmp_path):
    first, other = publish("a"), publish("b", "--scale=1-7")
    take(page, LAB + "a/?PROLIFIC_PID=early", 1)
    take(page, LAB + "b/?PROLIFIC_PID=foreign", 1)
    [stored] = re.findall(r'"keys": \["(\w+)"', (tmp_path / "a/items.js").read_text())
    for wrong in ("", other, stored):
        open_runs(page, LAB + "a/", wrong)
        expect(page.locator("#runs").get_by_role("alert")).to_contain_text("not a key")
        assert "early" not in page.content()
    assert serious_violations(page) == []

    publish("a", words='thanks = "Many thanks"')
    page.goto(LAB + "a/?PROLIFIC_PID=early")
    assert shown(page) == "returning"
    (tmp_path / "new.csv").write_text(ITEMS.read_text().replace("soup", "stew"))
    latest = publish("a", *SENDS, items=tmp_path / "new.csv")
    take(page, LAB + "a/?PROLIFIC_PID=late", 1)
    for key in (latest, f" {first.upper()} "):
        open_runs(page, LAB + "a/", key)
        assert listed(page) == {"early": "unfinished", "late": "unfinished"}
    assert "foreign" not in page.content()
    move_clock(page, 5)
    expect(page.get_by_label("The key")).to_be_empty()


def test_the_runs_of_a_lost_folder_can_be_claimed(page, publish, tmp_path):
    publish("a")
    take(page, LAB + "a/?participant=p1", 1)
    shutil.rmtree(tmp_path / "a")
    open_runs(page, LAB + "a/", publish("a", *SENDS))
    assert listed(page) == {}
    path = tmp_path / "a/.semprobe-survey.json"
    record = json.loads(path.read_text())
    record["editions"].append(page.locator("#runs code").text_content())
    path.write_text(json.dumps(record))
    open_runs(page, LAB + "a/", publish("a", *SENDS))
    assert listed(page) == {"p1": "unfinished"}


def test_the_page_computes_sha256(page, publish):
    publish("")
    page.goto(LAB)
    texts = ["é日"[: length % 3] + "x" * length for length in range(140)]
    expected = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert page.evaluate("texts => texts.map(sha256)", texts) == expected


@pytest.fixture
def released(page, tmp_path):
    """A browser and the folder `ours`, as fdcfbdb left them. Its write.py says who did what."""
    shutil.copytree(RELEASED / "ours", tmp_path / "ours")
    stored = json.loads((RELEASED / "storage.json").read_text())
    page.goto(LAB)
    page.evaluate("stored => { Object.assign(localStorage, stored); }", stored)
    runs = map(json.loads, stored.values())
    return next(run["participant"] for run in runs if run["isGuest"])


def released_rows(*names):
    return [row for row in rows_of(RELEASED / "all.csv") if row["participant"] in names]


def test_released_runs_open_whole_and_for_their_own_surveys_key(page, publish, released):
    ours = {"ana": "sent", "cy": "unfinished", released: "unfinished", "bo": "finished, not sent"}
    for name, flags, states in [
        ("ours", SENDS, ours),
        ("rating", ["--scale=1-7"], {"ed": "finished, not sent"}),
        # An unfinished run does not say which of two surveys with these items it was of.
        ("elsewhere", ELSEWHERE, {"di": "sent", "cy": "unfinished", released: "unfinished"}),
    ]:
        open_runs(page, f"{LAB}{name}/", publish(name, *flags))
        assert listed(page) == states
        assert rows_of(download_all(page)) == released_rows(*states)


def test_released_runs_go_on_where_their_folder_is_upgraded(page, server, publish, released):
    words = (RELEASED / "ours/words-template.toml").read_text()
    for _ in range(2):
        publish("ours", *SENDS, words=words)
    for link, left in [
        ("?participant=bo", 0),
        ("?participant=ana", 0),
        ("?PROLIFIC_PID=cy&STUDY_ID=st&SESSION_ID=se", 3),
        ("", 4),
    ]:
        page.goto(f"{LAB}ours/{link}")
        page.locator("#carry_on").click()
        assert len(answer(page, ANY)) == left
        expect(page.locator("#code")).to_contain_text("OURS")
    sent = [row | {"finished": ""} for row in server.datapipe.rows()]
    earlier = [row | {"finished": ""} for row in released_rows("bo", "cy", released)]
    assert (len(sent), [row for row in earlier if row not in sent]) == (18, [])
    page.goto(LAB + "ours/?participant=di")
    assert shown(page) == "opening"


@pytest.mark.parametrize(
    ("folder", "flags", "words"),
    [("new", SENDS, None), ("ours", ELSEWHERE, None), ("ours", SENDS, 'choice_title = "Guess"')],
)
def test_released_runs_go_on_nowhere_else(page, server, publish, released, folder, flags, words):
    key = publish(folder, *flags, words=words)
    for link in ("?participant=ana", "?participant=bo", ""):
        page.goto(f"{LAB}{folder}/{link}")
        assert shown(page) == "opening"
    open_runs(page, f"{LAB}{folder}/", key)
    assert (listed(page)["ana"] == "sent", server.bodies) == (flags == SENDS, [])


def test_a_run_of_format_1_is_taken_up(page, server, publish, released):
    publish("ours", *SENDS)
    trials = [{"row": 3, "swapped": True}, {"row": 3, "swapped": False, "asks": "second"}]
    run = {"participant": "a", "started": "2026-01-01T00:00:00.000Z", "list": 1, "trials": trials}
    page.evaluate(
        "run => localStorage.setItem('semprobe:s508f8ec0009:run:a', JSON.stringify(run))",
        run | {"answers": [{"side": 0, "rt": 900}]},
    )
    page.goto(LAB + "ours/?participant=a")
    page.locator("#carry_on").click()
    answer(page, ANY)
    expect(page.locator("#code")).to_be_visible()
    item, check = (row for row in server.datapipe.rows() if row["participant"] == "a")
    assert (item["response"], item["rt"], check["response"]) == ("in", "900", "in")
    assert item["sentence"] == "Bo ate the soup ___ ten minutes."


@pytest.fixture
def computer(browser, server, publish, tmp_path, sends):
    (tmp_path / "one.csv").write_text("item,condition,sentence\na,x,Ana ran.\na,y,Ana sat.\n")
    flags = [flag.replace(LAB, server.url) for flag in SENDS * sends]
    key = publish("", "--scale=1-9", *flags, items=tmp_path / "one.csv")
    with browser.new_context() as context:
        context.add_init_script(STEADY + MARK_PAGE)
        yield SharedComputer(context, server, key, seed=2, sends=sends)


@pytest.mark.parametrize("sends", [False])
def test_on_a_shared_computer_start_is_a_new_run_and_the_next_is_not_thanked(computer):
    computer.visit(None, person=1)
    computer.visit(None, person=2)
    first, second = computer.tabs
    computer.play(first, computer.start, computer.answer, computer.close)
    computer.play(second, computer.start, computer.answer, computer.reload, computer.say_who)
    computer.play(second, computer.finish, computer.reload, computer.say_who, computer.leave)
    computer.collect()


@pytest.mark.parametrize("sends", [True])
def test_on_a_shared_computer_no_answer_is_lost_or_given_to_another(computer):
    """A few moves lead to what a short random walk seldom reaches."""
    computer.visit(None, person=1, is_named=True)
    computer.open_twice(computer.tabs[0])
    first, second = computer.tabs
    computer.play(first, computer.start, computer.answer)
    computer.visit(first, person=2, is_named=True)
    computer.play(first, computer.back, computer.say_who, computer.answer)
    computer.server.datapipe.trouble = "timeout"
    computer.play(second, computer.start, computer.say_who, computer.finish)
    scripted = {"a restored run", "a name that began elsewhere", "a run that moves", "download"}
    assert set(computer.reached) >= scripted
    for _ in range(35):
        computer.step()
    computer.collect()
    assert computer.reached["a start beside an unfinished run"]
    assert computer.reached["a restored page"] > 1
