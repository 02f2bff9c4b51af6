// Showing one subject's score: a share for "for", or a rating.

import { make } from "./dom.js";

export const signed = (value, places) =>
  (Number(value.toFixed(places)) || 0).toFixed(places).replace("-", "−");

export const SCALES = {
  share: { text: (value) => `${Math.round(100 * value)}%`, length: (value) => value },
  rating: { text: (value) => signed(value, 1), length: (value) => (value + 3) / 6 },
  cosine: { text: (value) => signed(value, 2), length: (value) => (value + 1) / 2 },
};

export const colours = (who) => `--light: ${who.light}; --dark: ${who.dark}`;
const apart = (who) => (who.name === "People" ? "number people" : "number");

export const heading = (who, content = who.name) =>
  make("th", { scope: "col", class: apart(who) }, content);

export function cell(who, value, scaleName) {
  const scale = SCALES[who.name.endsWith("cosine") ? "cosine" : scaleName];
  const bar = make("span", { class: "bar", style: `${colours(who)}; --length: ${scale.length(value)}` });
  return make("td", { class: apart(who) }, scale.text(value), bar);
}
