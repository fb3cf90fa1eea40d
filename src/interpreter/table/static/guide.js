// "How to play": the rules in their author's words, with the exact retelling a click away.

import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { button, say } from "./page.js";

/** @typedef {{title: string, about: string, rules: string[], steps: [number, string][]}} Entry */
/** @typedef {{opening: string[], sections: [string, Entry[]][]}} Guide */

const UNFOLDED = 3; // sections: play, moves and the end come first

/** @param {Entry} entry */
function told({ title, about, rules, steps }) {
  const lines = steps.map(([depth, text]) => html("li", { "--depth": String(depth) }, text));
  const exact = lines.length > 0 && html("ul.steps", {}, lines);
  const limits = rules.map((rule) => html("li", {}, rule));
  return html(
    "article",
    {},
    title && html("h4", {}, title),
    about && html("p", {}, about),
    about && limits.length > 0 && html("ul", {}, limits),
    about && exact ? html("details", {}, html("summary", {}, say("exactly")), exact) : exact,
  );
}

/** @param {Guide} guide */
export function guideButton({ opening, sections }) {
  const open = () =>
    openDialog(
      "guide",
      say("how_to_play"),
      opening.map((text) => html("p.opening", { dir: "auto" }, text)),
      sections.map(([heading, entries], n) =>
        html(
          "details",
          { open: n < UNFOLDED },
          html("summary", {}, html("h3", {}, heading)),
          entries.map(told),
        ),
      ),
    );
  return button(say("how_to_play"), open, { class: "how" });
}
