// Shows a tile as it would lie: turned, on the buttons that turn it, and faintly wherever it may go.

import { at, svg } from "./dom.js";
import { piece } from "./pieces.js";

/**
 * The pieces of a small board, with its bottom left place in the middle.
 * @param {Values} values
 * @param {string} name
 * @param {Record<string, unknown>} held
 */
function drawn(values, name, held) {
  const { index, of } = values.scene.things[name].type;
  const { items } = values.scene.types[index];
  const cells = items.map((/** @type {{name: string, parts: number[]}} */ { name: key, parts }) => {
    const [right, up] = parts.map((each, n) => each - items[0].parts[n]);
    return { x: 100 * right, y: -100 * up, look: values.look(of.of, held[key]) };
  });
  const { x, y } = cells.at(-1);
  const nodes = cells.map((/** @type {any} */ each) =>
    svg("g", at(each.x, each.y, 1.15), piece("tile", each.look)),
  );
  return { nodes, viewBox: [-50, y - 50, x + 100, 100 - y].join(" ") };
}

/**
 * @param {Values} values
 * @param {Frame} frame
 * @param {{name: string, over: string[]}} turns the board that is rotated, and over which places
 * @param {number} steps
 */
export function turnedTile(values, frame, { name, over }, steps) {
  const held = values.read(frame, name);
  const moved = over.map((key, n) => [
    key,
    held[over[(((n - steps) % over.length) + over.length) % over.length]],
  ]);
  const { nodes, viewBox } = drawn(values, name, { ...held, ...Object.fromEntries(moved) });
  return svg("svg.boxed.of-turned", { viewBox, "aria-hidden": "true" }, nodes);
}

/**
 * A click on any part of a faint tile is a click on its place. Where they would overlap, only the
 * one under the pointer or the focus shows.
 * @param {Values} values
 * @param {Frame} frame
 * @param {Element} root
 * @param {Map<Element, Map<string, string>>} lit the actions that each node answers
 */
export function showLaying(values, frame, root, lit) {
  for (const node of root.querySelectorAll(".ghost")) node.remove();
  for (const { name, lays, laid_by: actions } of values.scene.areas) {
    const places = [...lit]
      .filter(
        ([node, answers]) =>
          lays &&
          node.closest(".area")?.getAttribute("data-name") === name &&
          actions.some((/** @type {string} */ x) => answers.has(x)),
      )
      .map(([node]) => node);
    const ghosts = places.map((node) => {
      const ghost = svg("g.ghost", {}, drawn(values, lays, values.read(frame, lays)).nodes);
      node.append(ghost);
      // Later places are painted over earlier ones, and the tile reaches into later ones.
      if (document.activeElement !== node)
        node.parentNode?.insertBefore(node, node.parentNode.querySelector(".pawns"));
      return ghost;
    });
    const boxes = ghosts.map((ghost) => ghost.getBoundingClientRect());
    const crowded = boxes.some((a, n) => boxes.slice(n + 1).some((b) => overlap(a, b)));
    for (const ghost of ghosts) ghost.classList.toggle("shy", crowded);
  }
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return Math.abs(a.x - b.x) < 0.85 * a.width && Math.abs(a.y - b.y) < 0.85 * a.height;
}
