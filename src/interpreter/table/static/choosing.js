// Lights what may be clicked, offers the rest as buttons, and turns clicks into moves.

import { html, redraw } from "./dom.js";
import { showLaying, turnedTile } from "./laying.js";
import { DONE, Moves } from "./moves.js";
import { button, say, toast } from "./page.js";
import { boxed, pawn, piece } from "./pieces.js";
import { either, markRare, prompt, stillSelected, whatFirst } from "./prompts.js";
import { aimedAt } from "./touch.js";
import { inFull } from "./values.js";

const MOST_BUTTONS = 40;
const READABLE = ".held, .entry, .stack";
const TAP_MS = 400;
const HOLD_MS = 500;
const TAP_PIXELS = 24;
const SPARE_KEYS = ["klji", "vbnm", "1234", "7890"]; // for the other racers at one keyboard

export class Choosing {
  constructor(values, root, play) {
    Object.assign(this, { values, root, seats: [], keys: new Map(), lit: new Map() });
    Object.assign(this, { send: play, racing: false, made: 0 });
    this.node = html("div.choices");
    root.addEventListener("click", (event) => this.click(aimedAt(event, this.pressed)));
    root.addEventListener("pointerdown", (event) => this.press(event), true);
    root.addEventListener("click", (event) => this.dropIfStale(event), true);
    root.addEventListener("pointerdown", (event) => this.hold(event), true);
    for (const name of ["pointerup", "pointercancel"])
      root.addEventListener(name, () => clearTimeout(this.holding), true);
    root.addEventListener("contextmenu", (event) => this.reading && event.preventDefault());
  }

  /** A finger that rests on an item reads it, and makes no move. */
  hold({ target, pointerType }) {
    const about = pointerType !== "mouse" && target.closest("[data-about]")?.dataset.about;
    Object.assign(this, { reading: Boolean(about), held: false });
    clearTimeout(this.holding);
    if (!about) return;
    this.holding = setTimeout(() => {
      this.held = true;
      this.read(target);
    }, HOLD_MS);
  }

  get unanswered() {
    return this.node.getAttribute("aria-busy") === "true";
  }

  set unanswered(is) {
    this.node.setAttribute("aria-busy", String(is));
  }

  /** Outside a race, one decision gets one move, however slow the answer is. */
  play(seat, move) {
    if (this.unanswered) return;
    this.unanswered = !this.racing;
    this.made += Number(!this.racing);
    this.send(seat, move);
  }

  /** Who is to choose, and what. A race is one long decision, in which quick clicks are meant. */
  get decision() {
    const who = String(this.seats.map((moves) => moves.seat));
    return { who, what: this.racing ? "" : `${this.made} ${this.seats.map((each) => each.texts)}` };
  }

  press({ x, y, timeStamp, pointerType }) {
    const last = this.pressed;
    const near = last && Math.hypot(x - last.x, y - last.y) < TAP_PIXELS;
    // A mouse's clicks are counted by the system, and a finger's are not everywhere.
    const tapsAgain = pointerType === "touch" && near && timeStamp - last.timeStamp < TAP_MS;
    this.pressed = { x, y, timeStamp, pointerType, taps: tapsAgain ? last.taps + 1 : 1, on: this.decision };
  }

  /** A click belongs to the decision at which it began, and a double click to its first half's. */
  dropIfStale(event) {
    if (event.detail && this.held) return event.stopPropagation();
    if (!event.detail || !this.pressed || event.target.closest("header, .winding")) return;
    const count = Math.max(event.detail, this.pressed.taps);
    if (count === 1 || !this.began) this.began = this.pressed.on;
    const { who, what } = this.decision;
    // Someone who keeps clicking for their own seat means it.
    if (who !== this.began.who || (what !== this.began.what && count <= 2)) event.stopPropagation();
  }

