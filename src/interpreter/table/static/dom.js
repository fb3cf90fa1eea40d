// Builds elements. Text only ever becomes a text node, so markup in a name stays text.

function build(node, classes, attributes, children) {
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key === "class") node.classList.add(...value.split(" ").filter(Boolean));
    else node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replaces the children. Lists are flattened, and whatever is not text or a node is left out. */
export function fill(node, ...children) {
  const shown = (each) => each instanceof Node || (typeof each === "string" && each !== "");
  node.replaceChildren(...children.flat(Infinity).filter(shown));
  return node;
}

/** `html("p.note", {title: "..."}, "text")`. Keys like `--x` set a CSS variable. */
export function html(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(node, classes, attributes, children);
}

export const at = (x, y, scale = 1) => ({ transform: `translate(${x} ${y}) scale(${scale})` });

/** The point so many degrees clockwise from the top. */
export function polar(radius, degrees) {
  const angle = (degrees * Math.PI) / 180;
  return [+(radius * Math.sin(angle)).toFixed(2), +(-radius * Math.cos(angle)).toFixed(2)];
}

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export function animate(node, frames, options) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) node.animate(frames, options);
}

const drawnFrom = new WeakMap();

/** Redraws a node only when its data has changed, so that focus and animations survive. */
export function redraw(node, data, draw) {
  const key = JSON.stringify(data ?? null);
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  fill(node, draw());
}
