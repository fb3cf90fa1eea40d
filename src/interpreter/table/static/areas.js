// One area of the table: a board, or else a value, a hand, a pile, or a row of those.

import { Board } from "./board.js";
import { animate, fill, html, range, redraw, svg } from "./dom.js";
import { boxed, counter, piece, print, printed } from "./pieces.js";
import { contents, isGrouped, tally } from "./tallies.js";
import { SEAT, held, hiddenCount, inFull } from "./values.js";

const MOST_IN_HAND = 60;
const SHAKE = { rotate: ["0deg", "-16deg", "13deg", "-9deg", "5deg", "0deg"], scale: [1, 1.07, 1] };

export function hasPlaces(area, { type }) {
  const laidOut = ["grid", "ring", "track", "wheels", "map", "pits", "points", "row"].includes(area.as);
  if (area.tallies) return false;
  return laidOut && (type.is === "list" || type.of.is === "value");
}

export class Area {
  /** With `acrossSeats`, one row holds every seat's value. */
  constructor(values, area, { seat, narrow, acrossSeats = false }) {
    Object.assign(this, { values, area, seat, narrow, acrossSeats });
    this.thing = values.scene.things[area.name];
    this.body = html("div.contents");
    this.node = html(
      "section.area",
      { "data-name": area.name, "aria-label": this.thing.word },
      this.body,
      html("h3", {}, this.thing.word),
    );
    this.node.seat = seat;
    const sources = values.ownSources;
    this.node.classList.toggle("aside", sources.length > 0 && !sources.includes(area.name) && !area.click);
    this.body.action = area.click;
    this.body.classList.toggle("target", Boolean(area.click));
  }

  show(frame) {
    const { values, area, thing } = this;
    const read = (name, seat = this.seat) => values.read(frame, name, seat);
    const value = this.acrossSeats ? this.round(frame) : read(area.name);
    if (hasPlaces(area, thing) && hiddenCount(value) === undefined)
      return this.showBoard(frame, value);
    const others = this.acrossSeats ? [] : area.with.map((name) => read(name));
    const shape = this.acrossSeats ? { is: "per", index: SEAT, of: thing.type } : thing.type;
    const before = new Set([...this.body.querySelectorAll("[data-id]")].map((n) => n.dataset.id));
    const first = !this.body.firstChild;
    redraw(this.body, [value, others], () => this.draw(shape, value, others, ""));
    this.board = null;
    this.node.classList.toggle(
      "bare",
      !area.click && (value === null || (hiddenCount(value) ?? value?.length) === 0),
    );
    const happened = (name) =>
      frame.events.some((event) => event.name === name && this.isOwn(event));
    for (const node of this.body.querySelectorAll("[data-id]")) {
      if (thing.source === "event" && happened(area.name)) {
        animate(node, { rotate: ["-280deg", "14deg", "0deg"], scale: [0.4, 1.2, 1] }, 600);
      } else if (happened(area.click)) {
        animate(node, SHAKE, 380);
      } else if (!first && !before.has(node.dataset.id)) {
        animate(node, { scale: [0.6, 1.12, 1], opacity: [0, 1, 1] }, 320);
      }
    }
  }

  /** Every seat's value. When the last move of a round clears them all, they stay until the next. */
  round(frame) {
    const { values, area, last = [] } = this;
    const now = values.all(SEAT).map((seat) => values.read(frame, area.name, seat));
    const move = frame.events.find((event) => event.move);
    const field =
      move && values.scene.events[move.name].fields.find((f) => f.type === this.thing.type.of);
    const seat = move && Object.values(move.values)[0];
    this.last = now;
    const completes = field && last.every((each, n) => (each === null) === (n === seat));
    if (now.some((each) => each !== null) || frame.history) this.past = null;
    else if (completes && last.length) this.past = last.with(seat, move.values[field.name]);
    this.node.classList.toggle("past", Boolean(this.past));
    return this.past ?? now;
  }

  isOwn(event) {
    return this.seat === undefined || !event.move || Object.values(event.values)[0] === this.seat;
  }