  /** A choice that is under way survives a frame that leaves the seat's moves as they were. */
  show(frame) {
    Object.assign(this, { racing: frame.view.racing, unanswered: false, frame });
    const same = (a, b) =>
      a.seat === b.seat && String([a.texts, a.offers]) === String([b.moves, b.offers]);
    this.seats = frame.seats
      .filter((each) => each.offers.length > 0)
      .map(
        (each) => this.seats.find((old) => same(old, each)) ?? new Moves(this.values.scene, each),
      );
    this.refresh();
  }

  /** The seat that clicks on the shared parts of the table are for. */
  get mover() {
    return this.seats.find((moves) => moves.open.length > 0);
  }

  refresh() {
    const { mover } = this;
    const targets = [...this.root.querySelectorAll(".target")];
    this.lit = new Map();
    const kept = mover && !mover.chosen.length && stillSelected(mover, this.frame, this.values);
    if (kept) {
      this.light(mover.questions[0], targets);
      mover.choose(kept, [...this.lit.keys()][0]);
      mover.chosen[0].kept = true;
      this.lit = new Map();
    }
    const unplaced = (mover?.questions ?? []).filter((question) => !this.light(question, targets));
    for (const node of targets) {
      const on = this.lit.has(node) || Boolean(this.clicker(node)?.texts.includes(node.action));
      node.classList.toggle("lit", on);
      node.classList.toggle("chosen", Boolean(mover?.chosen.some((each) => each.node === node)));
      if (on) node.setAttribute("tabindex", "0");
      else node.removeAttribute("tabindex");
      node.setAttribute("role", on ? "button" : node.matches("div") ? "group" : "img");
    }
    markRare(this.lit);
    showLaying(this.values, this.frame, this.root, this.lit);
    const drawn = this.seats.map((m) => [m.seat, m.texts, m.offers, m.chosen.map((c) => c.text)]);
    redraw(this.node, [drawn, unplaced.map((question) => question.action)], () => {
      this.keys.clear();
      return this.seats.map((moves, n) => this.row(moves, n, moves === mover ? unplaced : null));
    });
  }

  /** A value is lit in one area only: the one that answers the most, and by preference the
   *  seat's own, with the value lying loose rather than in some other place. */
  light(question, targets) {
    const { mover } = this;
    const areas = new Map();
    const taken = new Set(mover.picked.map((each) => each.node));
    const textOf = (node) => mover.answer(node.picks, question);
    const hasTwin = (node) =>
      [...node.parentNode.children].some((n) => !taken.has(n) && textOf(n) === textOf(node));
    for (const node of targets.filter((each) => !taken.has(each) || !hasTwin(each))) {
      const text = textOf(node);
      const area = node.closest(".area");
      // The same card in another pile is not the one that is asked for.
      const { source } = question.field;
      if (source && area.dataset.name !== source && !node.picks?.[0].place) continue;
      if (question.legal.has(text)) areas.set(area, [...(areas.get(area) ?? []), [node, text]]);
    }
    // Where the rules say when a card comes from the hand, one that they do not is bought.
    const isBought = !question.field.source && this.values.ownSources.length > 0;
    const merit = ([area, found]) =>
      (isBought && found[0][0].matches(".supply") ? 0.75 : 0) +
      new Set(found.map(([, text]) => text)).size +
      (found[0][0].parentNode.closest(".entry") ? -0.25 : 0) +
      (area.seat === undefined ? 0 : area.seat === mover.seat ? 0.5 : -0.5);
    const left = new Set(question.legal);
    for (const [, found] of [...areas].sort((a, b) => merit(b) - merit(a))) {
      const fresh = found.filter(([, text]) => left.has(text));
      for (const [node, text] of fresh) {
        this.lit.set(node, new Map([...(this.lit.get(node) ?? []), [question.action, text]]));
        left.delete(text);
      }
    }
    return left.size === 0;
  }

  clicker(node) {
    const { seat } = node.closest(".area");
    const mine = (moves) => seat === undefined || moves.seat === seat;
    return node.action && this.seats.find((m) => mine(m) && m.offers.includes(node.action));
  }

