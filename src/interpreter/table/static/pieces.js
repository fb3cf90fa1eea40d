// Draws one piece from its look, in a box from -50 to 50.

import { at, html, polar, range, svg } from "./dom.js";
import { seatColour } from "./values.js";

const MOST_COUNTERS = 30;
const WIDE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]/gu;
const SYMBOL = /^[♔-♟]$/u; // fonts draw these far smaller than emoji
const SEAT_MARKS = [
  "M-12-12 12 12M12-12-12 12",
  "M0-14a14 14 0 1 0 .01 0",
  "M0-15 15 11H-15z",
  "M-12-12h24v24h-24z",
];
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Text that shrinks to fit a width, on two lines if it has several words. */
export function label(text, size, width, y = 0) {
  const words = text.split(" ");
  const half = Math.ceil(words.length / 2);
  const broken = words.length > 1 && text.length * size * 0.58 > width;
  const lines = broken ? [words.slice(0, half).join(" "), words.slice(half).join(" ")] : [text];
  const letters = (line) =>
    [...line.replace(/\u200d.|\p{M}|\p{Cf}/gu, "")].length + 0.5 * (line.match(WIDE)?.length ?? 0);
  const fitted = Math.min(size, width / (0.68 * Math.max(...lines.map(letters))));
  return lines.map((line, n) =>
    svg("text", { y: y + (n - (lines.length - 1) / 2) * fitted * 1.1, "font-size": fitted }, line),
  );
}

/** Each seat has a shape as well as a colour. */
function seatMark(seat) {
  const d = SEAT_MARKS[seat];
  return d ? svg("path.mark", { d }) : label(String(seat + 1), 36, 50);
}

function face(look, size, width) {
  if (look.glyph) return label(look.glyph, size, width);
  if (look.seat === undefined) return label(look.word, size * 0.8, width);
  if (look.word && look.name) return label(look.word, size * 0.6, width);
  return svg("g", at(0, 0, 1.25), seatMark(look.seat));
}

/** A shape with a shadow under it and light on it. */
function solid(tag, shape, light = "sheen") {
  return [
    svg(`${tag}.shadow`, { ...shape, transform: "translate(0 4)" }),
    svg(`${tag}.body`, shape),
    svg(tag, { ...shape, fill: `url(#${light})`, class: "light" }),
  ];
}

export const sparkle = (x, y, size) =>
  svg("path.sparkle", { d: "M0-10Q2-2 10 0 2 2 0 10-2 2-10 0-2-2 0-10", ...at(x, y, size / 10) });

const square = (half, rx) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half, rx });
const CARD = { x: -34, y: -47, width: 68, height: 94, rx: 7 };

export const counter = ({ glyph, colour }) =>
  svg(
    "g.piece.counter",
    { "--colour": colour },
    glyph ? label(glyph, 84, 130) : solid("circle", { r: 38 }),
  );

const shapes = {
  plain: (look) => face(look, 80, 96),
  disc: (look) => [solid("circle", { r: 43 }), svg("circle.rim", { r: 36 }), face(look, SYMBOL.test(look.glyph) ? 76 : 50, 68)],
  tile: (look) => [solid("rect", square(42, 12)), face(look, 52, 76)],
  card(look) {
    // The part that gives the colour, such as a suit, goes below.
    const parts = look.glyph ? [] : (look.parts ?? []);
    const [first, ...rest] = parts.toSorted((a, b) => Boolean(a.colour) - Boolean(b.colour));
    const paper = solid("rect", CARD);
    if (look.hidden) {
      return [
        paper,
        svg("rect.rim", { x: -27, y: -40, width: 54, height: 80, rx: 4 }),
        sparkle(0, 0, 17),
      ];
    }
    if (look.emblem) return [paper, label(look.emblem, 30, 60, -22), label(look.word, 20, 62, 18)];
    if (!first) return [paper, face(look, 44, 60)];
    const below = rest.map((part) => part.glyph ?? part.word).join(" ");
    return [paper, label(first.glyph ?? first.word, 32, 60, -21), label(below, 42, 60, 18)];
  },
  hat: (look) => [
    svg("ellipse.shadow", { cy: 27, rx: 50, ry: 24 }),
    solid("ellipse", { cy: 21, rx: 50, ry: 24 }).slice(1),
    solid(
      "path",
      { d: "M-31 18Q-17-16-7-50-1-68 25-62 10-57 12-42 18-12 31 18 0 38-31 18" },
      "sidelight",
    ).slice(1),
    svg("path.band", { d: "M-31 18Q0 38 31 18L26 7Q0 23-26 7z" }),
    svg("g", at(1, -9), look.hidden || label(look.glyph ?? look.word, 19, 34)),
    sparkle(3, -38, 6),
  ],
  ball: (look) => [
    svg("circle.halo", { r: 56, fill: "url(#glow)" }),
    solid("circle", { r: 46 }),
    svg("circle.window", { r: 31 }),
    svg("g.inside", {}, look.empty || look.hidden ? sparkle(0, 0, 12) : face(look, 38, 54)),
    svg("path.glint", { d: "M-37-14A40 40 0 0 1-13-37" }),
  ],
  die(look) {
    const pips = PIPS[Number(look.glyph ?? look.word) - 1]?.map((n) =>
      svg("circle.pip", { cx: ((n % 3) - 1) * 21, cy: (Math.floor(n / 3) - 1) * 21, r: 7.5 }),
    );
    return [solid("rect", square(40, 16)), pips ?? face(look, 46, 66)];
  },
  /** Laid out like a sunflower's seeds, so that one more never moves the others far. */
  counters(look) {
    const { number = 0 } = look;
    const count = Math.max(0, Math.min(number, MOST_COUNTERS));
    const gap = Math.min(16, 35 / Math.sqrt(count));
    const things = range(count).map((n) =>
      svg(
        "g",
        at(...polar(count > 1 ? gap * Math.sqrt(n + 0.5) : 0, n * 137.5), gap / 50),
        counter(look),
      ),
    );
    return [
      things,
      svg("g.count", at(35, 35), svg("circle", { r: 15 }), label(String(number), 20, 26)),
    ];
  },
};

