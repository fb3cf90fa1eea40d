// Play without a pointer: arrows move among what is legal, Enter chooses, Escape goes back.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEGAL = ".lit, button.legal";

function middle(node) {
  const { x, y, width, height } = (node.querySelector(".ground") ?? node).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The nearest that way; what lies off to the side counts as further. */
function nearest(from, [right, down], candidates) {
  const [x, y] = middle(from);
  const costs = candidates.map((node) => {
    const [dx, dy] = middle(node).map((each, n) => each - [x, y][n]);
    const along = dx * right + dy * down;
    return [along > 2 ? along + 2.5 * Math.abs(dx * down + dy * right) : Infinity, node];
  });
  return costs.filter(([cost]) => cost < Infinity).sort((a, b) => a[0] - b[0])[0]?.[1];
}

export class Keyboard {
  constructor(root, choosing, signal) {
    Object.assign(this, { root, choosing, inUse: false });
    addEventListener("keydown", (event) => this.press(event), { signal });
    addEventListener("pointerdown", () => (this.inUse = false), { signal });
  }

  press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select")) return;
    const legal = [...this.root.querySelectorAll(LEGAL)];
    const { keys } = this.choosing;
    const isOtherScript = key === "Process" || /^(?!\p{sc=Latin})\p{L}$/u.test(key);
    const shortcut =
      keys.get(key === " " ? "space" : key.toLowerCase()) ??
      (isOtherScript && keys.get(event.code.replace(/^Key/, "").toLowerCase()));
    if (shortcut) {
      if (!event.repeat) shortcut();
    } else if (key === "Escape") {
      this.choosing.cancel();
    } else if (key in ARROWS && legal.length) {
      (legal.includes(target) ? nearest(target, ARROWS[key], legal) : legal[0])?.focus();
    } else if ((key === "Enter" || key === " ") && target.matches(".lit")) {
      this.choosing.click(target);
    } else {
      return void (this.inUse ||= key === "Enter");
    }
    this.inUse = !shortcut;
    event.preventDefault();
    this.keepFocus();
  }

  /** Hands the focus on when what had it is no longer a choice. */
  keepFocus() {
    const focused = document.activeElement;
    const lost = focused === document.body || focused.matches(".target:not(.lit)");
    if (this.inUse && lost) this.root.querySelector(LEGAL)?.focus();
  }
}
