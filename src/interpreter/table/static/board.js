// An area with places: keeps its pieces up to date, and shows how they got there.

import { animate, at, fill, svg } from "./dom.js";
import { stacked, walls } from "./grounds.js";
import { landscape, stretch } from "./landscape.js";
import { layouts } from "./layouts.js";
import { Pawns } from "./pawns.js";
import { piece } from "./pieces.js";
import { inFull, isHidden } from "./values.js";

export const GLIMPSE_MS = 1800;
const TURN = { duration: 1300, easing: "cubic-bezier(.5, -.15, .35, 1.12)" };

export class Board {
  /** A list's places are counted from 1, and `length` says how many it has now. */
  constructor(values, area, seat, length, narrow, inner = false) {
    const { type } = values.scene.things[area.name];
    Object.assign(this, { values, area, seat, length, index: type.index });
    this.of = type.index ? type.of.of : type.of;
    this.keys = type.index ? values.all(type.index) : Array.from({ length }, (_, n) => n);
    const indexType = values.scene.types[type.index];
    const look = (key) => (type.index ? values.look(type.index, key) : { word: String(key + 1) });
    const places = this.keys.map(look);
    const sides = indexType?.parts?.map((part) =>
      values.all(part.type).map((each) => values.look(part.type, each)),
    );
    const arrange = area.scenery ? landscape : layouts[area.as];
    const fields = Object.values(values.scene.events).flatMap((event) => event.fields);
    const named = fields.some((field) => field.type === type.index); // else moves count columns
    this.layout = arrange({ places, type: indexType, sides, narrow, named, area, values, inner });
    const round = ["track", "map"].includes(area.as);
    this.shape = area.piece || (round ? "disc" : values.usualPiece(this.of));
    this.slots = this.layout.spots.map((spot, n) => this.slot(spot, this.keys[n], places[n]));
    this.pawns = new Pawns(values, area, seat, this.layout, this.slots, this.index);
    this.centre = area.centre && new Board(values, area.centre, seat, 0, narrow, true);
    const fitted = this.centre && at(0, 0, 146 / (this.centre.layout.box[2] / 2 - 56));
    this.drawing = svg(
      "g",
      { class: `as-${area.as} on-${area.ground} ${named ? "" : "by-column"}` },
      this.layout.backdrop,
      this.slots.filter((slot) => !slot.spot.wheel).map((slot) => slot.node),
      this.layout.overlay,
      this.centre && svg(area.map ? "g" : "g.centre", area.map ? {} : fitted, this.centre.drawing),
      this.pawns.node,
      (this.walls = svg("g")),
    );
  }

  slot(spot, key, place) {
    const [under, top, title] = [svg("g.under"), svg("g.top"), svg("title")];
    const upright = svg("g", {}, spot.ground, svg("g", at(0, 0, spot.size), under, top));
    const node = svg("g.place", at(spot.x, spot.y), title, upright);
    if (this.index && spot.ground) {
      node.classList.add("target");
      node.picks = this.values.picks(this.index, key).map((pick) => ({ ...pick, place: true }));
      node.dataset.value = node.picks[0].text;
    }
    spot.wheel?.append(node);
    return { spot, key, place, node, upright, under, top, title };
  }

  show(frame) {
    const { values, area } = this;
    const read = (name) => values.read(frame, name, this.seat);
    const [held, beneath] = [read(area.name), area.covers.map(read)[0]];
    const others = area.with.map(read);
    const turned = frame.events.some((event) => event.name === area.turns.when);
    const glimpses = this.glimpses(frame.events);
    const changes = [];
    for (const slot of this.slots) {
      const now = [held[slot.key], others.map((each) => each[slot.key]), beneath?.[slot.key]];
      const key = JSON.stringify(now);
      if (key === slot.drawn) continue;
      if (slot.drawn && slot.now[0] !== now[0]) changes.push([slot, slot.now[0]]);
      Object.assign(slot, { now, drawn: key });
      this.draw(slot);
    }
    if (turned) this.turn();
    else this.travel(changes, glimpses);
    for (const [slot, value] of glimpses) this.glimpse(slot, value);
    this.pawns.show(frame);
    fill(this.walls, walls(values, frame, this));
    const line = frame.ending?.line[area.name] ?? [];
    this.drawing.classList.toggle("has-line", line.length > 0);
    for (const slot of this.slots) slot.node.classList.toggle("winning", line.includes(slot.key));
    if (this.centre) this.centre.show(frame);
  }

