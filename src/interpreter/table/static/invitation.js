// The link to an empty seat, to copy or to scan.

import { openDialog } from "./dialog.js";
import { fill, html, svg } from "./dom.js";
import { button, say, toast } from "./page.js";

const QUIET_ZONE = 4; // modules, as the standard asks
const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** @param {string[]} rows of 0 and 1 */
function qrCode(rows) {
  const dark = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ index, 0: run }) => `M${index} ${y}h${run.length}v1H${index}z`),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg(
    "svg.qr",
    { viewBox, role: "img", "aria-label": say("qr_code") },
    svg("path", { d: dark.join("") }),
  );
}

export class Invitation {
  /**
   * @param {{link: string, link_for: string}} seat
   * @param {(type: string, values: object) => void} send
   */
  constructor({ link, link_for: title }, send) {
    this.link = `${location.origin}${location.pathname}#key=${link}`;
    /** @type {string[]} */
    this.rows = [];
    const field = /** @type {HTMLInputElement} */ (
      html("input", { value: this.link, readonly: true, dir: "ltr", "aria-label": title })
    );
    // `navigator.clipboard` is missing on a plain http address, as on a home network.
    const copy = () => {
      field.select();
      if (document.execCommand("copy")) toast(say("copied"));
    };
    const warning = () => isLocal && html("small", {}, say("link_is_local"));
    const enlarge = () => openDialog("scan", title, qrCode(this.rows), warning());
    this.code = button("", enlarge, { class: "code" });
    this.node = html(
      "div.invitation",
      {},
      html("b", {}, title),
      this.code,
      field,
      button(say("copy_link"), copy),
      warning(),
    );
    send("code", { link: this.link });
  }

  /** @param {{link: string, rows: string[]}} answer */
  draw({ link, rows }) {
    if (link !== this.link) return;
    this.rows = rows;
    fill(this.code, qrCode(rows));
  }
}
