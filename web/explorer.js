// Every item in one table, to search and to sort.

import { make, scrolling } from "./dom.js";
import { cell, heading } from "./scores.js";

const FIRST_ROWS = 15;

export function explorer(root, data) {
  const items = data.items.map((item, at) => ({ ...item, gap: data.gaps[at] }));
  const columns = [
    { name: "Sentence", key: (item) => item.sentence, rising: true },
    { name: "Disagreement", key: (item) => item.gap },
    ...data.who.map((who, place) => ({ ...who, key: (item) => item.scores[place] })),
  ];
  const state = { column: columns[1], rising: false, whole: false };

  const search = make("input", { type: "search", oninput: update });
  const conditions = [...new Set(items.map((item) => item.condition))];
  const filter = make(
    "select",
    { onchange: update },
    make("option", { value: "" }, "All"),
    conditions.map((name) => make("option", {}, name)),
  );
  const headings = columns.map((column) =>
    heading(column, make("button", { type: "button", onclick: () => sortBy(column) }, column.name)),
  );
  const body = make("tbody");
  const status = make("p", { role: "status" });
  const more = make("button", { type: "button", onclick: () => ((state.whole = !state.whole), update()) });

  function sortBy(column) {
    state.rising = column === state.column ? !state.rising : Boolean(column.rising);
    state.column = column;
    update();
  }

  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    const { key } = state.column;
    const found = items
      .filter((item) => [item.condition, ""].includes(filter.value))
      .filter((item) => words.every((word) => item.sentence.toLowerCase().includes(word)))
      .sort((a, b) => (state.rising ? 1 : -1) * ((key(a) > key(b)) - (key(a) < key(b))));
    const shown = state.whole ? found : found.slice(0, FIRST_ROWS);
    body.replaceChildren(...shown.map((item) => row(item, data)));
    status.textContent = found.length ? `Showing ${shown.length} of ${found.length}.` : "No sentence matches.";
    more.textContent = state.whole ? "Show fewer" : "Show all";
    more.hidden = found.length <= FIRST_ROWS;
    headings.forEach((each, at) => {
      each.ariaSort = columns[at] !== state.column ? null : state.rising ? "ascending" : "descending";
    });
  }

  root.append(
    make("div", { class: "filters" }, make("label", {}, "Search", search), make("label", {}, "Condition", filter)),
    scrolling("The items", make("table", {}, make("thead", {}, make("tr", {}, headings)), body)),
    status,
    more,
  );
  update();
}

const row = (item, data) =>
  make(
    "tr",
    {},
    make("th", { scope: "row" }, item.sentence, make("small", {}, item.condition)),
    make("td", { class: "number" }, item.gap.toFixed(0)),
    data.who.map((who, place) => cell(who, item.scores[place], data.scale)),
  );
