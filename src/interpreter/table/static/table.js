// The page of a game in play: the stage, who is playing, what has happened, and what to do.

import { GLIMPSE_MS } from "./board.js";
import { Choosing } from "./choosing.js";
import { Designer } from "./designer.js";
import { closeDialogs } from "./dialog.js";
import { fill, html, range, redraw } from "./dom.js";
import { explained } from "./ending.js";
import { Fitting } from "./fitting.js";
import { guideButton } from "./guide.js";
import { Invitation } from "./invitation.js";
import { Keyboard } from "./keyboard.js";
import { News } from "./news.js";
import { button, dress, say, showMistake, toast } from "./page.js";
import { boxed, pawn } from "./pieces.js";
import { markSealed } from "./prompts.js";
import { Reading } from "./reading.js";
import { Stage } from "./stage.js";
import { closeIn } from "./touch.js";
import { Values, seatColour } from "./values.js";

const NARROW = matchMedia("(max-width: 760px), (orientation: portrait) and (max-width: 1100px)");

export class Table {
  constructor(root, scene, send, isHost) {
    Object.assign(this, { scene, send, values: new Values(scene), closing: new AbortController() });
    dress(scene);
    this.news = new News(this.values);
    this.lobby = html("div.lobby", { hidden: true }, html("p", {}, say("dealing")));
    this.status = html("div.status", { "aria-live": "polite" });
    this.ending = html("div.ending");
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
      invitation: scene.seats[seat].link && new Invitation(scene.seats[seat], send),
      seat,
    }));
    this.node = html("div.table");
    this.choosing = new Choosing(this.values, this.node, (seat, move) => {
      toast("");
      send("move", { seat, move, stamp: this.frame.stamps[seat] });
    });
    this.choosing.ask = (seat, begun) => send("pick", { seat, begun });
    this.choosing.why = (seat, begun) => send("why", { seat, begun });
    this.designer = new Designer(this.values, send, isHost);
    const { signal } = this.closing;
    this.keyboard = new Keyboard(this.node, this.choosing, signal);
    this.reading = new Reading(this.node, signal);
    this.choosing.read = (node) => this.reading.open(node);
    this.fitting = new Fitting(this.centre, signal);
    const resized = () => this.frame && this.show({ ...this.frame, events: [] });
    NARROW.addEventListener("change", resized, { signal });
    for (const panel of this.panels) {
      const { seat, head, things } = panel;
      panel.node = html("section.player", { "--seat": seatColour(seat) }, head, things);
      head.addEventListener("click", () => panel.node.classList.toggle("unfolded"));
    }
    this.players = html(
      "div.players",
      {},
      this.panels.map((panel) => panel.node),
    );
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
          html("span.guiding", {}, guideButton(scene.guide)),
          this.designer.toggle,
          html("a", { href: `#lang=${scene.language}` }, say("new_table")),
        ),
      ),
      html("main", {}, this.news.node, this.news.shown, this.centre),
      html(
        "footer.bar",
        {},
        this.countdown,
        this.status,
        this.ending,
        this.choosing.node,
        this.designer.controls,
      ),
      html(
        "aside",
        {},
        this.players,
        this.designer.node,
        this.earlier,
        html("section.log", {}, html("h2", {}, say("log")), this.log),
        html("p.about", {}, scene.about),
      ),
      this.reading.node,
      this.curtain,
      this.confetti,
    );
    fill(root, this.node);
    scrollTo(0, 0);
  }

  close() {
    this.closing.abort();
    closeDialogs();
    clearTimeout(this.curtainTimer);
  }

  /** Until the game has begun, those who are waited for are invited in place of the board. */
  showInvitations({ awaited, untouched, dealing, away }) {
    const waiting = awaited !== null && untouched;
    this.stage.node.classList.toggle("waiting", waiting || dealing);
    this.lobby.hidden = !waiting;
    this.node.classList.toggle("dealing", dealing);
    for (const { invitation, seat, node } of this.panels) {
      const home = waiting && away.includes(seat) ? this.lobby : node;
      if (invitation && invitation.node.parentNode !== home) home.append(invitation.node);
    }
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
      this.stage.node.append(this.lobby);
      if (NARROW.matches) this.news.node.after(this.players);
      else this.node.querySelector("aside").prepend(this.players);
      for (const { things, seat } of this.panels) fill(things, this.stage.panels[seat]);
    }
    if (!frame.dealing) this.stage.show(frame); // until then, the values are no position of the game
    this.choosing.show(frame);
    for (const { area, body, board } of NARROW.matches ? this.stage.areas : [])
      if (area.lays && board) closeIn(body.firstChild);
    this.designer.show(frame);
    this.panels.forEach((panel) => this.showPlayer(panel, frame));
    this.showInvitations(frame);
    if (before && before.halt.count !== frame.halt.count) this.halt(frame.halt.seconds);
    this.showStatus(frame);
    this.showOtherGames(frame);
    this.showCurtain(frame, before);
    redraw(this.log, frame.log, () => frame.log.map((line) => html("li", {}, line)).reverse());
    showMistake(frame.mistake);
    if (frame.view.winners.length && before && !before.view.over)
      this.celebrate(frame.view.winners);
    this.news.show(frame);
    this.reading.refresh();
    this.fitting.fit();
    this.keyboard.keepFocus();
  }

  /** A race stands still for a moment after news, and the bar counts that moment down. */
  halt(seconds) {
    const duration = 1000 * seconds;
    this.choosing.node.animate({ opacity: [0.35, 0.35] }, duration);
    this.countdown.animate({ scale: ["1 1", "0 1"] }, duration);
  }

  showPlayer({ node, head, seat }, { view, away, ready, ending, sealing }) {
    const { name, bot, mine } = this.scene.seats[seat];
    const won = view.winners.includes(seat);
    const notes = [
      bot || (mine && say("you")),
      away.includes(seat) && say("away"),
      sealing.includes(seat) && !bot && !mine && say("choosing"),
      ready.includes(seat) && say("ready"),
    ];
    node.classList.toggle("active", view.actor === seat || won);
    node.classList.toggle("mine", mine);
    node.classList.toggle("away", away.includes(seat));
    const figures = ending?.figures[seat] || this.counted(seat);
    redraw(head, [notes, won, figures, view.actor === seat], () => [
      boxed(pawn(seat)),
      html(
        "div",
        {},
        html("b", {}, name),
        html("small", {}, notes.filter(Boolean).join(" · ")),
        figures && html("span.figures", {}, figures.split(/(?= · )/).map((x) => html("span", {}, x))),
        won && html("span.flag", {}, `♛ ${say("winner")}`),
      ),
      view.actor === seat && html("span.flag.pointer", { "aria-hidden": "true" }, "◀"),
    ]);
  }

  counted(seat) {
    const boards = this.scene.areas.filter((area) => area.counted);
    const pieces = boards.flatMap(({ name }) => Object.values(this.values.read(this.frame, name)));
    const count = pieces.filter((each) => each === seat).length;
    return boards.length > 0 && !pieces.includes("?") && `${count} ${say("on_the_board")}`;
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
    const seal = markSealed(this.node, frame.sealed, this.scene);
    redraw(this.ending, frame.ending, () => explained(frame.ending, this.scene.seats));
    redraw(this.status, [text, view.over, frame.sealed], () => [
      html("b", {}, text),
      seal,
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
        this.news.forget();
        this.reading.close();
        closeDialogs();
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
