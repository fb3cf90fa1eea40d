// Makes all that lies on the cloth fit in view: pieces shrink, and then cards keep only what matters most.

// No texts; only names on what cannot be chosen now; and only its size for a pile that never can.
const [FULL, TERSE, SPARE, FOLDED] = [0, 1, 2, 3];

const STEPS = [
  [1, FULL],
  [0.9, FULL],
  [0.8, FULL],
  [0.9, TERSE],
  [0.8, TERSE],
  [0.7, TERSE],
  [0.6, TERSE],
  [0.8, SPARE],
  [0.7, SPARE],
  [0.6, SPARE],
  [0.6, FOLDED],
];

export class Fitting {
  /**
   * @param {HTMLElement} cloth
   * @param {AbortSignal} signal
   */
  constructor(cloth, signal) {
    this.cloth = cloth;
    this.step = 0;
    this.filled = "";
    const observer = new ResizeObserver(() => this.fit());
    observer.observe(cloth);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {number} step */
  fitsAt(step) {
    const { cloth } = this;
    const [scale, detail] = STEPS[step];
    cloth.style.setProperty("--fit", String(scale));
    cloth.classList.toggle("terse", detail >= TERSE);
    cloth.classList.toggle("spare", detail >= SPARE);
    cloth.classList.toggle("folded", detail === FOLDED);
    return cloth.scrollHeight <= cloth.clientHeight + 2;
  }

  /** It grows back only by two steps or more, so that the table does not jump with every card. */
  fit() {
    const { cloth } = this;
    const filled = String([
      cloth.clientWidth,
      cloth.clientHeight,
      cloth.getElementsByTagName("svg").length,
      cloth.querySelector(".lit")?.closest(".area")?.getAttribute("data-name"),
    ]);
    if (filled === this.filled && this.fitsAt(this.step)) return;
    this.filled = filled;
    const found = STEPS.findIndex((_, step) => this.fitsAt(step));
    const best = found < 0 ? STEPS.length - 1 : found;
    if (best !== this.step - 1 || !this.fitsAt(this.step)) this.step = best;
    if (!this.fitsAt(this.step)) this.bringIntoView();
  }

  /** Where even that is too much, what can be chosen comes first. */
  bringIntoView() {
    const { cloth } = this;
    const wanted = cloth.querySelector(".lit") ?? cloth.querySelector(".front");
    const box = wanted?.closest(".area, .front")?.getBoundingClientRect();
    if (!box) return;
    const { top, bottom } = cloth.getBoundingClientRect();
    cloth.scrollTop += Math.min(Math.max(0, box.bottom - bottom), box.top - top);
  }
}
