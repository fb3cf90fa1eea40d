// Enlarges a card: under a resting pointer or finger, with the keyboard's focus, or on a right click.

import { fill, html } from "./dom.js";

const HOVER_MS = 600;
const MARGIN = 8;

export class Reading {
  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.node = html("div.enlarged", { "aria-hidden": "true", hidden: true });
    root.addEventListener("pointerover", ({ target, pointerType }) => {
      if (pointerType !== "mouse") return;
      this.close();
      this.timer = setTimeout(() => this.open(target), HOVER_MS);
    });
    root.addEventListener("focusin", ({ target }) => {
      if (target instanceof Element && target.matches(":focus-visible")) this.open(target);
    });
    root.addEventListener("focusout", () => this.close());
    root.addEventListener(
      "contextmenu",
      (event) => this.open(event.target) && event.preventDefault(),
    );
    addEventListener("pointerdown", () => this.close(), { signal, capture: true });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), { signal });
  }

  close() {
    clearTimeout(this.timer);
    this.node.hidden = true;
    this.item = undefined;
    fill(this.node);
  }

  /** A card that has left the table, as when the screen is passed on, must not stay enlarged. */
  refresh() {
    if (this.item && !this.item.isConnected) this.close();
  }

  /**
   * Gives whether there was anything to read.
   * @param {EventTarget | null} target
   */
  open(target) {
    const item = target instanceof Element && target.isConnected && target.closest("[data-about]");
    if (!item) return false;
    const face = item.querySelector(":scope > .printed")?.cloneNode(true);
    this.item = item;
    fill(this.node, face ?? html("p", {}, item.getAttribute("data-about")));
    this.node.hidden = false;
    const { x, y, width, bottom } = item.getBoundingClientRect();
    const { offsetWidth: wide, offsetHeight: high } = this.node;
    const left = Math.min(x + (width - wide) / 2, innerWidth - wide - MARGIN);
    const top =
      y > high + 2 * MARGIN
        ? y - high - MARGIN
        : Math.min(bottom + MARGIN, innerHeight - high - MARGIN);
    this.node.style.translate = `${Math.max(MARGIN, left)}px ${Math.max(MARGIN, top)}px`;
    return true;
  }
}
