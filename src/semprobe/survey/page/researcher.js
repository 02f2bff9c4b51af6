// index.html?runs: this survey's runs in this browser, for whoever has the researcher's key.
"use strict";

// The key is typed, since an address with it would stay in the history of a shared browser.
function askForKey() {
  const field = make("input", { id: "key", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const refusal = make("p", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (SURVEY.access.keys.includes(sha256(field.value.toLowerCase().replace(/[^a-z\d]/g, "")))) return showRuns();
    refusal.textContent = "That is not a key of this survey. For a new one, run semprobe survey again into the same folder, and publish it again.";
  };
  const label = make("label", {}, "The key that semprobe survey printed", field);
  show("runs", make("h2", {}, "For the researcher"), make("form", { onsubmit }, label, make("button", {}, "Show the runs")), refusal);
  field.focus();
}

function showRuns() {
  const answered = () => heldRuns().filter((run) => run.answers.length);
  const isOurs = (run) => SURVEY.access.shown.includes(run.edition);
  // Read again at each press, since a run may be going on in another tab.
  const saveAll = () => download(fileName({ participant: "all", started: new Date().toISOString() }), ...answered().filter(isOurs));
  const entries = answered().filter(isOurs).map(runEntry);
  const signal = show(
    "runs",
    make("h2", { tabIndex: -1 }, `Runs in this browser: ${entries.length}`),
    entries.length > 0 && make("button", { onclick: saveAll }, "Download all as one file"),
    make("ol", {}, ...entries),
    otherEditions(answered().filter((run) => !isOurs(run))),
  );
  document.querySelector("#runs h2").focus();
  afterLongPause(askForKey, signal);
}

function runEntry(run) {
  const began = new Date(run.started).toLocaleString("en");
  const origin = SURVEY.access.resumed.includes(run.edition) ? "" : " Of another edition of this survey.";
  const about = `Began ${began}. List ${run.list}, ${run.answers.length} of ${run.trials.length} answers: ${stateOf(run)}.${origin}`;
  const save = make("button", { onclick: () => download(fileName(run), recall(run.key)) }, "Download");
  return make("li", {}, make("p", {}, make("bdi", {}, run.participant), "\n", about), save);
}

function stateOf(run) {
  if (!isFinished(run)) return "unfinished";
  if (!run.sent) return "finished, not sent";
  return isSentHere(run) ? "sent" : "finished and sent, but perhaps not to today’s destination";
}

// Only their editions are named, so that a researcher who has lost a folder can claim its runs.
function otherEditions(runs) {
  const latest = new Map(runs.map((run) => [run.edition, new Date(run.started).toLocaleDateString("en", { dateStyle: "medium" })]));
  const advice =
    "If one is yours, add it to “editions” in this folder’s .semprobe-survey.json, run semprobe survey again, and publish it again.";
  const lines = [...latest].map(([edition, day]) => make("p", {}, make("code", {}, edition), `, last begun ${day}`));
  return lines.length > 0 && make("details", {}, make("summary", {}, "Is a run missing?"), make("p", {}, `Other surveys have runs here too. ${advice}`), ...lines);
}
