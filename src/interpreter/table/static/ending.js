// Why the game ended, and how the scores arose.

import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { button, say } from "./page.js";

/**
 * @typedef {object} Ending
 * @property {string} reason
 * @property {[string, string][]} terms those that the reason uses
 * @property {string[]} figures for each seat
 * @property {[string, string][]} scoring the rule, and the terms that it uses
 * @property {[string, string][][]} gains for each seat: an amount, and what was told with it
 */

/** @param {[string, string][]} terms */
const defined = (terms) =>
  terms.map(([term, text]) => html("p", {}, term && html("b", {}, `${term}: `), text));

/**
 * @param {Ending} ending
 * @param {{name: string}[]} seats
 */
function account({ reason, terms, figures, scoring, gains }, seats) {
  const players = seats.map(({ name }, seat) => {
    const rows = gains[seat].map(([amount, text]) =>
      html("tr", {}, html("th", { dir: "ltr" }, amount), html("td", {}, text)),
    );
    return [html("h3", {}, `${name} – ${figures[seat]}`), html("table", {}, rows)];
  });
  const opening = html("p.opening", {}, reason);
  openDialog("account", say("scoring"), opening, defined([...terms, ...scoring]), players);
}

/**
 * @param {Ending | null} ending
 * @param {{name: string}[]} seats
 */
export function explained(ending, seats) {
  if (!ending) return null;
  const isScored = ending.scoring.length > 0 && ending.figures.some(Boolean);
  const { reason, scoring } = ending;
  const terms = [...ending.terms, ...(reason ? scoring : [])];
  const rule = isScored ? "" : scoring.map(([, text]) => text).join(" ");
  const define = () =>
    openDialog("account", say("terms"), html("p.opening", {}, reason), defined(terms));
  return [
    html("p.reason", {}, reason || rule),
    isScored && button(say("scoring"), () => account(ending, seats)),
    !isScored && terms.length > 0 && button(say("terms"), define),
  ];
}
