// The form's variants. Those that all exclude each other are one choice.

import { html } from "./dom.js";
import { say } from "./page.js";

/** @typedef {{name: string, word: string, about: string, on: boolean, rivals: string[]}} Variant */

/**
 * Choosing a variant drops its rivals, so that no choice is ever refused for them.
 * @param {Variant[]} variants
 * @param {(names: string[]) => void} choose
 */
export function variantRows(variants, choose) {
  const chosen = variants.filter(({ on }) => on).map(({ name }) => name);
  const without = (/** @type {string[]} */ names) => chosen.filter((each) => !names.includes(each));
  const circle = (/** @type {Variant} */ { name, rivals }) => String([name, ...rivals].sort());

  /**
   * @param {Pick<Variant, "word" | "about" | "on">} variant
   * @param {string[]} result what is chosen after a click
   * @param {string} [group]
   */
  function row({ word, about, on }, result, group) {
    const kind = group ? { type: "radio", name: group } : { type: "checkbox" };
    const input = html("input", {
      ...kind,
      checked: on,
      "aria-label": word,
      onchange: () => choose(result),
    });
    return html(
      "label.variant",
      {},
      input,
      html("span", {}, html("b", {}, word), html("small", {}, about)),
    );
  }

  return variants.map((variant) => {
    const { name, on, rivals } = variant;
    const group = variants.filter((each) => circle(each) === circle(variant));
    if (!rivals.length || group.length <= rivals.length) {
      return row(variant, on ? without([name]) : [...without(rivals), name]);
    }
    if (variant !== group[0]) return null;
    const others = without([name, ...rivals]);
    const none = { word: say("no_variant_chosen"), about: "", on: others.length === chosen.length };
    const rows = group.map((each) => row(each, [...others, each.name], name));
    return html("div.exclusive", { role: "radiogroup" }, rows, row(none, others, name));
  });
}
