// Says what a seat is to do next, and marks what it has sealed.

import { html } from "./dom.js";
import { say } from "./page.js";

const GAP = "\ufffc"; // where the server has left room for the actions' words

/** @param {string[]} words */
export function either(words) {
  const locales = [];
  try {
    locales.push(...Intl.getCanonicalLocales(document.documentElement.lang));
  } catch {
    // A rule file may call its language anything.
  }
  return new Intl.ListFormat(locales, { type: "disjunction" }).format(words);
}

/**
 * One sentence for each thing that is asked. Actions that ask the same share theirs.
 * @param {Scene} scene
 * @param {{action: string, field: {question: string, shared: string, about: string}}[]} questions
 */
export function prompt(scene, questions) {
  const sentences = [...new Set(questions.map(({ field }) => field.shared))].map((shared) => {
    const alike = questions.filter(({ field }) => field.shared === shared);
    if (alike.length === 1) return alike[0].field.question;
    return shared.replace(GAP, () => either(alike.map(({ action }) => scene.events[action].word)));
  });
  return [...sentences, questions.length === 1 ? questions[0].field.about : ""].join(" ").trim();
}

/**
 * For a click that does nothing.
 * @param {Scene} scene
 * @param {{questions: Parameters<typeof prompt>[1], texts: string[]}} moves
 */
export function whatFirst(scene, { questions, texts }) {
  if (questions.length) return prompt(scene, questions);
  const words = texts.map((text) => scene.events[text.split(" ")[0]].word);
  return words.length ? say("use_button", { actions: either(words) }) : say("not_your_turn");
}

/**
 * The place on which a seat's last move ended, if every move now open to it starts from there.
 * @param {{seat: number, open: {action: string, args: string[], fields: any[]}[]}} moves
 * @param {Frame} frame
 * @param {Values} values
 */
export function stillSelected({ seat, open }, frame, values) {
  const [first] = open;
  if (!first || first.args.length < 2 || first.fields[0].several) return undefined;
  if (open.some(({ action, args }) => action !== first.action || args[0] !== first.args[0]))
    return undefined;
  const last = Object.values(frame.latest[first.action] ?? {});
  const { type } = first.fields[0];
  const isSame = last[0] === seat && values.typed(type, last.at(-1)) === first.args[0];
  return isSame && first.fields.at(-1).type === type
    ? new Map([[first.action, first.args[0]]])
    : undefined;
}

/**
 * Where a few places take one action and many take another, the few stand out: a step among walls.
 * @param {Map<Element, Map<string, string>>} lit the actions that each node answers
 */
export function markRare(lit) {
  const actions = [...lit.values()].flatMap((answers) => [...answers.keys()]);
  const count = (/** @type {string} */ action) => actions.filter((each) => each === action).length;
  const rare = [...new Set(actions)].filter((action) => 4 * count(action) < lit.size);
  for (const [node, answers] of lit) {
    node.classList.toggle(
      "rare",
      rare.some((action) => answers.has(action)),
    );
  }
}

/**
 * Outlines the pieces of a seat's own sealed move, and gives a line that says it.
 * @param {Element} root
 * @param {{move: string, text: string} | null | undefined} sealed
 * @param {Scene} scene
 */
export function markSealed(root, sealed, scene) {
  for (const node of root.querySelectorAll(".sealed")) node.classList.remove("sealed");
  if (!sealed) return null;
  const [action, ...words] = sealed.move.split(" ");
  const targets = /** @type {Target[]} */ (
    [".front", ".stage"].flatMap((x) => [...root.querySelectorAll(`${x} .target`)])
  );
  words.forEach((word, n) => {
    const { type } = scene.events[action].fields[n];
    for (const text of word.split("+")) {
      const fits = (/** @type {Target} */ node) =>
        node.picks?.[0].type === type && node.picks?.[0].text === text && !node.matches(".sealed");
      targets.find(fits)?.classList.add("sealed");
    }
  });
  return html("span.own-seal", {}, `🔒 ${say("sealed_own")} ${sealed.text}`);
}