  click(element) {
    const nodes = [];
    for (let n = element.closest(".target"); n; n = n.parentNode?.closest(".target")) nodes.push(n);
    const { mover } = this;
    const direct = nodes.find((node) => this.clicker(node));
    if (direct) return this.play(this.clicker(direct).seat, direct.action);
    if (!mover) return this.explainIdleClick(element);
    const lit = () => nodes.find((node) => this.lit.has(node));
    if (lit()) return this.choose(mover, this.lit.get(lit()), lit());
    const pick = mover.picked.findLast((each) => nodes.includes(each.node));
    if (pick) return this.takeBack(mover, pick);
    if (nodes.some((node) => mover.chosen.at(-1)?.node === node)) return this.cancel();
    const [refused] = mover.questions.flatMap((question) =>
      nodes
        .map((node) => mover.answer(node.picks, question))
        .filter((text) => text !== undefined && !question.legal.has(text))
        .map((text) => [question.action, text]),
    );
    if (mover.chosen.length && nodes.length && !mover.picked.length) {
      // It may be a change of mind about the first argument.
      const { open, chosen } = mover;
      this.cancel();
      if (lit()) return this.choose(mover, this.lit.get(lit()), lit());
      Object.assign(mover, { open, chosen });
      this.refresh();
    }
    if (refused && element.closest(READABLE)) this.read(element);
    if (refused) this.refuse(mover, ...refused);
    else this.explainIdleClick(element);
  }

  explainIdleClick(element) {
    const isRead = element.closest(READABLE) && this.read(element);
    const moves = this.mover ?? this.seats[0];
    if (!element.closest(".area") || this.frame.view.over || (isRead && !moves)) return;
    const barred = moves?.barred(element.closest(".target")?.picks);
    if (barred) return this.why(moves.seat, barred);
    toast(moves ? whatFirst(this.values.scene, moves) : say("not_your_turn"));
  }

  /** Asks the server why. A subset can be judged only as part of a whole move. */
  refuse(moves, action, text) {
    const { fields } = moves.open.find((move) => move.action === action);
    if (fields.slice(0, moves.chosen.length + 1).some((field) => field.several))
      return this.play(moves.seat, moves.attempt(action, text));
    this.why(moves.seat, [action, ...moves.chosen.map((each) => each.text), text].join(" "));
  }

  choose(moves, answers, node) {
    if (moves.waiting.length) return void moves.queued.push({ answers, node });
    const move = moves.choose(answers, node);
    for (const { text } of moves.waiting) this.ask(moves.seat, text);
    if (move) this.finish(moves, move);
    else this.catchUp(moves);
  }

  goOn({ seat, begun, moves: texts }) {
    const moves = this.seats.find((each) => each.seat === seat);
    moves?.goOn(begun, texts);
    if (moves) this.catchUp(moves);
  }

  /** Clicks that were made while the server was being asked count, if they are still legal. */
  catchUp(moves) {
    while (!moves.waiting.length && moves.queued.length) {
      const { answers, node } = moves.queued.shift();
      const fits = ({ action, legal, done }) =>
        answers.get(action) === DONE ? done : legal.has(answers.get(action));
      if (moves.questions.some(fits)) return this.choose(moves, answers, node);
    }
    if (!moves.waiting.length) this.refresh();
  }

  takeBack(moves, pick) {
    if (moves.chosen.includes(pick)) moves.takeBack(pick);
    this.catchUp(moves);
  }

  finish(moves, move) {
    this.cancel();
    this.play(moves.seat, move);
  }

  cancel() {
    for (const moves of this.seats) moves.reset();
    this.refresh();
  }

