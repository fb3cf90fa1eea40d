// How many there are of each kind: in a supply, in a purse, or in a pile that lies face up.

import { html } from "./dom.js";
import { printed } from "./pieces.js";

const MOST_LOOSE = 6;

/**
 * A kind that has something to read is a card with its count. Any other is a count with its name.
 * @param {{word: string, glyph?: string, about?: string}} kind
 * @param {number | string | null} count
 * @param {object} attributes
 */
export function tally(kind, count, attributes) {
  const said = String(count ?? "–");
  const label = { "aria-label": [`${kind.word}: ${said}`, kind.about].filter(Boolean).join(" · ") };
  if (kind.about) {
    const supply = { ...attributes, ...label, class: count === 0 && "spent" };
    return html("div.entry.target.supply", supply, printed(kind), html("b.tally", {}, said));
  }
  return html(
    "div.entry.target.amount",
    { title: kind.word, ...attributes, ...label },
    html("b.number", {}, kind.glyph && html("small", {}, kind.glyph), said),
    html("span", {}, kind.word),
  );
}

/**
 * In a large pile of cards, equal ones lie on each other, unless several may be chosen from it.
 * @param {Values} values
 * @param {string} name
 * @param {string} type
 * @param {unknown[]} pile
 */
export function isGrouped(values, name, type, pile) {
  const fields = Object.values(values.scene.events).flatMap((event) => event.fields);
  const isPicked = fields.some((x) => x.several && x.type === type && [name, ""].includes(x.source));
  return pile.length > MOST_LOOSE && !isPicked && Boolean(values.look(type, pile[0]).about);
}

/**
 * @param {Values} values
 * @param {string} type
 * @param {unknown[]} pile
 */
export function contents(values, type, pile) {
  const words = pile.map((each) => values.look(type, each).word);
  const counted = [...new Set(words)].map((word) => {
    const count = words.filter((each) => each === word).length;
    return count > 1 ? `${count}\u00a0×\u00a0${word}` : word;
  });
  return pile.length > 1 && counted.join(", ");
}
