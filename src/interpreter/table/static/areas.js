// One area of the table: a board, or else a value, a hand, a pile, or a row of those.

import { Board } from "./board.js";
import { animate, fill, html, redraw, svg } from "./dom.js";
import { boxed, piece } from "./pieces.js";
import { SEAT, held, hiddenCount } from "./values.js";

const MOST_IN_HAND = 60;
const SHAKE = { rotate: ["0deg", "-16deg", "13deg", "-9deg", "5deg", "0deg"], scale: [1, 1.07, 1] };

export function hasPlaces(area, { type }) {
  const laidOut = ["grid", "ring", "track", "wheels", "row"].includes(area.as);
  return laidOut && (type.is === "list" || type.of.is === "value");
}

export class Area {
  /** With `acrossSeats`, one row holds every seat's value. */
  constructor(values, area, { seat, narrow, acrossSeats = false }) {
    Object.assign(this, { values, area, seat, narrow, acrossSeats });
    this.thing = values.scene.things[area.name];
    this.body = html("div.contents");
    this.node = html("section.area", { "data-name": area.name, "aria-label": this.thing.word },
      this.body,
      html("h3", {}, this.thing.word),
    );
    this.node.seat = seat;
  }

  show(frame) {
    const { values, area, thing } = this;
    const read = (name, seat = this.seat) => values.read(frame, name, seat);
    const value = this.acrossSeats ? values.all(SEAT).map((s) => read(area.name, s)) : read(area.name);
    if (hasPlaces(area, thing) && hiddenCount(value) === undefined) return this.showBoard(frame, value);
    const others = this.acrossSeats ? [] : area.with.map((name) => read(name));
    const shape = this.acrossSeats ? { is: "per", index: SEAT, of: thing.type } : thing.type;
    const before = new Set([...this.body.querySelectorAll("[data-id]")].map((n) => n.dataset.id));
    const first = !this.body.firstChild;
    redraw(this.body, [value, others], () => this.draw(shape, value, others, ""));
    this.board = null;
    this.node.classList.toggle("bare", value?.length === 0 || hiddenCount(value) === 0);
    const happened = (name) => frame.events.some((event) => event.name === name && this.isOwn(event));
    for (const node of this.body.querySelectorAll("[data-id]")) {
      if (happened(area.click)) {
        animate(node.firstChild, SHAKE, 380);
      } else if (thing.source === "event" && happened(area.name)) {
        animate(node, { rotate: ["-280deg", "14deg", "0deg"], scale: [0.4, 1.2, 1] }, 600);
      } else if (!first && !before.has(node.dataset.id)) {
        animate(node, { scale: [0.6, 1.12, 1], opacity: [0, 1, 1] }, 320);
      }
    }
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
      this.node.classList.add("board");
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
      const node = html("div.entry.target", { "data-value": values.typed(shape.index, key) },
        this.draw(shape.of, value[key], others.map((each) => each[key]), `${id}/${key}`),
        html("span", {}, values.look(shape.index, key).word),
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
    const attributes = { "data-id": `${id}/${value}`, title: word, role: "img", "aria-label": word };
    if (shape === "plain") {
      return html("b.number", attributes, look.hidden ? "?" : look.empty ? "–" : word);
    }
    const node = html("span.held", attributes, boxed(piece(shape, look, badges), shape));
    node.classList.toggle("vacant", Boolean(look.empty) && shape !== "ball");
    if (area.click) {
      node.classList.add("target");
      node.action = area.click;
    }
    return node;
  }

  several(shape, value, id) {
    const { values, area } = this;
    const count = hiddenCount(value) ?? value.length;
    const stacked = area.as === "pile" || !Array.isArray(value);
    let shown = Array.isArray(value) ? [...value] : Array(Math.min(count, 3)).fill("?");
    if (shape.is === "pile" && !stacked) shown = this.sorted(shape.of, shown);
    shown = shown.slice(stacked ? -3 : -MOST_IN_HAND);
    const nodes = shown.map((each, n) => {
      const node = this.single(shape.of, each, [], `${id}/${n - shown.indexOf(each)}`, true);
      if (each !== "?" && each !== null && !area.click) {
        node.classList.add("target");
        node.picks = values.picks(shape.of, each);
        node.dataset.value = node.picks[0].text;
      }
      return node;
    });
    const tally = (stacked || count > shown.length) && html("b.tally", {}, String(count));
    const gap = count === 0 && this.single(held(shape), null, [], id, true);
    return html(stacked ? "div.stack" : "div.hand", {}, nodes, gap, count > 0 && tally);
  }

  /** People group a hand by its last part, such as the suit. */
  sorted(key, items) {
    const last = (item) => this.values.look(key, item).parts?.at(-1)?.n ?? 0;
    return items.sort((a, b) => last(a) - last(b));
  }
}
