// The page of a game in play: the stage, who is playing, what has happened, and what to do.

import { GLIMPSE_MS } from "./board.js";
import { Choosing } from "./choosing.js";
import { Designer } from "./designer.js";
import { fill, html, range, redraw } from "./dom.js";
import { Keyboard } from "./keyboard.js";
import { button, dress, say, showMistake, toast } from "./page.js";
import { boxed, pawn, piece } from "./pieces.js";
import { Stage } from "./stage.js";
import { Values, seatColour } from "./values.js";

const NARROW = matchMedia("(max-width: 760px), (orientation: portrait) and (max-width: 1100px)");
const FLEETING_MS = GLIMPSE_MS + 600;

export class Table {
  constructor(root, scene, send, isHost) {
    Object.assign(this, { scene, send, values: new Values(scene), closing: new AbortController() });
    dress(scene);
    this.news = html("div.news", { "aria-live": "polite" });
    this.status = html("div.status", { "aria-live": "polite" });
    this.centre = html("div.cloth");
    this.curtain = html("div.curtain", { hidden: true });
    this.confetti = html("div.confetti", { "aria-hidden": "true" });
    this.countdown = html("div.countdown");
    this.log = html("ol");
    this.rematch = html("span.rematch");
    this.earlier = html("section.earlier");
    this.panels = scene.seats.map((_, seat) => ({
      head: html("div.head"),
      things: html("div"),
      seat,
    }));
    this.node = html("div.table");
    this.choosing = new Choosing(this.values, this.node, (seat, move) => {
      toast("");
      send("move", { seat, move, stamp: this.frame.stamps[seat] });
    });
    this.choosing.ask = (seat, begun) => send("pick", { seat, begun });
    this.designer = new Designer(this.values, send, isHost);
    const { signal } = this.closing;
    this.keyboard = new Keyboard(this.node, this.choosing, signal);
    const resized = () => this.frame && this.show({ ...this.frame, events: [] });
    NARROW.addEventListener("change", resized, { signal });
    for (const panel of this.panels) {
      const { seat, head, things } = panel;
      panel.node = html(
        "section.player",
        { "--seat": seatColour(seat) },
        head,
        things,
        this.invitation(seat),
      );
    }
    fill(
      this.node,
      html(
        "header",
        {},
        html("h1", {}, scene.title),
        html(
          "nav",
          {},
          this.rematch,
          this.designer.toggle,
          html("a", { href: `#lang=${scene.language}` }, say("new_table")),
        ),
      ),
      html("main", {}, this.news, this.centre),
      html(
        "footer.bar",
        {},
        this.countdown,
        this.status,
        this.choosing.node,
        this.designer.controls,
      ),
      html(
        "aside",
        {},
        html(
          "div.players",
          {},
          this.panels.map((panel) => panel.node),
        ),
        this.designer.node,
        this.earlier,
        html("section.log", {}, html("h2", {}, say("log")), this.log),
        html("p.about", {}, scene.about),
      ),
      this.curtain,
      this.confetti,
    );
    fill(root, this.node);
  }

  close() {
    this.closing.abort();
    clearTimeout(this.curtainTimer);
  }

  invitation(seat) {
    const { link, link_for } = this.scene.seats[seat];
    if (!link) return null;
    const value = `${location.origin}${location.pathname}#key=${link}`;
    const field = html("input", {
      value,
      readonly: true,
      dir: "ltr",
      "aria-label": link_for,
    });
    // `navigator.clipboard` is missing on a plain http address, as on a home network.
    const copy = () => {
      field.select();
      if (document.execCommand("copy")) toast(say("copied"));
    };
    return html("div.invitation", {}, field, button(say("copy_link"), copy));
  }

  show(frame) {
    const before = this.frame;
    this.frame = frame;
    const shown = frame.seats.map((each) => each.seat);
    const staging = String([shown, NARROW.matches]);
    if (staging !== this.staging) {
      this.staging = staging;
      this.stage = new Stage(this.values, shown, NARROW.matches, this.stage);
      fill(this.centre, this.stage.node);
      for (const { things, seat } of this.panels) fill(things, this.stage.panels[seat]);
    }
    this.stage.show(frame);
    this.choosing.show(frame);
    this.designer.show(frame);
    this.panels.forEach((panel) => this.showPlayer(panel, frame));
    this.announce(frame);
    if (before && before.halt.count !== frame.halt.count) this.halt(frame.halt.seconds);
    this.showStatus(frame);
    this.showOtherGames(frame);
    this.showCurtain(frame, before);
    redraw(this.log, frame.log, () => frame.log.map((line) => html("li", {}, line)).reverse());
    showMistake(frame.mistake);
    if (frame.view.winners.length && before && !before.view.over)
      this.celebrate(frame.view.winners);
    this.keyboard.keepFocus();
  }

  /** A race stands still for a moment after news, and the bar counts that moment down. */
  halt(seconds) {
    const duration = 1000 * seconds;
    this.choosing.node.animate({ opacity: [0.35, 0.35] }, duration);
    this.countdown.animate({ scale: ["1 1", "0 1"] }, duration);
  }

