"""A state machine: honest people take turns at one browser, while sending fails at random.

Each person gives one rating to everything, so every answer says whose it is.
"""

import random
from collections import Counter
from dataclasses import dataclass

from playwright.sync_api import expect
from surveying import answer, download_all, go_back, open_runs, rows_of

TRIALS = 5  # an item and four checks
# So that a seed gives one walk, and a quick one.
STEADY = "Math.random = () => 0; const wait = setTimeout; setTimeout = (action) => wait(action);"
STORED = """() => Object.values(localStorage).map(JSON.parse)
    .map(run => [run.started, [run.list, run.answers.map(each => each.response)]])"""


@dataclass(eq=False)
class Run:
    started: str
    person: int
    is_named: bool
    list: int
    answers: int = 0
    has_code: bool = False


@dataclass(eq=False)
class Tab:
    page: object
    person: int = 0
    is_named: bool = False
    list: int | None = None
    screen: str = ""
    owns: Run | None = None
    last: Run | None = None  # what it owned before a reload
    behind: tuple = ()  # (person, is_named, list, last) of each page that Back leads to


class SharedComputer:
    def __init__(self, context, server, key, seed, *, sends):
        self.context, self.server, self.key, self.sends = context, server, key, sends
        self.random, self.tabs, self.runs = random.Random(seed), [], {}
        self.made, self.reached = Counter(), Counter()

    def step(self):
        """Any move may come next, but one that is new in its situation is likelier."""
        moves = [(self.open, None)] * (len(self.tabs) < 3)
        for tab in self.tabs:
            onward = {
                "opening": [self.start],
                "returning": [self.say_who],
                "running": [self.answer, self.finish],
                "ending": [self.leave, self.retry],
            }.get(tab.screen, [])
            aside = [self.close, self.reload, self.open, *[self.open_twice] * (len(self.tabs) < 3)]
            onward += [self.back] * bool(tab.behind)
            moves += [(move, tab) for move in onward * 4 + aside]
        kinds = [(move, tab and (tab.screen, tab.is_named)) for move, tab in moves]
        weights = [1 / (1 + self.made[kind]) for kind in kinds]
        [at] = self.random.choices(range(len(moves)), weights)
        self.made[kinds[at]] += 1
        self.server.datapipe.trouble = self.random.choice(
            [None, "queued", "lost reply", "UPLOAD_EXCEPTION", "SESSION_LIMIT_REACHED"]
        )
        move, tab = moves[at]
        self.play(tab, move)

    def play(self, tab, *moves):
        for move in moves:
            if page := move(tab):
                self.check_storage(page)

    def open(self, tab):
        """Anyone may sit down, at a new tab or an old one."""
        choose = self.random.choice
        return self.visit(tab, choose([1, 2]), choose([True, False]), choose([None, 1, 2]))

    def open_twice(self, tab):
        self.tabs.append(other := Tab(self.context.new_page()))
        return self.visit(other, tab.person, tab.is_named, tab.list)

    def visit(self, tab, person, is_named=False, asked_list=None):
        if tab is None:
            self.tabs.append(tab := Tab(self.context.new_page()))
        link = f"participant=P{person}&" * is_named + f"list={asked_list}" * bool(asked_list)
        address = f"{self.server.url}?{link}"
        # A browser takes the same address again for a reload.
        if tab.person and address != tab.page.url:
            tab.behind += ((tab.person, tab.is_named, tab.list, tab.last),)
            tab.last = None
        tab.person, tab.is_named, tab.list = person, is_named, asked_list
        tab.page.goto(address)
        return self.arrived(tab)

    def back(self, tab):
        """Whoever finds another's name there fetches them. A link with no name is for anyone."""
        (person, tab.is_named, tab.list, tab.last), tab.behind = tab.behind[-1], tab.behind[:-1]
        tab.person = person if tab.is_named else tab.person
        if go_back(tab.page):
            self.reached["a restored page"] += 1
            if tab.last and tab.last.answers < TRIALS:
                self.reached["a restored run"] += 1
        return self.arrived(tab)

    def reload(self, tab):
        tab.page.reload()
        return self.arrived(tab)

    def arrived(self, tab):
        """No one is thanked, or put in a run, for merely opening a link."""
        tab.owns, tab.screen = None, tab.page.locator("section:visible").get_attribute("id")
        assert tab.screen in ("opening", "returning")
        offered = self.offered(tab)
        if tab.is_named:
            assert offered in ([[run] for run in self.named_runs(tab)] or [[]])
            return tab.page
        open_to_guests = [
            run
            for run in reversed(self.runs.values())
            if not run.is_named and run is not tab.last and tab.list in (None, run.list)
            if run.answers < TRIALS or (self.sends and not run.has_code)
        ]
        assert offered == [tab.last] * bool(tab.last) + open_to_guests
        return tab.page

    def named_runs(self, tab):
        return [run for run in self.runs.values() if run.is_named and run.person == tab.person]

    def offered(self, tab):
        times = tab.page.locator(".offer:visible").evaluate_all(
            "offers => offers.map(offer => offer.dataset.started)"
        )
        return [self.runs[started] for started in times]

    def close(self, tab):
        tab.page.close()
        self.tabs.remove(tab)

    def start(self, tab):
        tab.page.evaluate("document.querySelector('#start').click()")
        if tab.is_named and any(tab.list in (None, run.list) for run in self.named_runs(tab)):
            self.reached["a name that began elsewhere"] += 1
            return self.arrived(tab)
        [(started, (dealt, _))] = [s for s in tab.page.evaluate(STORED) if s[0] not in self.runs]
        assert tab.list in (None, dealt)
        if any(run.answers < TRIALS for run in self.runs.values()):
            self.reached["a start beside an unfinished run"] += 1
        self.runs[started] = Run(started, tab.person, tab.is_named, dealt)
        return self.owning(tab, self.runs[started])

    def say_who(self, tab):
        theirs = [run for run in self.offered(tab) if run.person == tab.person]
        if not theirs or (tab.is_named and tab.list not in (None, theirs[0].list)):
            way = "new_list" if tab.is_named else "new_participant"
            self.reached[way] += 1
            tab.page.locator(f"#returning #{way}").dispatch_event("click")
            tab.screen, tab.last = "opening", None
            return tab.page
        run = self.random.choice(theirs)
        tab.page.locator(f"[data-started='{run.started}'] button").dispatch_event("click")
        if run.answers == TRIALS and not tab.page.locator("#ending").is_visible():
            return self.arrived(tab)  # it was finished in the meantime
        for other in self.tabs:
            if other.owns is run and other.screen == "running":
                expect(other.page.locator("#moved")).to_be_visible()
                other.page.keyboard.press(str(other.person))  # must not count
                other.screen, other.owns = "moved", None
                self.reached["a run that moves"] += 1
        return self.owning(tab, run)

    def finish(self, tab):
        return self.answer(tab, TRIALS - tab.owns.answers)

    def answer(self, tab, count=1):
        assert len(answer(tab.page, f"() => '{tab.person}'", count)) == count
        tab.owns.answers += count
        return self.owning(tab, tab.owns)

    def owning(self, tab, run):
        tab.owns = tab.last = run
        tab.screen = "running" if run.answers < TRIALS else "ending"
        if tab.screen == "running":
            expect(tab.page.locator("#count")).to_have_text(f"Sentence {run.answers + 1} of 5")
            whose = f"Participant P{run.person}," if run.is_named else "Participant p"
            expect(tab.page.locator("#whose")).to_contain_text(whose)
        else:
            shown = tab.page.locator("#code, #download").get_attribute("id")
            assert shown == "download" or run.started in self.delivered()
            run.has_code |= shown == "code"
            self.reached[shown] += 1
        return tab.page

    def retry(self, tab):
        tab.page.evaluate("document.querySelector('#try_again')?.click()")
        return self.owning(tab, tab.owns)

    def leave(self, tab):
        if tab.is_named:
            return self.open(tab)
        tab.page.locator("#ending #new_participant").dispatch_event("click")
        expect(tab.page.locator("#start")).to_be_visible()
        tab.person, tab.screen, tab.owns, tab.last = 3 - tab.person, "opening", None, None
        return tab.page

    def check_storage(self, page):
        """Every answer is held, in the run of the person who gave it."""
        expected = {at: [run.list, [run.person] * run.answers] for at, run in self.runs.items()}
        assert dict(page.evaluate(STORED)) == expected

    def delivered(self):
        rows = self.server.datapipe.rows()
        for row in rows:
            run = self.runs[row["started"]]
            assert (int(row["response"]), run.answers) == (run.person, TRIALS)
        return {row["started"] for row in rows}

    def collect(self):
        """The next visit sends what is unsent, and the researcher gets every answer."""
        for tab in [*self.tabs]:
            self.close(tab)
        self.server.datapipe.trouble = None
        page = self.context.new_page()
        page.goto(self.server.url)
        finished = {at for at, run in self.runs.items() if run.answers == TRIALS and self.sends}
        page.wait_for_function(
            "count => Object.values(localStorage).map(JSON.parse).filter(run => run.sent).length"
            " == count",
            arg=len(finished),
        )
        assert self.delivered() == finished
        open_runs(page, self.server.url, self.key)
        rows = rows_of(download_all(page))
        assert Counter((row["started"], int(row["response"]), row["finished"]) for row in rows) == {
            (at, run.person, "yes" if run.answers == TRIALS else "no"): run.answers
            for at, run in self.runs.items()
            if run.answers
        }
