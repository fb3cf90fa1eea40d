// The page that sets a table up: who plays, and under which rules.

import { fill, html, svg } from "./dom.js";
import { guideButton } from "./guide.js";
import { button, dress, say, showMistake } from "./page.js";
import { boxed, pawn } from "./pieces.js";
import { recalled, remember } from "./remembered.js";
import { variantRows } from "./variants.js";

const HERE = "(here)";
const LINK = "(link)";

function select(options, value, onpick, label) {
  const entries = options.map(([each, text, lang]) =>
    html("option", { value: each, selected: each === value, lang }, text),
  );
  return html("select", { "aria-label": label, onchange: (e) => onpick(e.target.value) }, entries);
}

const field = (label, control, note) =>
  html("label.field", {}, html("span", {}, label), control, note && html("small", {}, note));

export class Form {
  constructor(root, send, openRecord) {
    Object.assign(this, { root, send, openRecord, parameters: {}, speed: "normal" });
  }

  /** A variant or a language changes what else can be chosen, so the server is asked again. */
  ask() {
    this.send("form", { variants: this.variants, language: this.language });
  }

  show(offer) {
    if (this.offer) this.reword(offer);
    this.offer = offer;
    this.language = offer.language;
    this.variants = offer.variants.filter((each) => each.on).map((each) => each.name);
    if (!this.seats) Object.assign(this, recalled(offer));
    this.resize(this.seats.length);
    dress(offer);
    showMistake(offer.mistake);
    this.draw();
  }

  reword(offer) {
    for (const { name, menu, choices } of this.offer.parameters) {
      const now = new Map(offer.parameters.find((each) => each.name === name)?.choices);
      const before = new Map(choices.map(([value, word]) => [word.toLowerCase(), now.get(value)]));
      const typed = this.parameters[name];
      if (menu || !typed || !choices.length) continue;
      const entries = typed.split(/[,;，；、،؛]/).map((each) => each.trim());
      this.parameters[name] = entries.map((e) => before.get(e.toLowerCase()) ?? e).join(", ");
    }
  }

  resize(wanted) {
    const { players } = this.offer;
    const bots = this.offer.bots.map(([name]) => name);
    const count = Math.min(Math.max(wanted, players[0]), players.at(-1));
    while (this.seats.length < count) this.seats.push([bots[0], ""]);
    this.seats.length = count;
    for (const seat of this.seats) if (![HERE, LINK, ...bots].includes(seat[0])) seat[0] = bots[0];
  }

  start(event) {
    event.preventDefault();
    const changed = this.offer.parameters
      .map((each) => [each.name, this.valueOf(each), each.default])
      .filter(([, value, usual]) => value !== usual);
    const { variants, language, seats, speed } = this;
    remember(this.offer.file, { seats, speed });
    this.send("open", {
      variants,
      language,
      seats,
      speed,
      parameters: Object.fromEntries(changed),
    });
  }

  valueOf(parameter) {
    return this.parameters[parameter.name] ?? parameter.given ?? parameter.default;
  }

  draw() {
    const { offer } = this;
    const focused = document.activeElement?.getAttribute("aria-label");
    const unfolded = this.root.querySelector("details")?.open;
    const file = html("input", { type: "file", hidden: true, accept: ".json,application/json" });
    file.onchange = () => file.files[0] && this.openRecord(file.files[0]);
    const glyphs = offer.glyphs.map((glyph, n) => html("span", { "--n": String(n) }, glyph));
    const heading = html(
      "header",
      {},
      html("div.parade", { "aria-hidden": "true" }, glyphs),
      html("h1", {}, offer.title),
      html("p", {}, offer.about),
      guideButton(offer.guide),
    );
    const sheet = html(
      "form.sheet",
      { onsubmit: (event) => this.start(event) },
      html("h2", {}, say("players")),
      this.seats.map((seat, number) => this.seatRow(seat, number)),
      this.seats.length < offer.players.at(-1) &&
        button(`+ ${say("add_player")}`, () => this.addSeat(), { "aria-label": say("add_player") }),
      offer.variants.length > 0 && html("h2", {}, say("variants")),
      variantRows(offer.variants, (variants) =>
        this.send("form", { variants, language: this.language }),
      ),
      html("div.fields", {}, this.languageField(), this.speedField()),
      offer.parameters.length > 0 &&
        html(
          "details",
          { open: unfolded },
          html("summary", {}, say("parameters")),
          html(
            "div.fields",
            {},
            offer.parameters.map((each) => this.parameterField(each)),
          ),
        ),
      html(
        "footer",
        {},
        html("button.primary", { type: "submit" }, say("start")),
        button(say("open_record"), () => file.click()),
        file,
      ),
    );
    fill(this.root, html("main.form", {}, heading, sheet));
    const controls = [...this.root.querySelectorAll("[aria-label]")];
    controls.find((each) => each.getAttribute("aria-label") === focused)?.focus();
  }

  addSeat() {
    this.resize(this.seats.length + 1);
    this.draw();
  }

  seatRow(seat, number) {
    const said = this.offer.seat_phrases[number];
    const kinds = [[HERE, say("here")], [LINK, say("link")], ...this.offer.bots];
    const remove = () => {
      this.seats.splice(number, 1);
      this.draw();
    };
    return html(
      "div.seat",
      {},
      boxed(svg("g", {}, pawn(number))),
      html("input", {
        value: seat[1],
        placeholder: said.name,
        maxlength: 24,
        "aria-label": said.name_of,
        oninput: (event) => (seat[1] = event.target.value),
      }),
      select(kinds, seat[0], (plays) => (seat[0] = plays), said.who_plays),
      this.seats.length > this.offer.players[0] &&
        button("×", remove, { "aria-label": said.remove_player }),
    );
  }

  languageField() {
    const { languages } = this.offer;
    const pick = (language) => this.send("form", { variants: this.variants, language });
    const options = languages.map(([code, name]) => [code, name, code.replace("_", "-")]);
    const label = say("language");
    return languages.length > 1 && field(label, select(options, this.language, pick, label));
  }

  speedField() {
    const speeds = ["calm", "normal", "brisk", "instant"].map((each) => [each, say(each)]);
    const pick = (speed) => (this.speed = speed);
    return field(say("speed"), select(speeds, this.speed, pick, say("speed")));
  }

  parameterField(parameter) {
    const { name, word, takes, about, menu, seat, computed } = parameter;
    const set = (value) => (this.parameters[name] = value);
    const value = this.valueOf(parameter);
    const isSeated = ([each]) => !seat || each === value || !(Number(each) > this.seats.length);
    const choices = parameter.choices.filter(isSeated);
    if (computed) choices.unshift(["", say("as_the_rules_say")]);
    if (!choices.some(([each]) => each === value)) choices.push([value, value]);
    const control = menu
      ? select(choices, value, set, word)
      : html("input", {
          value,
          title: takes,
          placeholder: computed && say("as_the_rules_say"),
          maxlength: 2000,
          dir: parameter.choices.length ? null : "ltr",
          "aria-label": word,
          oninput: (e) => set(e.target.value),
        });
    return field(word, control, about);
  }
}