  showPlayer({ node, head, seat }, { view, away, ready, scores }) {
    const { name, bot, mine } = this.scene.seats[seat];
    const won = view.winners.includes(seat);
    const notes = [
      bot || (mine && say("you")),
      away.includes(seat) && say("away"),
      scores[seat],
      ready.includes(seat) && say("ready"),
    ];
    node.classList.toggle("active", view.actor === seat || won);
    node.classList.toggle("away", away.includes(seat));
    redraw(head, [notes, won, view.actor === seat], () => [
      boxed(pawn(seat)),
      html("div", {}, html("b", {}, name), html("small", {}, notes.filter(Boolean).join(" · "))),
      won && html("span.flag", {}, `♛ ${say("winner")}`),
      view.actor === seat && html("span.flag.pointer", { "aria-hidden": "true" }, "◀"),
    ]);
  }

  /** News takes itself out of the page again, and sooner if it is fleeting. */
  announce({ events, view }) {
    const { values, scene } = this;
    const own = (event) => event.move && scene.seats[Object.values(event.values)[0]]?.mine;
    const told = events.filter((event) => !(view.racing && event.fleeting && own(event))).slice(-4);
    if (!told.length) return;
    const lines = told.map((event) => {
      const pictures = scene.events[event.name].fields
        .flatMap(({ name, type }) => [event.values[name]].flat().map((value) => [type, value]))
        .map(([type, value]) => [values.pieceFor(type), values.look(type, value)])
        .filter(([, look]) => !look.hidden && !look.empty)
        .filter(
          ([shape, look]) => ["card", "die"].includes(shape) || (shape && look.name && look.glyph),
        )
        .map(([shape, look]) => boxed(piece(shape, look), shape));
      const line = html("span", {}, pictures, event.text, " ");
      setTimeout(() => line.remove(), event.fleeting ? FLEETING_MS : 3 * FLEETING_MS);
      return line;
    });
    fill(this.news, html("p", {}, lines));
  }

  showStatus(frame) {
    const { view, recorded, paused, cut, awaited, outcome } = frame;
    const actor = this.scene.seats[view.actor];
    let text = recorded ? "" : say("moment");
    if (view.over) text = outcome;
    else if (cut) text = say("held");
    else if (paused && !recorded) text = say("paused");
    else if (awaited !== null) text = this.scene.seats[awaited].waiting_for;
    else if (view.racing) text = say("race");
    else if (view.actor !== null) text = actor.mine ? actor.your_turn : actor.turn_of;
    this.node.classList.toggle("over", view.over);
    redraw(this.status, [text, view.over], () => [
      html("b", {}, text),
      view.over && !recorded && button(say("download"), () => this.send("record")),
      cut && !view.over && button(say("go_on"), () => this.send("pause", { on: false })),
    ]);
  }

  /** "Play again" stands far from the moves, where no last click of the game can land on it. */
  showOtherGames({ view, recorded, ready, unready, earlier, downloads }) {
    const people = this.scene.seats.filter(({ bot }, seat) => !bot && !ready.includes(seat));
    const mayAsk = people.length === 0 || people.some(({ mine }) => mine);
    redraw(this.rematch, [view.over, ready], () => {
      if (!view.over || recorded) return null;
      if (!mayAsk) return unready;
      return button(say("again"), () => this.send("again"), { class: "primary" });
    });
    const game = ([number, outcome]) =>
      html(
        "li",
        { value: number },
        button(`${outcome} ⤓`, () => this.send("earlier", { number }), {
          "aria-label": downloads[number],
          title: downloads[number],
        }),
      );
    this.earlier.hidden = earlier.length === 0;
    redraw(this.earlier, earlier, () => [
      html("h2", {}, say("earlier")),
      html("ol", {}, earlier.map(game).reverse()),
    ]);
  }

  /** The last player first gets a moment to see what their move did. */
  showCurtain({ hand_over: seat, seats }, before) {
    if (seat === before?.hand_over) return;
    clearTimeout(this.curtainTimer);
    this.curtain.hidden = true;
    if (seat === null) return;
    const { i_am, hand_over } = this.scene.seats[seat];
    const ready = button(i_am, () => this.send("look", { seat }), { class: "primary" });
    fill(this.curtain, boxed(pawn(seat)), html("h2", {}, hand_over), ready);
    this.curtainTimer = setTimeout(
      () => {
        this.curtain.hidden = false;
        fill(this.news);
        ready.focus();
      },
      seats.length ? GLIMPSE_MS : 0,
    );
  }

  celebrate(winners) {
    const scrap = (n) =>
      html("i", {
        "--colour": n % 3 ? seatColour(winners[n % winners.length]) : "var(--gold)",
        "--x": `${Math.random() * 100}vw`,
        "--wait": `${Math.random() * 1.2}s`,
        "--spin": `${Math.random() * 1400 - 700}deg`,
        onanimationend: (event) => event.target.remove(),
      });
    fill(this.confetti, range(60).map(scrap));
  }
}
