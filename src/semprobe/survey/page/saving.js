// A run as a CSV file, and the ways in which it leaves the browser.
"use strict";

const COLUMNS = [
  SURVEY.format.column,
  ..."survey participant started list trial kind item cue condition control sentence".split(" "),
  ..."left right expected response rt scale trials finished prolific_pid study_id session_id".split(" "),
  "trial_type", // a new DataPipe experiment refuses a file without it
];

function answersAsCsv(...runs) {
  const lines = runs.flatMap((run) => {
    const common = {
      ...run,
      ...run.prolific,
      [SURVEY.format.column]: SURVEY.format.version,
      trials: run.trials.length,
      finished: isFinished(run) ? "yes" : "no",
      trial_type: jsPsychHtmlButtonResponse.info.name,
    };
    const rows = run.answers.map((answer, at) => ({ ...common, ...answer, trial: at + 1 }));
    return rows.map((row) => COLUMNS.map((name) => csvCell(row[name] ?? "")).join(","));
  });
  return [COLUMNS.join(","), ...lines, ""].join("\r\n");
}

// An apostrophe keeps a spreadsheet from making a formula of =1+1, a number of 007 or a date of
// 1/2. `semprobe compare` takes one off.
function csvCell(value) {
  if (typeof value === "number" || /^(0|[1-9]\d{0,10})$/.test(value)) return value;
  const guard = /^['=+\-@＝＋－＠]|^\.?\d[\d.,:/%eE+ -]*$/.test(value) ? "'" : "";
  return `"${guard}${value.replaceAll('"', '""')}"`;
}

function fileName({ participant, started }, suffix = "") {
  const name = [...participant.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_")].slice(0, 40).join("");
  return `answers-${name}-${started.replace(/\D/g, "")}${suffix}.csv`;
}

function download(name, ...runs) {
  // Without the byte-order mark, Excel does not read UTF-8.
  const file = new Blob(["\ufeff", answersAsCsv(...runs)], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: name }).click();
}

const underWay = new Map();
const isSentHere = (run) => Boolean(run?.sent) && run.destination === SURVEY.destination;

// Sends a finished run, unless that has been done. Gives the reason if it fails, and else "".
async function deliver(run) {
  if (!isSentHere(run) && !isSentHere(recall(run.key))) {
    mark(run, { destination: SURVEY.destination, sent: false });
    if (!underWay.has(run.key)) underWay.set(run.key, send(run));
    const reason = await underWay.get(run.key);
    underWay.delete(run.key);
    if (reason) return reason;
  }
  mark(run, { destination: SURVEY.destination, sent: true });
  return "";
}

// What failed before, perhaps for someone who has left. A run gets its destination with its last
// answer, so this never sends an unfinished one, nor one that was to go elsewhere or nowhere.
async function deliverLeftovers() {
  for (const run of heldRuns()) {
    if (run.destination === SURVEY.destination && !run.sent) await deliver(run);
  }
}

async function send(run) {
  try {
    return await (SURVEY.datapipe ? sendToDataPipe(run) : sendAsText(run));
  } catch (error) {
    return String(error);
  }
}

async function sendAsText(run) {
  const reply = await post(20, { body: answersAsCsv(run) });
  return reply.ok ? "" : `HTTP ${reply.status}`;
}

// DataPipe refuses a name that it has seen, even from a request that stored nothing. So that
// refusal proves nothing, and each try has a new name; `semprobe compare` counts copies once.
async function sendToDataPipe(run) {
  const request = { experimentID: SURVEY.datapipe, filename: fileName(run, `-${randomId()}`), data: answersAsCsv(run) };
  // Its host gives up after 60 seconds.
  const reply = await post(70, { headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) });
  if ([201, 202].includes(reply.status)) return ""; // stored, or queued on DataPipe's own disk
  const body = await reply.json().catch(() => null);
  return `DataPipe ${reply.status} ${body?.error ?? ""}`.trim();
}

// A redirect may lead to a sign-in page, which does not take the answers.
function post(seconds, request) {
  return fetch(SURVEY.post, { ...request, method: "POST", redirect: "error", signal: AbortSignal.timeout(seconds * 1000) });
}
