// A sheet over the page, for what is read at leisure. Escape, its button or a click beside it closes it.

import { html } from "./dom.js";
import { button, say } from "./page.js";

/**
 * @param {string} kind its class
 * @param {string} title
 * @param {...unknown} contents
 */
export function openDialog(kind, title, ...contents) {
  const close = button("✕", () => node.close(), { "aria-label": say("close") });
  const head = html("header", {}, html("h2", {}, title), close);
  const node = /** @type {HTMLDialogElement} */ (
    html(`dialog.${kind}`, { "aria-label": title }, head, html("div", { tabindex: 0 }, contents))
  );
  node.addEventListener("close", () => node.remove());
  // A click on the backdrop has the dialog itself as its target. It must also have begun there.
  let begun = false;
  node.addEventListener("pointerdown", (event) => (begun = event.target === node));
  node.addEventListener("click", (event) => begun && event.target === node && node.close());
  node.addEventListener("keydown", (event) => event.stopPropagation()); // no key makes a move
  document.body.append(node);
  node.showModal();
}

export function closeDialogs() {
  for (const node of document.querySelectorAll("dialog")) node.close();
}
