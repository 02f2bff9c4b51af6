// Whose a run is.
//
// A page owns a run only once someone has pressed Start on it, which always makes a new one, or
// has said there that the run is theirs. One page owns a run at a time.
"use strict";

const randomId = () => crypto.getRandomValues(new Uint32Array(2)).reduce((id, part) => id + part.toString(36), "");
const PAGE = randomId();

function beginRun(link, list, trials) {
  return {
    format: RUN_FORMAT,
    key: RUN_PREFIX + randomId(),
    survey: SURVEY.id,
    scale: SURVEY.scale?.join("-"),
    participant: link.name || `p${randomId()}`,
    isGuest: !link.name,
    prolific: link.prolific,
    started: new Date().toISOString(),
    list,
    trials,
    answers: [],
  };
}

// Makes this page the owner. Returns a test of whether another page has taken the run since.
function own(run) {
  // So that a reload finds this run, whatever other tabs have begun.
  history.replaceState(run.key, "");
  keep(Object.assign(run, { owner: PAGE, edition: SURVEY.edition }));
  return () => (recall(run.key)?.owner ?? PAGE) !== PAGE;
}

// Returns the runs that whoever opened this link may be coming back to, the likeliest first.
function runsToOffer(link) {
  const runs = heldRuns().filter((run) => SURVEY.access.resumed.includes(run.edition)).reverse();
  const hasList = (run) => !link.list || run.list === link.list;
  if (link.name) {
    const { session_id } = link.prolific;
    const theirs = runs.filter((run) => run.participant === link.name && (run.prolific?.session_id ?? session_id) === session_id);
    return [...theirs.filter(hasList), ...theirs].slice(0, 1);
  }
  // A run that was sent after its participant had left still owes them the news, and their code.
  const isOpen = (run) => !isFinished(run) || (SURVEY.post && !run.toldSent);
  const ofThisTab = runs.filter((run) => run.key === history.state);
  const others = runs.filter((run) => run.key !== history.state && run.isGuest && hasList(run) && isOpen(run));
  return [...ofThisTab, ...others];
}
