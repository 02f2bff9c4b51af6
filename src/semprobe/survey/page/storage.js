// Keeping runs in the browser's storage, which all surveys on a host share. Nothing deletes a run.
"use strict";

const RUN_FORMAT = 3; // of a stored run. The saved file's format has its own version.
// Formats 1 and 2 had the survey's id in the key. Their pages show any run with such a key to anyone.
const RUN_PREFIX = "semprobe:run:";
const RUN_KEY = /^semprobe:(\w+:)?run:/;

// What the storage refused, by key. It lasts as long as this page, or until another writes the run.
const refused = new Map();
addEventListener("storage", ({ key }) => refused.delete(key));

const isFinished = (run) => run.answers.length === run.trials.length;

function keep(run) {
  const text = JSON.stringify(run);
  try {
    localStorage.setItem(run.key, text);
    refused.delete(run.key);
  } catch {
    refused.set(run.key, text);
    complain("no_storage");
  }
}

// Changes no more than `changes`, since another page may have written the run in the meantime.
function mark(run, changes) {
  const stored = recall(run.key);
  Object.assign(run, changes);
  keep(stored && isFinished(stored) ? { ...stored, ...changes } : run);
}

// Returns the runs of every survey on this host, the oldest first.
function heldRuns() {
  const keys = new Set([...storedKeys(), ...refused.keys()].filter((key) => RUN_KEY.test(key)));
  return [...keys].flatMap((key) => recall(key) ?? []).sort((a, b) => a.started.localeCompare(b.started));
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Returns a run in today's format, or null if there is none that this page can read.
function recall(key) {
  try {
    let run = JSON.parse(refused.get(key) ?? localStorage.getItem(key));
    if (!run.format) run = fromFormat1(key, run);
    if (run?.format === 2) run = fromFormat2(run);
    return run?.format === RUN_FORMAT ? run : null;
  } catch {
    return null;
  }
}

// Format 1 kept only the sides that were pressed, which mean nothing without the same items.
function fromFormat1(key, run) {
  if (!key.startsWith(`semprobe:${SURVEY.itemsId}:`)) return null;
  const answers = run.answers.map(({ side, rt }, at) => answerTo(run.trials[at], side, rt));
  return { ...run, format: 2, key, survey: SURVEY.itemsId, answers };
}

// Format 2 had no edition, so the run gets one from what it does say, as in editions.py.
function fromFormat2(run) {
  // A finished run with no destination was a download, unless format 1 began it: that had no `prolific`.
  const destination = run.destination ?? (isFinished(run) && run.prolific ? "null null" : "unknown");
  const edition = `e${sha256(`${run.survey} ${destination}`).slice(0, 11)}`;
  return { ...run, format: 3, edition, toldSent: run.sent };
}
