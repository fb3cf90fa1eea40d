// The host's view of the machinery, and the controls that wind a game or a record back and forth.

import { html, redraw } from "./dom.js";
import { button, say } from "./page.js";

/** A value as a rule file would write it, or in a translation's words. Seats count from 1. */
function written(values, shape, value) {
  if (shape.is === "value") {
    if (values.scene.translated) return `\u2068${values.look(shape.of, value).word}\u2069`;
    return value === null ? "none" : values.typed(shape.of, value);
  }
  if (shape.is !== "per") {
    return `[${value.map((each) => written(values, { is: "value", of: shape.of }, each)).join(", ")}]`;
  }
  const entries = values.all(shape.index).filter((key) => ![null, false].includes(value[key]));
  const entry = (key) =>
    `${written(values, { is: "value", of: shape.index }, key)}: ${written(values, shape.of, value[key])}`;
  return `{${entries.map(entry).join(", ")}}`;
}

const change = html("div.changed", { role: "alert", hidden: true });
document.getElementById("app").before(change);

/** An edit no longer allows the table's choices. Only whoever made them can `accept` others. */
export function showChange(text, accept) {
  change.hidden = !text;
  redraw(change, [text, Boolean(accept)], () => [
    text && html("p", {}, html("b", {}, say("changed")), text),
    text && accept && button(say("accept"), accept, { class: "primary" }),
  ]);
}

export class Designer {
  constructor(values, send, isHost) {
    Object.assign(this, { values, send });
    this.node = html("section.designer", { hidden: true });
    this.controls = html("div.winding", { hidden: true });
    this.toggle = isHost && button(say("designer"), () => this.want(this.node.hidden));
    if (isHost && sessionStorage.getItem("designing") === location.hash) this.want(true);
  }

  want(on) {
    sessionStorage.setItem("designing", on ? location.hash : "");
    this.send("design", { on });
  }

  show({ designer, history, position, recorded, paused }) {
    this.node.hidden = this.controls.hidden = !designer;
    if (this.toggle) {
      this.toggle.setAttribute("aria-pressed", String(Boolean(designer)));
      this.toggle.hidden = recorded;
    }
    redraw(this.node, designer, () => designer && this.machinery(designer));
    if (!designer) return;
    redraw(this.controls, recorded, () => this.buttons(recorded));
    const [back, slider, forward, pause, count] = this.controls.children;
    back.disabled = history.done === 0;
    forward.disabled = history.done === history.all;
    Object.assign(slider, { max: history.all, value: history.done });
    Object.assign(pause, { hidden: recorded, textContent: say(paused ? "resume" : "pause") });
    pause.onclick = () => this.send("pause", { on: !paused });
    count.textContent = position;
  }

  buttons(recorded) {
    const step = (forward) => () => this.send("step", { forward });
    const jump = (event) => this.send("jump", { to: Number(event.target.value) });
    return [
      button(say(recorded ? "back" : "undo"), step(false)),
      html("input", { type: "range", min: "0", onchange: jump, "aria-label": say("log") }),
      button(say(recorded ? "forward" : "redo"), step(true), { class: recorded && "primary" }),
      button(""),
      html("small"),
    ];
  }

  machinery({ running, trail, state }) {
    const { values } = this;
    const cited = ({ citation }) => citation && html("cite", {}, citation);
    const variable = ([name, value]) => {
      const { type, per_seat, word } = values.scene.things[name];
      const shape = per_seat ? { is: "per", index: "(seat)", of: type } : type;
      const term = values.scene.translated ? [word, html("code", {}, name)] : name;
      return [html("dt", {}, term), html("dd", {}, written(values, shape, value))];
    };
    const line = (code, n) =>
      html(
        running.first + n === running.line ? "mark" : "span",
        { "data-line": running.first + n },
        code,
        "\n",
      );
    return [
      running && [
        html("h2", {}, say("running")),
        html(
          "p",
          {},
          html("code", {}, `${running.file}:${running.line} · ${running.rule}`),
          cited(running),
        ),
        html("pre", {}, running.lines.map(line)),
      ],
      html("h2", {}, say("state")),
      html("dl", {}, Object.entries(state).map(variable)),
      trail.length > 0 && html("h2", {}, say("trail")),
      html(
        "ol",
        {},
        trail
          .toReversed()
          .map((mark) =>
            html("li", {}, html("code", {}, `${mark.line}  ${mark.code}`), cited(mark)),
          ),
      ),
    ];
  }
}
