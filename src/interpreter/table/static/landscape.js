// A ring whose values are whole stretches of land, each with the scenery that belongs to it.

import { at, polar, range, svg } from "./dom.js";
import { label } from "./pieces.js";

const [INNER, PATH, OUTER] = [162, 204, 396];

/** One piece of a round jigsaw, with a knob ahead and a socket behind. */
function jigsaw(from, to) {
  const edge = (angle) => [polar(306, angle), polar(334, angle)];
  const [[a, b], [c, d]] = [edge(to), edge(from)];
  return `M${polar(OUTER, from)}A${OUTER} ${OUTER} 0 0 1 ${polar(OUTER, to)}L${b}A16 16 0 1 1 ${a}
    L${polar(INNER, to)}A${INNER} ${INNER} 0 0 0 ${polar(INNER, from)}L${c}A16 16 0 1 0 ${d}z`;
}

export function landscape({ places }) {
  const step = 360 / places.length;
  const spots = places.map((_, n) => ({
    x: 0,
    y: 0,
    stand: polar(PATH, step * n),
    angle: step * n,
  }));
  const overlay = svg("path.arch", { d: "M-47 26V-6a47 47 0 0 1 94 0V26", ...at(0, -PATH) });
  const half = OUTER + 34;
  return { spots, overlay, box: [-half, -half, 2 * half, 2 * half], step };
}

/** Scenery with a colour of its own stands on a stone by the path; the rest are silhouettes. */
export function stretch(look, scenery, angle, step) {
  const stones = scenery.filter((each) => each.colour);
  const shadows = scenery.filter((each) => !each.colour);
  const perRow = Math.ceil(shadows.length / 2);
  const size = Math.min(58, (step * 3.2) / perRow);
  const spread = (n, count, share) => angle + step * share * ((n + 0.5) / count - 0.5);
  const named = (each, drawing) => [svg("title", {}, each.word), drawing];
  const ends = [-step / 2, step / 2].map((side) => polar(PATH, angle + side));
  const fringe = range(Math.ceil(step / 6)).map((n, _, all) =>
    svg("circle.fringe", {
      r: 22 + ((n * 7) % 3) * 5,
      ...at(...polar(OUTER - 2, spread(n, all.length, 1))),
    }),
  );
  return svg(
    "g.land",
    { "--colour": look.colour },
    svg("title", {}, look.word),
    fringe,
    svg("path.soil", { d: jigsaw(angle - step / 2, angle + step / 2) }),
    svg("path.trail", { d: `M${ends[0]}A${PATH} ${PATH} 0 0 1 ${ends[1]}` }),
    svg("circle.clearing", { r: 33, ...at(...polar(PATH, angle)) }),
    shadows.map((each, n) => {
      const outer = n < perRow;
      const where = polar(
        outer ? 360 : 294,
        spread(n % perRow, perRow, outer ? 0.76 : 0.84) + step * 0.02,
      );
      const drawing = svg("g.silhouette", {}, label(each.glyph ?? each.word, size, size * 1.5));
      return svg("g", at(...where), named(each, drawing));
    }),
    stones.map((each, n) =>
      svg(
        "g.stone",
        { ...at(...polar(PATH + 4 + 46 * n, angle - step * 0.36)), "--colour": each.colour },
        named(each, svg("path", { d: "M-20 21V-5a20 20 0 0 1 40 0V21z" })),
        label(each.glyph ?? each.word, 25, 36, 1),
      ),
    ),
  );
}
