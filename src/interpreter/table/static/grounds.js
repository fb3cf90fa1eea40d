// What a board has besides its places: lines to play on, sides that belong to seats, walls and pits.

import { at, polar, range, svg } from "./dom.js";
import { label, pawn } from "./pieces.js";
import { seatColour } from "./values.js";

/** @typedef {{x: number, y: number}} Spot */
/** @typedef {"top" | "right" | "bottom" | "left"} Side */

/** For each side of a board, the corners of a cell that face it, in degrees from the top. */
const CORNERS = {
  square: { top: [-45, 45], right: [45, 135], bottom: [135, 225], left: [-45, -135] },
  hex: { top: [-60, 0, 60], right: [180, 120, 60], bottom: [240, 180, 120], left: [240, 300, 0] },
};
const WALLS = { top: "M-44-50h88", right: "M50-44v88", bottom: "M-44 50h88", left: "M-50-44v88" };

/**
 * @param {Spot[]} spots row by row, from the bottom left
 * @param {number} columns
 */
export function lines(spots, columns) {
  const rows = spots.length / columns;
  const between = (/** @type {Spot} */ a, /** @type {Spot} */ b) => `M${a.x} ${a.y} ${b.x} ${b.y}`;
  const across = range(rows).map((n) => between(spots[n * columns], spots[(n + 1) * columns - 1]));
  const up = range(columns).map((n) => between(spots[n], spots[(rows - 1) * columns + n]));
  return svg("path.lines", { d: [...across, ...up].join("") });
}

/**
 * A band in its owner's colour along each side, with their pawn for those who cannot tell colours.
 * @param {Spot[]} spots
 * @param {number} columns
 * @param {boolean} hex
 * @param {Partial<Record<Side, number>>} owners
 */
export function ownedSides(spots, columns, hex, owners) {
  const along = {
    bottom: spots.slice(0, columns),
    top: spots.slice(-columns),
    left: spots.filter((_, n) => n % columns === 0),
    right: spots.filter((_, n) => n % columns === columns - 1),
  };
  return /** @type {[Side, number][]} */ (Object.entries(owners)).map(([side, seat]) => {
    const corners = CORNERS[hex ? "hex" : "square"][side].map((angle) =>
      polar(hex ? 62 : 78, angle),
    );
    const d = along[side].map(
      ({ x, y }) => `M${corners.map(([dx, dy]) => [x + dx, y + dy]).join(" ")}`,
    );
    const { x, y } = along[side][Math.floor(along[side].length / 2)];
    const [dx, dy] = { top: [0, -118], right: [122, 0], bottom: [0, 146], left: [-160, 0] }[side];
    return [
      svg("path.side", { d: d.join(""), "--colour": seatColour(seat) }),
      svg("g", at(x + dx, y + dy, 0.75), pawn(seat)),
    ];
  });
}

/**
 * @param {Values} values
 * @param {Frame} frame
 * @param {{area: any, seat?: number, slots: {key: string, spot: Spot}[]}} board
 */
export function walls(values, frame, { area, seat, slots }) {
  return /** @type {[Side, string][]} */ (Object.entries(area.walls)).flatMap(([side, name]) => {
    const [built, { colour, word, type }] = [
      values.read(frame, name, seat),
      values.scene.things[name],
    ];
    return slots.map(({ key, spot }) => {
      const look = values.look(type.of.of, built[key]);
      if (look.empty || look.hidden || look.number === 0 || built[key] === false) return null;
      const shape = { d: WALLS[side], ...at(spot.x, spot.y), "--colour": look.colour ?? colour };
      return svg("path.wall", shape, svg("title", {}, `${key}: ${word}`));
    });
  });
}

/**
 * Two rows, anticlockwise from the bottom left. Each ends in its player's store.
 * @param {{places: {word: string}[]}} board
 */
export function pits({ places }) {
  const half = places.length / 2;
  const spots = places.map((_, n) => {
    const [along, seat] = [(n % half) + 1, n < half ? 0 : 1];
    const x = 124 * (seat ? half - along : along);
    const paint = { class: "owned", "--colour": seatColour(seat) };
    if (along < half)
      return { x, y: seat ? -68 : 68, ground: svg("circle.ground", { r: 56, ...paint }) };
    const store = svg("rect.ground", {
      x: -56,
      y: -124,
      width: 112,
      height: 248,
      rx: 56,
      ...paint,
    });
    return { x, y: 0, ground: [store, svg("g", at(0, -80, 0.55), pawn(seat))] };
  });
  const backdrop = [
    svg("rect.plate", { x: -78, y: -166, width: 124 * half + 156, height: 332, rx: 80 }),
    spots.map(({ x, y }, n) =>
      svg("g.caption", at(x, y < 0 ? -144 : 144), label(places[n].word, 20, 100)),
    ),
  ];
  return { spots, backdrop, box: [-84, -172, 124 * half + 168, 344] };
}

const POINT = 470; // its length
const MOST_STACKED = 5;

/**
 * Two facing rows, clockwise from the bottom right, with a bar between their halves.
 * @param {{places: {word: string}[]}} board
 */
export function points({ places }) {
  const half = places.length / 2;
  const bar = half % 2 ? 0 : 50;
  const [right, edge] = [100 * (half - 1) + bar, POINT + 20];
  const spots = places.map((_, n) => {
    const [column, stacks] = n < half ? [half - 1 - n, -1] : [n - half, 1];
    const lane = { x: -50, y: stacks > 0 ? -50 : 50 - POINT, width: 100, height: POINT };
    const corners = `-48,${-50 * stacks} 48,${-50 * stacks} 0,${(POINT - 70) * stacks}`;
    const ground = [
      svg("polygon.point", { points: corners, class: n % 2 ? "dark" : "" }),
      svg("rect.ground.lane", { ...lane, rx: 16 }),
    ];
    const x = 100 * column + (column < half / 2 ? 0 : bar);
    return { x, y: -stacks * (edge - 50), ground, stacks };
  });
  const frame = { x: -70, y: -edge - 20, width: right + 140, height: 2 * edge + 40, rx: 18 };
  const backdrop = [
    svg("rect.plate", frame),
    svg("rect.felt", { x: -50, y: -edge, width: right + 100, height: 2 * edge }),
    bar > 0 && svg("rect.plate", { x: 50 * half - 46, y: -edge, width: 42, height: 2 * edge }),
    spots.map(({ x, stacks }, n) =>
      svg("g.caption", at(x, -stacks * (edge + 50)), label(places[n].word, 38, 100)),
    ),
  ];
  return { spots, backdrop, box: [-76, -edge - 76, right + 152, 2 * edge + 152] };
}

/**
 * So many pieces in a column. The last one bears their number, if not all can be drawn.
 * @param {() => Element} one
 * @param {number} count
 * @param {number} direction 1 is downwards
 */
export function stacked(one, count, direction) {
  return range(Math.min(count, MOST_STACKED)).map((n) =>
    svg(
      "g",
      at(0, 88 * n * direction),
      one(),
      count > MOST_STACKED &&
        n === MOST_STACKED - 1 &&
        svg("g.count", {}, svg("circle", { r: 32 }), label(String(count), 42, 60)),
    ),
  );
}
