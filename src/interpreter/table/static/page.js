// What every page has: its wording, its cloth, a passing notice and a standing mistake.

import { fill, html, redraw } from "./dom.js";

const TOAST_MS = 3500;
let phrases = { ...document.getElementById("toast").dataset };
let toastTimer;

export function dress({ title, colour, language, direction, phrases: given }) {
  phrases = given;
  document.title = title;
  document.documentElement.lang = language.replaceAll("_", "-");
  document.documentElement.dir = direction;
  document.documentElement.style.setProperty("--cloth", colour || null);
}

export function say(key, values = {}) {
  return (phrases[key] ?? key).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function toast(text, { bad = false, stay = false, detail = "" } = {}) {
  const node = document.getElementById("toast");
  clearTimeout(toastTimer);
  const quoted = detail && html("samp", { lang: "en", dir: "ltr" }, detail);
  fill(node, text && html("p", { class: bad && "bad" }, text, quoted));
  if (!stay) toastTimer = setTimeout(() => fill(node), TOAST_MS + 25 * (text + detail).length);
}

export function showMistake(text) {
  const node = document.getElementById("mistake");
  node.hidden = !text;
  redraw(node, [text, say("mistake")], () =>
    html(
      "details",
      { open: true },
      html("summary", {}, say("mistake")),
      html("pre", { dir: "auto" }, text),
    ),
  );
}

export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}
