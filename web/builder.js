// The reader picks a sentence's parts, and each model's bar moves.

import { choices, make, picked } from "./dom.js";
import { SCALES, colours } from "./scores.js";

const LEGENDS = { verb: "Verb", object: "Object", unit: "Time unit" };

export function builder(root, data) {
  const groups = data.parts.map((part) =>
    choices(LEGENDS[part], [...new Set(data.items.map((item) => item[part]))], {
      checked: (_, place) => place === 0,
    }),
  );
  const sentence = make("p", { class: "sentence" });
  const rows = data.who.map((who) =>
    make("li", { style: colours(who) }, make("span", {}, who.name), make("span", { class: "bar" }), make("span")),
  );

  function update() {
    const wanted = groups.flatMap(picked);
    const item = data.items.find((each) => data.parts.every((part, at) => each[part] === wanted[at]));
    sentence.textContent = item.sentence;
    item.scores.forEach((share, at) => {
      rows[at].style.setProperty("--length", share);
      rows[at].lastChild.textContent = `${SCALES.share.text(share)} for`;
    });
  }

  root.append(
    make("div", { onchange: update }, groups),
    make("div", { "aria-live": "polite", "aria-atomic": "true" }, sentence, make("ul", { class: "bars" }, rows)),
  );
  update();
}
