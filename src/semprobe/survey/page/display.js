// Showing one section of the page at a time, with its words always as text.
"use strict";

const element = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A text of the words file, filled in. Each value keeps its own direction, as -3 must.
function say(word, values = {}) {
  return SURVEY.words[word].split(/\{(\w+)\}/).map((part, at) => (at % 2 ? make("bdi", {}, values[part]) : part));
}

const timeOf = (run) => new Date(run.started).toLocaleString(SURVEY.words.language, { dateStyle: "medium", timeStyle: "short" });
const paragraph = (word, values) => make("p", {}, ...say(word, values));
const button = (word, onclick, values) => make("button", { id: word, onclick }, ...say(word, values));

let onShow = new AbortController();

// Shows one section and hides the rest. Of its new `contents`, those that are false are left out.
// Returns a signal that aborts when the next is shown, so that nothing acts for a hidden section.
function show(id, ...contents) {
  onShow.abort();
  onShow = new AbortController();
  if (contents.length) element(id).replaceChildren(...contents.filter(Boolean));
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  return onShow.signal;
}

function complain(word, values) {
  element("problem").replaceChildren(...say(word, values));
  element("problem").hidden = false;
}