  showBoard(frame, value) {
    const length = this.thing.type.is === "list" ? value.length : null;
    this.node.hidden = length === 0;
    if (length === 0) return;
    if (!this.board || this.board.length !== length) {
      this.board = new Board(this.values, this.area, this.seat, length, this.narrow);
      const [, , width, height] = this.board.layout.box;
      const viewBox = this.board.layout.box.join(" ");
      redraw(this.body, "board", () => []);
      fill(this.body, svg("svg", { viewBox, role: "group" }, this.board.drawing));
      this.node.classList.add("board", `with-${this.area.as}`);
      this.node.style.setProperty("--aspect", width / height);
      this.node.style.setProperty("--widest", `${width * 1.7}px`);
    }
    this.board.show(frame);
  }

  draw(shape, value, others, id) {
    if (shape.is === "value") return this.single(shape.of, value, others, id);
    if (shape.is !== "per") return this.several(shape, value, id);
    const { values } = this;
    const entries = values.all(shape.index).map((key) => {
      const place = values.look(shape.index, key);
      const about = place.about && inFull(place);
      const told = { title: about, "aria-label": about, "data-about": about };
      const attributes = { "data-value": values.typed(shape.index, key), ...told };
      const node = this.area.tallies ? tally(place, value[key], attributes) : html(
        "div.entry.target",
        attributes,
        this.draw(
          shape.of,
          value[key],
          others.map((each) => each[key]),
          `${id}/${key}`,
        ),
        html("span", {}, place.word),
        print(place),
      );
      node.picks = values.picks(shape.index, key).map((pick) => ({ ...pick, place: true }));
      return node;
    });
    return html("div.entries", {}, entries);
  }

  single(key, value, others, id, inHand = false) {
    const { values, area } = this;
    const shape = area.piece || values.usualPiece(key, inHand);
    const { look, badges, word } = values.layered(area, key, value, others);
    const attributes = {
      "data-id": `${id}/${value}`,
      title: inFull(look, word),
      role: "img",
      "aria-label": inFull(look, word),
      "data-about": look.about && inFull(look, word),
    };
    if (shape === "plain") {
      return html("b.number", attributes, look.hidden ? "?" : look.empty ? "–" : word);
    }
    if (shape === "counters" && this.seat !== undefined && !look.empty && !look.hidden) {
      const one = () => boxed(counter(look));
      const count = Math.max(0, Math.min(look.number, MOST_IN_HAND));
      return html("span.tokens", attributes, html("b.number", {}, word), range(count).map(one));
    }
    const node = html("span.held", attributes, boxed(piece(shape, look, badges), shape));
    const isCard = shape === "card" || (shape === "tile" && !area.piece && !look.glyph);
    if (isCard && look.about && !badges.length) node.append(printed(look));
    node.classList.toggle("vacant", Boolean(look.empty) && shape !== "ball");
    return node;
  }

  several(shape, value, id) {
    const { values, area } = this;
    const count = hiddenCount(value) ?? value.length;
    const stacked = area.as === "pile" || this.thing.unseen || !Array.isArray(value);
    const all = Array.isArray(value) ? value : Array(Math.min(count, 3)).fill("?");
    const grouped = !stacked && shape.is === "pile" && isGrouped(values, area.name, shape.of, all);
    const shown = (grouped ? [...new Set(all)] : all).slice(stacked ? -3 : -MOST_IN_HAND);
    const nodes = shown.map((each, n) => {
      const node = this.single(shape.of, each, [], `${id}/${n - shown.indexOf(each)}`, true);
      if (each !== "?" && each !== null && !area.click) {
        node.classList.add("target");
        node.picks = values.picks(shape.of, each);
        node.dataset.value = node.picks[0].text;
      }
      const copies = grouped ? all.filter((other) => other === each).length : 1;
      if (copies > 1) node.append(html("b.tally.copies", {}, `×${copies}`));
      return node;
    });
    const size = (stacked || (!grouped && count > shown.length)) && html("b.tally", {}, String(count));
    const gap = count === 0 && this.single(held(shape), null, [], id, true);
    const listed = stacked && Array.isArray(value) && contents(values, shape.of, value);
    if (listed) for (const node of nodes) node.removeAttribute("data-about");
    const attributes = { "data-about": listed };
    const folded = !stacked && id === "" && count > 0 && { "data-about": contents(values, shape.of, value) };
    return [
      html(stacked ? "div.stack" : "div.hand", attributes, nodes, gap, count > 0 && size),
      folded && this.node.matches(".aside") && html("b.tally.size", folded, String(count)),
    ];
  }
}
