// Showing a run's trials, with jsPsych.
"use strict";

// The page uses no sound or video, which is what safe mode is about.
const newJsPsych = (display_element) => initJsPsych({ display_element, use_webaudio: false, override_safe_mode: true });
const { randomization } = newJsPsych();
// Milliseconds before each trial, so that a double tap does not answer it too.
const GAP = 300;
// The key for each button. A scale with points outside 0 to 9 has none.
const KEYS = !POINTS ? ["1", "2"] : POINTS.every((point) => point >= 0 && point <= 9) ? POINTS.map(String) : [];

// Shows the trials that have no answer yet, and hands each answer to `record`, until `signal` aborts.
async function runTrials(run, record, signal) {
  const { trials, answers } = run;
  const whileShown = (action) => (value) => signal.aborted || action(value);
  const practice = trials.filter(({ row }) => isPractice(row)).length;
  const timeline = trials.flatMap((trial, at) => {
    if (at < answers.length) return [];
    const counted = at < practice ? ["practice_count", at, practice] : ["count", at - practice, trials.length - practice];
    const asked = question(trial, whileShown(record), () => showCount(...counted));
    return practice && at === practice ? [endOfPractice(), asked] : [asked];
  });
  for (const each of timeline) each.on_load = whileShown(each.on_load);

  // jsPsych cannot take a trial back, so each sitting has its own, which is dropped with its stage.
  const stage = make("div", {});
  element("trial").replaceChildren(stage);
  signal.addEventListener("abort", () => stage.remove());
  element("whose").replaceChildren(...say("whose_run", { participant: run.participant, time: timeOf(run) }));
  element("count").replaceChildren();
  addEventListener("keydown", chooseByKey, { signal });
  await new Promise((done) => setTimeout(done, GAP));
  await newJsPsych(stage).run(timeline);
}

function question(trial, record, count) {
  const shown = describeTrial(trial);
  // A check is in the page's language, and an item may be in another.
  const sentence = shown.kind === "check" ? stimulus({}, ...say(`${TASK}_check`, { answer: shown.expected })) : stimulus({ dir: "auto" }, shown.sentence);
  const ends = POINTS && make("p", { className: "ends" }, endLabel("rating_low"), endLabel("rating_high"));
  return {
    ...screen(sentence, responsesTo(shown), TASK, count),
    prompt: ends?.outerHTML,
    on_finish: ({ response, rt }) => record(answerTo(trial, response, rt)),
  };
}

function endOfPractice() {
  return screen(stimulus({}, ...say("practice_over")), [SURVEY.words.continue], "pause", () => element("count").replaceChildren());
}

const endLabel = (word) => make("span", { id: word }, ...say(word));
const stimulus = (properties, ...text) => make("p", { ...properties, className: "sentence", tabIndex: -1 }, ...text);

// The plugin takes markup, so every text is escaped by way of an element.
function screen(sentence, choices, task, count) {
  return {
    type: jsPsychHtmlButtonResponse,
    stimulus: sentence.outerHTML,
    choices,
    button_html(choice) {
      const made = make("button", { dir: task === "rating" ? "ltr" : "auto" }, choice);
      const end = task === "rating" ? SURVEY.scale.indexOf(choice) : -1;
      if (end >= 0) made.setAttribute("aria-describedby", ["rating_low", "rating_high"][end]);
      return made.outerHTML;
    },
    post_trial_gap: GAP,
    on_load() {
      element("running").dataset.task = task;
      count();
      document.querySelector(".sentence").focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  };
}

function showCount(word, done, total) {
  element("count").replaceChildren(...say(word, { number: done + 1, total }));
  Object.assign(document.querySelector("progress"), { max: total, value: done });
}

function chooseByKey({ key, code, repeat, ctrlKey, altKey, metaKey }) {
  if (repeat || ctrlKey || altKey || metaKey || element("running").dataset.task !== TASK) return;
  // On a French or Persian keyboard, the top row gives other characters.
  const digit = /^Digit\d$/.test(code) ? code.at(-1) : key;
  element("trial").querySelectorAll("button")[KEYS.indexOf(digit)]?.click();
}
