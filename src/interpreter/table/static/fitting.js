// Makes all that lies on the cloth fit in view: pieces shrink, and then cards keep only what matters most.

/** @type {[scale: number, terse: boolean][]} */
const STEPS = [
  [1, false],
  [0.9, false],
  [0.8, false],
  [0.9, true],
  [0.8, true],
  [0.7, true],
  [0.6, true],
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
    const [scale, terse] = STEPS[step];
    cloth.style.setProperty("--fit", String(scale));
    cloth.classList.toggle("terse", terse);
    return cloth.scrollHeight <= cloth.clientHeight + 2;
  }

  /** It grows back only by two steps or more, so that the table does not jump with every card. */
  fit() {
    const { cloth } = this;
    const filled = String([
      cloth.clientWidth,
      cloth.clientHeight,
      cloth.getElementsByTagName("svg").length,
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