  draw(slot) {
    const { values, area } = this;
    const [value, others, beneath] = slot.now;
    const covering = area.covers.length > 0;
    const glimpsed = slot.glimpsed !== undefined;
    const shown = glimpsed && !covering ? slot.glimpsed : value;
    const { look, badges, word } = values.layered(area, this.of, shown, others);
    if (area.scenery) {
      const { type, on } = area.scenery;
      const scenery = (on[value] ?? []).map((item) => values.look(type, item));
      fill(slot.top, stretch(look, scenery, slot.spot.angle, this.layout.step));
    } else if (slot.spot.stacks && badges[0]?.number) {
      const one = () => piece(this.shape, look);
      fill(slot.top, stacked(one, badges[0].number, slot.spot.stacks));
    } else {
      const shape = look.painted && !area.piece ? "disc" : this.shape;
      fill(slot.top, shown !== false && piece(shape, look, badges));
    }
    const below = glimpsed ? slot.glimpsed : beneath;
    const bare = covering && below !== null && !isHidden(below);
    const underneath = bare && values.look(this.coveredType, below);
    fill(slot.under, bare && piece("disc", underneath));
    slot.node.classList.toggle("lifted", bare && glimpsed);
    slot.node.classList.toggle("ajar", bare && !glimpsed);
    const parts = [look.empty ? "" : inFull(look, word), bare ? underneath.word : ""].filter(Boolean);
    const where = slot.place.about ? `${slot.place.word} (${slot.place.about})` : slot.place.word;
    slot.title.textContent = [where, parts.join(", ")].filter(Boolean).join(": ");
    if (slot.place.about || look.about) slot.node.dataset.about = slot.title.textContent;
    else delete slot.node.dataset.about;
    slot.spot.link?.style.setProperty("--colour", values.look(this.of, shown).colour ?? "");
  }

  get coveredType() {
    const [name] = this.area.covers;
    return name ? this.values.scene.things[name].type.of.of : this.of;
  }

  /** An event that names one of these places and such a value shows what is hidden there. */
  glimpses(events) {
    const found = new Map();
    for (const event of events) {
      const { fields } = this.values.scene.events[event.name];
      const place = fields.find((field) => field.type === this.index);
      const thing = fields.find((field) => field !== place && field.type === this.coveredType);
      const slot = place && this.slots.find((each) => each.key === event.values[place.name]);
      if (slot && thing && event.fleeting) found.set(slot, event.values[thing.name]);
    }
    return found;
  }

  /** Afterwards the value is nowhere in the page. */
  glimpse(slot, value) {
    if (!this.area.covers.length && ![null, "?"].includes(slot.now[0])) return;
    clearTimeout(slot.timer);
    slot.glimpsed = value;
    this.draw(slot);
    slot.timer = setTimeout(() => {
      slot.node.classList.remove("lifted");
      slot.timer = setTimeout(() => this.cover(slot), this.area.covers.length ? 300 : 0);
    }, GLIMPSE_MS);
  }

  cover(slot) {
    clearTimeout(slot.timer);
    slot.glimpsed = undefined;
    this.draw(slot);
  }

  /** The pieces are already where they end up, so the wheels run up to where they stand. */
  turn() {
    for (const slot of this.slots) if (slot.glimpsed !== undefined) this.cover(slot);
    const { by } = this.area.turns;
    const spin = (node, angle) => animate(node, { rotate: [`${angle}deg`, "0deg"] }, TURN);
    this.layout.turning.forEach((wheel, n) => {
      const angle = this.layout.step * (by[n % by.length] ?? (n % 2 ? -1 : 1));
      spin(wheel, -angle);
      for (const slot of this.slots) if (slot.spot.wheel === wheel) spin(slot.upright, angle);
    });
  }

  /** A value that has left one place and come to another slides there; any other pops up. */
  travel(changes, glimpses) {
    const sources = this.shape === "counters" ? [] : [...changes];
    for (const [slot, before] of changes) {
      const [value] = slot.now;
      if (value === null || isHidden(value)) {
        // What is turned over in the same move stays up as long as what was only glimpsed.
        const seen = before !== null && !isHidden(before) && !this.area.covers.length;
        if (glimpses.size && seen) this.glimpse(slot, before);
        continue;
      }
      const source = sources.findIndex(([other, was]) => other !== slot && was === value);
      if (source < 0 && this.area.ground === "holes") {
        const height = this.layout.box[1] - slot.spot.y;
        animate(slot.top, { translate: [`0 ${height}px`, "0 0"] }, { duration: 380, easing: "ease-in" });
        continue;
      }
      if (source < 0 || slot.spot.wheel || this.area.scenery) {
        animate(slot.top, { scale: [0.55, 1.12, 1], opacity: [0, 1, 1] }, 320);
        continue;
      }
      const [[{ spot }]] = sources.splice(source, 1);
      const [x, y] = [spot.x - slot.spot.x, spot.y - slot.spot.y].map((n) => n / (spot.size ?? 1));
      slot.node.parentNode.insertBefore(slot.node, this.pawns.node);
      const duration = this.shape === "ball" ? 900 : 380;
      animate(
        slot.top,
        { translate: [`${x}px ${y}px`, "0 0"] },
        { duration, easing: "ease-in-out" },
      );
    }
    if (!changes.length || this.area.as !== "grid") return;
    for (const slot of this.slots) slot.node.classList.remove("changed");
    for (const [slot] of changes) slot.node.classList.toggle("changed", !glimpses.size);
  }
}
