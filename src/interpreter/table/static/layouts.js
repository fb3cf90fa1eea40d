// Where the places of a board lie. Each layout takes the places' looks, and gives a `box`
// (x, y, width, height), a `backdrop`, and for each place a `spot`:
// its x, y and scale, its `ground`, where pawns `stand`, and the wheel that it rides on.

import { at, polar, range, svg } from "./dom.js";
import { lines, ownedSides, pits, points } from "./grounds.js";
import { label, sparkle } from "./pieces.js";
import { inFull } from "./values.js";

const TEETH = 18;
const MAP_UNIT = 220;
const isTall = () => innerHeight > 1.9 * innerWidth;
const caption = (text, x, y, size = 26, width = 100) =>
  svg("g.caption", at(x, y), label(text, size, width));
const round = (r, colour) =>
  svg("circle.ground", { r, "--colour": colour, class: colour && "owned" });
const plate = (x, y, width, height, rx = 26) => svg("rect.plate", { x, y, width, height, rx });

/** `rows` and `columns` hold the looks along each side. A board's first row is at the bottom. */
function grid({ places, type, sides, named, area }) {
  const [columns, rows] = type.board ? sides : [...sides].reverse();
  const hex = type.board === "hex";
  const margin = type.board ? 46 : 130;
  const place = (column, row) =>
    hex
      ? [100 * column + 50 * row, -86.6 * row]
      : [100 * column, type.board ? -100 * row : 100 * (row - rows.length + 1)];
  const corners = range(6)
    .map((n) => polar(56, 60 * n))
    .join(" ");
  const spots = places.map((_, n) => {
    const [column, row] = [n % columns.length, Math.floor(n / columns.length)];
    const [x, y] = place(column, row);
    const dark = { class: (column + row) % 2 === 0 && "dark" };
    const cell = hex
      ? svg("polygon.ground.cell", { points: corners })
      : area.ground === "holes"
        ? svg("circle.ground.cell", { r: 42 })
        : svg("rect.ground.cell", { x: -48, y: -48, width: 96, height: 96, rx: 8, ...dark });
    return { x, y, ground: [cell, svg("circle.hint", { r: 11 })], size: 0.92 };
  });
  const right = Math.max(...spots.map((spot) => spot.x)) + 50;
  const top = Math.min(...spots.map((spot) => spot.y)) - 50;
  const letter = (n) => places[n].name.replace(/\d+$/, "");
  const backdrop = [
    hex || plate(-62, top - 12, right + 74, 74 - top, 18),
    area.ground === "lines" && lines(spots, columns.length),
    columns.map((look, n) =>
      caption(type.board && named ? letter(n) : look.word, place(n, 0)[0], 84),
    ),
    rows.map((look, n) => caption(look.word, place(0, n)[0] - 60 - margin / 2, place(0, n)[1])),
  ];
  const overlay = ownedSides(spots, columns.length, hex, area.owners);
  const [over, under] = ["top", "bottom"].map((side) => (side in area.owners ? 90 : 0));
  const box = [-62 - margin, top - 16 - over, right + 62 + 2 * margin, 122 - top + over + under];
  return { spots, backdrop, overlay, box };
}

function row({ places, narrow }) {
  const columns = Math.min(places.length, narrow ? 4 : 8);
  const spots = places.map((look, n) => ({
    x: 130 * (n % columns),
    y: 160 * Math.floor(n / columns),
    ground: round(58, look.colour),
  }));
  const backdrop = spots.map(({ x, y }, n) => caption(places[n].word, x, y + 78, 20, 120));
  return { spots, backdrop, box: [-70, -70, 130 * columns + 10, spots.at(-1).y + 166] };
}

/** A path that snakes to and fro. Pawns start before its first place. */
function track({ places, narrow }) {
  const stops = places.length + 1;
  const columns = Math.ceil(stops / Math.ceil(stops / (narrow ? (isTall() ? 8 : 11) : stops > 48 ? 22 : 16)));
  const [start, ...spots] = range(stops).map((n) => {
    const line = Math.floor(n / columns);
    const x = 104 * (line % 2 ? columns - 1 - (n % columns) : n % columns);
    const y = 146 * line + 9 * Math.sin(x / 110);
    return { x, y, size: 0.95, stand: [x, y - 66], ground: round(44) };
  });
  const end = spots.at(-1) ?? start;
  const backdrop = [
    svg("polyline.road", { points: [start, ...spots].map(({ x, y }) => [x, y]).join(" ") }),
    svg("g", at(start.x, start.y), round(40), svg("path.arrow", { d: "M-10-16 16 0-10 16z" })),
    svg(
      "g",
      at(end.x, end.y),
      range(12).map((n) => sparkle(...polar(55, 30 * n), n % 2 ? 7 : 12)),
    ),
  ];
  const bottom = 146 * Math.ceil(stops / columns) - 72;
  const box = [-70, -112, 104 * columns + 36, bottom + 112];
  return { spots, backdrop, box, start: [start.x, start.y - 14] };
}

