// A finger is wider than a place on a small board.

const REACH = 22; // pixels
const MARGIN = 260; // round what is in use, where a place is 100 wide

/**
 * Shows only the part of a board that has pieces or choices, for a board that is laid bit by bit.
 * @param {SVGSVGElement} drawing
 */
export function closeIn(drawing) {
  const whole = (drawing.dataset.whole ??= drawing.getAttribute("viewBox") ?? "");
  const [left, top, width, height] = whole.split(" ").map(Number);
  /** @type {NodeListOf<SVGGElement>} */
  const used = drawing.querySelectorAll(".place:is(.lit, :has(.top .piece:not(.empty)))");
  const spots = [...used].map((node) => node.transform.baseVal[0].matrix);
  const [xs, ys] = [spots.map(({ e }) => e), spots.map(({ f }) => f)];
  const extent = (/** @type {number[]} */ all) => Math.max(...all) - Math.min(...all) + 2 * MARGIN;
  const share = spots.length ? Math.min(1, Math.max(extent(xs) / width, extent(ys) / height)) : 1;
  /** @type {(all: number[], from: number, size: number) => number} */
  const start = (all, from, size) => {
    const centred = (Math.min(...all) + Math.max(...all) - share * size) / 2;
    return Math.max(from, Math.min(centred, from + (1 - share) * size));
  };
  const part = [start(xs, left, width), start(ys, top, height), share * width, share * height];
  drawing.setAttribute("viewBox", share < 1 ? part.join(" ") : whole);
  drawing.classList.toggle("close", share < 1);
}

/**
 * What a click is meant for. A tap that hits no place counts for the nearest lit one within reach.
 * @param {MouseEvent} event
 * @param {{pointerType: string} | undefined} press
 */
export function aimedAt({ target, x, y, detail }, press) {
  if (!(target instanceof Element) || !detail || press?.pointerType !== "touch") return target;
  if (target.closest(".target")) return target;
  const near = [...(target.closest(".board")?.querySelectorAll(".lit .ground") ?? [])]
    .map((node) => {
      const { left, top, width, height } = node.getBoundingClientRect();
      return { node, distance: Math.hypot(left + width / 2 - x, top + height / 2 - y) };
    })
    .filter(({ distance }) => distance < REACH);
  return near.sort((a, b) => a.distance - b.distance)[0]?.node ?? target;
}