  row(moves, order, unplaced) {
    const { scene } = this.values;
    const wordOf = (action) => scene.events[action].word;
    const plain = moves.offers.filter((action) => scene.events[action].fields.length === 0);
    const keyOf = (action, n) => (order ? SPARE_KEYS[order - 1]?.[n] : scene.events[action].key);
    const asked = moves.questions;
    return html(
      "div.choice",
      { "data-seat": String(moves.seat) },
      this.seats.length > 1 &&
        html("span.who", {}, boxed(pawn(moves.seat)), scene.seats[moves.seat].name),
      asked.length > 0 && html("span.question", {}, prompt(scene, asked)),
      asked.length === 0 && moves.complete.length > 0 &&
        html("span.question", {}, say("which_move", { actions: either(moves.complete.map((move) => wordOf(move.action))) })),
      moves.picked.map((pick) => {
        const { type } = pick.field;
        const { word } = this.values.look(type, this.values.untyped(type, pick.text));
        const undo = () => this.takeBack(moves, pick);
        return button(`${word} ✕`, undo, { class: "picked", title: say("take_back") });
      }),
      (unplaced ?? asked).map((question) => [
        asked.length > 1 && html("span", {}, `${wordOf(question.action)}:`),
        html("span.answers", {}, this.answers(moves, question)),
      ]),
      asked
        .filter((question) => question.done)
        .map(({ action: name }) => {
          const label = say(moves.picked.length ? "done" : "pick_none");
          const act = () => this.choose(moves, new Map([[name, DONE]]));
          const isAlone = asked.length + moves.complete.length === 1;
          return button(isAlone ? label : `${wordOf(name)}: ${label}`, act, {
            class: "primary legal",
            "data-done": name,
          });
        }),
      moves.complete.map((move) =>
        button(wordOf(move.action), () => this.finish(moves, move.text), {
          class: "primary legal",
        }),
      ),
      moves.chosen.some((each) => !each.kept)
        ? button(say("cancel"), () => this.cancel())
        : plain.map((action, n) => this.actionButton(moves, action, keyOf(action, n))),
    );
  }

  /** One that is not legal stays in its place, and a click on it says why not. */
  actionButton(moves, action, key) {
    const wordOf = (each) => this.values.scene.events[each].word;
    const declined = action === "decline" ? moves.offers.filter((each) => each !== action) : [];
    const word = declined.length
      ? say("decline", { actions: either(declined.map(wordOf)) })
      : wordOf(action);
    const act = () => this.play(moves.seat, action);
    const free = key && !this.keys.has(key.toLowerCase());
    if (free) this.keys.set(key.toLowerCase(), act);
    const legal = moves.texts.includes(action);
    const cap = free && html("kbd", {}, key.toLowerCase() === "space" ? say("space_key") : key);
    return button([word, cap], act, {
      class: legal ? "primary legal" : "primary illegal",
      "data-action": action,
    });
  }

  answers(moves, { action, field, legal }) {
    const { values } = this;
    const choose = (text) => this.choose(moves, new Map([[action, text]]));
    const look = (text) => values.look(field.type, values.untyped(field.type, text));
    if (legal.size > MOST_BUTTONS) {
      const options = [...legal].map((text) => html("option", { value: text }, look(text).word));
      const list = html("select", { "aria-label": field.word }, options);
      return [list, button("✓", () => choose(list.value), { class: "primary legal" })];
    }
    const type = values.scene.types[field.type];
    const all = type.is === "items" && type.items.length <= 6 ? values.all(field.type) : [...legal];
    const shape = values.pieceFor(field.type) ?? "tile";
    return all.map((text) => {
      const { word, glyph, colour, about } = look(text);
      const told = about && inFull(look(text));
      const picture = (glyph || colour) && boxed(piece(shape, look(text)), shape);
      const act = legal.has(text) ? choose : () => this.refuse(moves, action, text);
      const turned = field.turns && turnedTile(values, this.frame, field.turns, Number(text));
      return button([turned || picture, word], () => act(text), {
        class: legal.has(text) ? "answer legal" : "answer illegal",
        "data-value": text,
        "data-about": told,
        "aria-label": told,
        title: told,
      });
    });
  }
}