/** Clockwise from the top; or, if there are many places, round a long board from its right. */
function ring({ places }) {
  const count = places.length;
  if (count > 10 && count % 2 === 0) return longRing(places);
  const radius = Math.max(95, (count * 140) / (2 * Math.PI));
  const spots = places.map((look, n) => {
    const [x, y] = polar(radius, (360 * n) / count);
    return { x, y, ground: round(56, look.colour) };
  });
  const backdrop = [
    svg("circle.road", { r: radius }),
    places.map((look, n) => caption(look.word, ...polar(radius + 88, (360 * n) / count), 20, 70)),
  ];
  const half = radius + 112;
  return { spots, backdrop, box: [-half, -half, 2 * half, 2 * half] };
}

function longRing(places) {
  const side = places.length / 2;
  const spots = places.map((look, n) => {
    const [along, lower] = [(n % side) + 1, n < side];
    const y = along === side ? 0 : lower ? 68 : -68;
    return { x: 124 * (lower ? side - along : along), y, ground: round(56, look.colour) };
  });
  const backdrop = [
    plate(-78, -166, 124 * side + 156, 332, 120),
    spots.map(({ x, y }, n) => caption(places[n].word, x, y ? y * 2.12 : 78, 20)),
  ];
  return { spots, backdrop, box: [-84, -172, 124 * side + 168, 344] };
}

/** One cogwheel for each of the first part, meshing with the next. */
function wheels({ sides: [hubs, seats], narrow }) {
  const step = 360 / seats.length;
  const reach = Math.max(84, (seats.length * 125) / (2 * Math.PI));
  const radius = reach + 76;
  const pitch = 360 / TEETH;
  const [across, up] = polar(2 * radius + 3, narrow && isTall() ? 90 + 2 * pitch : 90);
  const outline = range(TEETH).flatMap((n) =>
    [
      [-0.3, -11],
      [-0.16, 12],
      [0.16, 12],
      [0.3, -11],
    ].map(([turn, out]) => polar(radius + out, 90 + (n + turn) * pitch)),
  );
  const turning = hubs.map((_, n) => {
    const cog = { points: outline.join(" "), transform: `rotate(${(n % 2) * (pitch / 2)})` };
    return svg(
      "g.wheel",
      {},
      svg("polygon.cog", cog),
      svg("circle.inlay", { r: radius - 21 }),
      seats.map((_, k) => [
        sparkle(...polar(radius - 52, step * (k + 0.5)), 15),
        sparkle(...polar(radius - 37, step * (k + 0.36)), 6),
        sparkle(...polar(radius - 86, step * (k + 0.5)), 7),
      ]),
      svg("circle.hub", { r: 13 }),
    );
  });
  const centre = (n) => [n * across, (n % 2) * up];
  const backdrop = turning.map((wheel, n) => [
    svg("circle.shadow", { r: radius + 4, ...at(centre(n)[0], centre(n)[1] + 9) }),
    caption(hubs[n].word, centre(n)[0], centre(n)[1] + radius + 32, 19, 200),
  ]);
  backdrop.push(turning.map((wheel, n) => svg("g", at(...centre(n)), wheel)));
  const spots = hubs.flatMap((_, n) =>
    seats.map((_, k) => {
      const [x, y] = polar(reach, step * k);
      return { x, y, ground: round(52), wheel: turning[n], origin: centre(n) };
    }),
  );
  const width = across * (hubs.length - 1) + 2 * radius + 36;
  const box = [-radius - 18, -radius - 44, width, 2 * radius + 92 + (hubs.length > 1 ? up : 0)];
  return { spots, backdrop, box, turning, step };
}

/** Towns and the links between them. The `inner` board of a map has only its towns' pieces. */
function map({ area, values, narrow, inner }) {
  const { type, on_links: onLinks, turnable } = area.map;
  const point = ([x, y]) => (narrow && turnable ? [y, x] : [x, y]).map((n) => n * MAP_UNIT);
  const towns = area.map.towns.map(point);
  const links = area.map.links.map(([from, to, middle]) => {
    const [x, y] = point(middle);
    const link = svg("polyline.link", { points: [towns[from], [x, y], towns[to]].join(" ") });
    return { x, y, link, size: 0.95, ground: round(48) };
  });
  const keys = values.all(type);
  const named = keys.map((key, n) => {
    const look = values.look(type, key);
    if (!onLinks || area.centre)
      return svg("g.town", at(...towns[n]), label(look.word, 30, 170, 62));
    const title = svg("title", {}, inFull(look));
    const ground = svg("rect.ground", { x: -78, y: -31, width: 156, height: 62, rx: 14 });
    const name = svg("g.town", {}, label(look.word, 38, 164));
    const node = svg("g.place.target", at(...towns[n]), title, ground, name);
    Object.assign(node.dataset, { value: key }, look.about && { about: inFull(look) });
    node.picks = values.picks(type, key).map((pick) => ({ ...pick, place: true }));
    return node;
  });
  const spots = onLinks ? links : towns.map(([x, y]) => ({ x, y, size: 0.8, ground: round(42) }));
  const all = [...towns, ...links.map(({ x, y }) => [x, y])];
  const [left, top] = [0, 1].map((n) => Math.min(...all.map((each) => each[n])) - 88);
  const [right, bottom] = [0, 1].map((n) => Math.max(...all.map((each) => each[n])) + 88);
  const backdrop = !inner && [links.map((each) => each.link), named];
  const stops = towns.map(([x, y], n) => ({ key: keys[n], spot: { x, y: y - 22 } }));
  return { spots, stops, backdrop, box: [left, top, right - left, bottom - top] };
}

export const layouts = { grid, row, track, ring, wheels, map, pits, points };
