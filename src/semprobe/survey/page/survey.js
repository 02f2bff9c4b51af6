// The pages that a participant goes through: the opening, coming back, and the end.
"use strict";

const QUERY = new URLSearchParams(location.search);
const given = (name) => (QUERY.get(name) ?? "").trim();
const LINK = {
  // A link that Prolific has not filled in would give everyone one name.
  name: given("participant") || given("PROLIFIC_PID").replace(/^\{.*\}$/, ""),
  list: QUERY.has("list") ? Number(given("list")) : null,
  prolific: { prolific_pid: given("PROLIFIC_PID"), study_id: given("STUDY_ID"), session_id: given("SESSION_ID") },
};

function main() {
  // The second click of a double click lands on whatever the first has put there.
  addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  // Back and Forward bring a page back just as it was left, perhaps to someone else.
  addEventListener("pagehide", () => show(null));
  addEventListener("pageshow", ({ persisted }) => persisted && openLink());
  openLink();
}

function openLink() {
  if (QUERY.has("runs")) return askForKey();
  deliverLeftovers();
  if (LINK.list !== null && !SURVEY.lists[LINK.list - 1]) {
    return complain("no_such_list", { list: given("list"), total: SURVEY.lists.length });
  }
  arrive();
}

// Asks who is there, if the browser holds a run that may be theirs.
function arrive() {
  const [likeliest, ...others] = runsToOffer(LINK);
  if (!likeliest) return showOpening();
  const lists = LINK.list && LINK.list !== likeliest.list && { old: likeliest.list, new: LINK.list };
  show(
    "returning",
    offer(likeliest, "carry_on", lists ? paragraph("other_list", lists) : ""),
    lists && LINK.name && button("new_list", showOpening, lists),
    // Before the others, of which a lab's computer may hold many.
    !LINK.name && button("new_participant", showOpening),
    ...others.map((run, at) => offer(run, `carry_on_${at + 2}`)),
  );
  document.querySelector(".offer").focus({ preventScroll: true });
}

// Describes a run, above a button that takes it up.
function offer(run, buttonId, note = "") {
  const facts = { participant: run.participant, time: timeOf(run), number: run.answers.length, total: run.trials.length };
  const carryOn = () => {
    // Another tab may have gone on with it, or to its end, while this page stood open.
    const latest = recall(run.key) ?? run;
    return isFinished(latest) && !isFinished(run) ? arrive() : take(latest);
  };
  const made = make(
    "div",
    { className: "offer", tabIndex: -1 },
    paragraph(LINK.name ? "is_it_you" : "was_it_you", facts),
    note,
    make("button", { id: buttonId, onclick: carryOn }, ...say("carry_on")),
  );
  made.dataset.started = run.started;
  return made;
}

function showOpening() {
  history.replaceState(null, ""); // the tab's last run was someone else's, or of another list
  const list = LINK.list ?? randomization.randomInt(1, SURVEY.lists.length);
  const trials = planTrials(SURVEY.lists[list - 1], randomization);
  const start = () => {
    // A name has one run of a list, which may have begun in another tab while this one stood open.
    const hasBegun = LINK.name && runsToOffer(LINK).some((run) => !LINK.list || run.list === list);
    return hasBegun ? arrive() : take(beginRun(LINK, list, trials));
  };
  const [lowest, highest] = SURVEY.scale ?? [];
  show(
    "opening",
    paragraph(`${TASK}_instructions`, { total: trials.length, lowest, highest }),
    KEYS.length > 0 && paragraph(`${TASK}_keys`),
    paragraph("about_checks"),
    paragraph(SURVEY.post ? "about_sending" : "about_file"),
    make("div", { id: "consent" }, ...SURVEY.consent.map((text) => make("p", { dir: "auto" }, text))),
    button("start", start),
  );
}

async function take(run) {
  const isTaken = own(run);
  if (isFinished(run)) return finish(run, false);
  const signal = show("running");
  const stop = () => show("moved", paragraph("moved"));
  addEventListener("storage", () => !isFinished(run) && isTaken() && stop(), { signal });
  afterLongPause(arrive, signal);
  const record = (answer) => {
    if (isTaken()) return stop();
    run.answers.push(answer);
    // With the last answer, so that it is sent later even if the page is closed at once.
    if (isFinished(run) && SURVEY.post) run.destination = SURVEY.destination;
    keep(run);
  };
  await runTrials(run, record, signal);
  if (!signal.aborted) finish(run, true);
}

async function finish(run, justNow) {
  const status = make("div", { role: "status" });
  const actions = make("div", {});
  const signal = show("ending", make("h2", { tabIndex: -1 }, ...say("thanks")), status, actions);
  document.querySelector("#ending h2").focus();

  if (SURVEY.post) status.replaceChildren(paragraph("sending"));
  const reason = SURVEY.post && (await deliver(run));
  if (signal.aborted) return;

  const save = () => download(fileName(run), run);
  const file = paragraph("file", { file: fileName(run) });
  const next = run.isGuest ? [button("new_participant", showOpening)] : [];
  if (!SURVEY.post) {
    status.replaceChildren(file, paragraph("pass_on"));
    actions.append(button("download", save), ...next);
  } else if (reason) {
    status.replaceChildren(paragraph("unsent", { reason }), file, ...(SURVEY.completion ? [paragraph("no_code_yet")] : []));
    actions.append(button("try_again", () => finish(run, false)), button("download", save), ...next);
  } else {
    status.replaceChildren(paragraph("sent"), completion());
    actions.append(...next);
    const isNews = !run.toldSent;
    mark(run, { toldSent: true });
    // Only once, or the browser's Back button would lead straight away again.
    if (SURVEY.completion?.address && isNews) location.assign(SURVEY.completion.address);
  }
  if (justNow && !isSentHere(run)) save();
}

function completion() {
  const { address, code } = SURVEY.completion ?? {};
  if (address) return make("p", {}, make("a", { href: address }, ...say("leave")));
  return code ? make("p", { id: "code" }, ...say("code", { code })) : paragraph("close");
}

main();
