// The figures that stand on a board's places, and hop from one to the next.

import { animate, at, range, svg } from "./dom.js";
import { label, pawn, piece } from "./pieces.js";
import { held } from "./values.js";

const HOP_MS = 260;
const MOST_HOPS = 12;

const leaves = (value) =>
  value !== null && typeof value === "object" ? Object.values(value).flatMap(leaves) : [value];

export class Pawns {
  constructor(values, area, seat, layout, slots, index) {
    Object.assign(this, { values, area, seat, layout, slots, index });
    this.node = svg("g.pawns");
    this.figures = new Map();
  }

  /** A number counts steps from the start: a ring's first place, or just before any other's. */
  slotAt(steps) {
    const count = this.slots.length;
    if (this.area.as === "ring") return this.slots[((steps % count) + count) % count];
    return this.slots[Math.min(steps, count) - 1];
  }

  point(slot) {
    if (!slot) return this.layout.start;
    const { stand, x, y, origin = [0, 0] } = slot.spot;
    return stand ?? [origin[0] + x, origin[1] + y - 34];
  }

  standing(frame) {
    const { values } = this;
    return this.area.pawns.flatMap((name) => {
      const thing = values.scene.things[name];
      const everyone = this.seat === undefined ? range(values.scene.seats.length) : [this.seat];
      const inTown = this.area.map?.on_links && held(thing.type) === this.area.map.type;
      const named = inTown || held(thing.type) === this.index;
      const slots = inTown ? this.layout.stops : this.slots;
      return (thing.per_seat ? everyone : [undefined]).flatMap((seat) =>
        leaves(values.read(frame, name, seat)).map((value, n) => {
          const steps = !named && Number.isInteger(value) ? value : undefined;
          const slot = named ? slots.find((each) => each.key === value) : this.slotAt(steps);
          const point = (slot || steps !== undefined) && this.point(slot);
          return { id: `${name} ${seat} ${n}`, thing, seat, steps, slot, point };
        }),
      );
    });
  }

  figure({ id, thing, seat }) {
    if (!this.figures.has(id)) {
      const own = thing.glyph ? label(thing.glyph, 84, 130) : piece("disc", thing);
      const owner = this.values.scene.seats[seat]?.name;
      const title = svg("title", {}, [owner, thing.word].filter(Boolean).join(": "));
      const drawing = seat === undefined ? own : svg("g", at(0, -8, 0.72), pawn(seat));
      this.figures.set(id, { node: this.node.appendChild(svg("g.pawn", {}, title, drawing)) });
    }
    return this.figures.get(id);
  }

  show(frame) {
    const all = this.standing(frame);
    for (const slot of this.slots) {
      slot.node.classList.toggle(
        "occupied",
        all.some((each) => each.slot === slot),
      );
    }
    for (const each of all) {
      const figure = this.figure(each);
      figure.node.style.display = each.point ? "" : "none";
      if (!each.point) continue;
      const crowd = all.filter((other) => other.point && other.slot === each.slot);
      const aside =
        (crowd.indexOf(each) - (crowd.length - 1) / 2) * Math.min(36, 110 / crowd.length);
      const point = [each.point[0] + aside, each.point[1]];
      if (figure.point && String(figure.point) !== String(point)) this.hop(figure, each, point);
      figure.node.style.translate = `${point[0]}px ${point[1]}px`;
      Object.assign(figure, { point, steps: each.steps, slot: each.slot });
    }
  }

  hop(figure, { steps, slot }, end) {
    const distance = steps - figure.steps;
    const between = distance > 1 && distance <= MOST_HOPS ? range(distance - 1) : [];
    const passed = between.map((n) => this.point(this.slotAt(figure.steps + n + 1)));
    const points = [figure.point, ...passed.filter(Boolean), end];
    const height = slot === figure.slot ? 0 : 34;
    const frames = points.flatMap(([x, y], n) => {
      const next = points[n + 1];
      return next
        ? [
            [x, y],
            [(x + next[0]) / 2, (y + next[1]) / 2 - height],
          ]
        : [[x, y]];
    });
    const translate = frames.map(([x, y]) => `${x}px ${y}px`);
    animate(figure.node, { translate }, HOP_MS * Math.max(2, points.length - 1));
  }
}