/** `badges` are the looks of other values in the same place. */
export function piece(shape, look, badges = []) {
  if (look.empty && shape !== "ball") return svg("g.piece.empty");
  const turned = look.hidden && !["card", "hat", "ball"].includes(shape);
  const drawn = turned
    ? [
        shape === "disc" ? solid("circle", { r: 43 }) : solid("rect", square(42, 12)),
        sparkle(0, 0, 20),
      ]
    : shapes[shape](look);
  const pinned = badges.map((badge, n) =>
    svg(
      "g.badge",
      { ...at(30 - 30 * n, -30), "--badge": badge.seat !== undefined && badge.colour },
      svg("circle", { r: 17 }),
      svg("g", at(0, 0, 0.5), face(badge, 46, 60)),
    ),
  );
  const classes = `${shape} ${look.hidden ? "back" : ""} ${look.colour ? "coloured" : ""} ${look.painted ? "painted" : ""}`;
  return svg(look.crowned ? "g.piece.crowned" : "g.piece", { class: classes, "--colour": look.colour }, drawn, pinned);
}

export function pawn(seat) {
  return svg(
    "g.piece.figure",
    { "--colour": seatColour(seat) },
    svg("ellipse.shadow", { cy: 42, rx: 34, ry: 8 }),
    solid("path", { d: "M-12-16Q-17 14-32 36 0 52 32 36 17 14 12-16z" }, "sidelight").slice(1),
    solid("circle", { cy: -27, r: 20 }).slice(1),
    svg("g", at(0, 19, 0.72), seatMark(seat)),
  );
}

const tied = (amounts) => amounts.replace(/(?<=\d) /g, "\u00a0");

/** An item's main attributes and its texts. */
export const print = ({ facts = [], texts = [] }) => [
  facts.length > 0 &&
    html(
      "span.facts",
      {},
      facts.map(([name, value, brief, isSort]) =>
        html(
          "span",
          { dir: "auto", class: brief === "" && "sort" },
          isSort ? html("span.sort-of", {}, name) : name,
          " ",
          html("b", { class: brief && "long" }, tied(value)),
          brief && html("b.brief", {}, brief),
        ),
      ),
    ),
  texts.map((text) => html("span.wording", { dir: "auto" }, text)),
];

/** A card that can be read, for where there is room. */
export const printed = (look) =>
  html(
    "span.printed",
    { "--colour": look.colour, "--letters": String(Math.max(...look.word.split(" ").map((word) => word.length))) },
    html("b.name", { dir: "auto" }, [look.glyph ?? look.emblem, look.word].join(" ").trim()),
    print(look),
  );

/** A drawing of its own, to stand among text. */
export function boxed(drawing, shape = "") {
  const viewBox = { card: "-36 -50 72 102", hat: "-60 -68 120 120" }[shape] ?? "-50 -50 100 100";
  return svg("svg.boxed", { viewBox, class: `of-${shape}`, "aria-hidden": "true" }, drawing);
}
