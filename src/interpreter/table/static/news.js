// What has happened since a player's own last move. It stays until they move again.

import { GLIMPSE_MS } from "./board.js";
import { fill, html, redraw } from "./dom.js";
import { say } from "./page.js";
import { boxed, pawn, piece } from "./pieces.js";
import { SEAT, held } from "./values.js";

/** @typedef {{name: string, move: boolean, values: Record<string, any>, text: string, fleeting: boolean}} Told */
/** @typedef {{name: string, type: string}} Field */

const FLEETING_MS = GLIMPSE_MS + 600;
const MOST_FLEETING = 4;

export class News {
  /** @param {Values} values */
  constructor(values) {
    this.values = values;
    this.lasting = html("span");
    this.passing = html("span");
    this.text = html("p", {}, this.lasting, this.passing);
    this.node = html("div.news", { "aria-live": "polite" }, this.text);
    this.text.addEventListener("click", () => this.node.classList.toggle("unfolded"));
    new ResizeObserver(() => (this.text.scrollTop = this.text.scrollHeight)).observe(this.text);
    this.shown = html("section.just-shown", { "aria-label": say("just_shown") });
    const secrets = Object.values(values.scene.things).filter((x) => x.secret && x.per_seat);
    this.secretTypes = new Set(secrets.map((thing) => held(thing.type)));
  }

  /** @param {Frame} frame */
  show({ events, since, view, ending }) {
    redraw(this.lasting, since, () => since.map((/** @type {Told} */ each) => this.line(each)));
    const isOwn = (/** @type {Told} */ each) =>
      each.move && this.values.scene.seats[Object.values(each.values)[0]]?.mine;
    const fleeting = events.filter(
      (/** @type {Told} */ x) => x.fleeting && !(view.racing && isOwn(x)),
    );
    if (fleeting.length) {
      const lines = fleeting.slice(-MOST_FLEETING).map((/** @type {Told} */ x) => this.line(x));
      fill(this.passing, lines);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.forget(), FLEETING_MS);
    }
    const isTurnedUp = Object.values(ending?.shown ?? {})
      .flat()
      .some((each) => each !== "?");
    const laid = view.racing ? [] : this.laid(since, isTurnedUp);
    this.shown.hidden = laid.length === 0;
    redraw(this.shown, laid, () => this.row(laid));
    if (events.length) this.node.classList.remove("unfolded");
    this.node.classList.toggle("long", this.text.scrollHeight > this.text.clientHeight + 2);
    this.text.scrollTop = this.text.scrollHeight;
  }

  /** Afterwards what was fleeting is nowhere in the page. */
  forget() {
    fill(this.passing);
  }

  /**
   * @param {Told} event
   * @returns {[string, any][]} the type and value of each thing that it names
   */
  things(event) {
    return this.values.scene.events[event.name].fields
      .flatMap((/** @type {Field} */ { name, type }) =>
        [event.values[name]].flat().map((x) => [type, x]),
      )
      .filter((/** @type {[string, any]} */ [, value]) => value !== null && value !== "?");
  }

  /** @param {Told} event */
  line(event) {
    const { values } = this;
    const pictures = this.things(event)
      .map(([type, value]) => [values.pieceFor(type), values.look(type, value)])
      .filter(([shape, look]) => shape === "die" || (shape && look.name && look.glyph))
      .map(([shape, look]) => boxed(piece(shape, look), shape));
    return html("span.told", {}, pictures, event.text, " ");
  }

  /**
   * What each seat last laid open: a sealed move, or a thing of a kind that players keep secret.
   * @param {Told[]} since
   * @param {boolean} isTurnedUp whether the secrets lie face up in their own places
   */
  laid(since, isTurnedUp) {
    /** @type {Map<number, {seat: number, word: string, things: [string, any][]}>} */
    const found = new Map();
    for (const event of since) {
      const { sealed, word } = this.values.scene.events[event.name];
      const all = this.things(event);
      const seat = event.move ? Object.values(event.values)[0] : all.find(([x]) => x === SEAT)?.[1];
      const isShown = (/** @type {string} */ type) =>
        !event.move && !isTurnedUp && this.secretTypes.has(type);
      const things = all.filter(([type]) => sealed || (type !== SEAT && isShown(type)));
      if (typeof seat === "number" && things.length) found.set(seat, { seat, word, things });
    }
    return [...found.values()].sort((a, b) => a.seat - b.seat);
  }

  /** @param {ReturnType<News["laid"]>} laid */
  row(laid) {
    const { values } = this;
    return laid.map(({ seat, word, things }) => {
      const looks = things.map(([type, value]) => [
        values.pieceFor(type),
        values.look(type, value),
      ]);
      const label = `${values.scene.seats[seat].name}, ${word}: ${looks.map((x) => x[1].word).join(", ")}`;
      const pictures = looks.map(([shape, look]) =>
        shape && (look.glyph || look.parts?.length || look.word.length < 4)
          ? boxed(piece("card", look), "card")
          : html("b", {}, look.word),
      );
      const attributes = { role: "img", title: label, "aria-label": label };
      return html("div.laid", attributes, boxed(pawn(seat)), html("small", {}, word), pictures);
    });
  }
}
