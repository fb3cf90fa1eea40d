// Reads the server's description of a game: what a value is called, and how it looks.

import { range } from "./dom.js";
import { say } from "./page.js";

export const SEAT = "(seat)";
const SEAT_COLOURS = ["#ff7a59", "#4cc3ff", "#ffd84d", "#c792ff", "#7be08f", "#ff8fc7"];

export const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];
export const isHidden = (value) => value === "?";
export const hiddenCount = (value) => value?.["?"];

/** A look's word, with all that stands on it. */
export const inFull = (look, word = look.word) => (look.about ? `${word}: ${look.about}` : word);

/** The type of the single values in a variable of this shape. */
export const held = (shape) => (shape.is === "per" ? held(shape.of) : shape.of);

export class Values {
  constructor(scene) {
    this.scene = scene;
    this.items = new Map();
    for (const [key, type] of Object.entries(scene.types)) {
      this.items.set(key, new Map(type.items?.map((item) => [item.name, item])));
    }
  }

  /** Every value of a type, as a view holds it. */
  all(key) {
    const type = this.scene.types[key];
    if (type.is === "items") return type.items.map((item) => item.name);
    if (type.is === "number") return range(type.high - type.low + 1).map((n) => type.low + n);
    return type.is === "seat" ? range(this.scene.seats.length) : [false, true];
  }

  /** A value as it stands in a move, where seats count from 1. */
  typed(key, value) {
    return String(key === SEAT ? value + 1 : value);
  }

  untyped(key, text) {
    const { is } = this.scene.types[key];
    return is === "items" ? text : is === "bool" ? text === "true" : Number(text) - (is === "seat");
  }

  /** `word` always; `glyph`, `colour`, `seat`, `number` and `parts` where they apply. */
  look(key, value) {
    const type = this.scene.types[key];
    if (isHidden(value)) return { word: say("face_down"), hidden: true };
    if (value === null || value === undefined) return { word: say("none"), empty: true };
    if (type.is === "number") return { word: String(value), number: value };
    if (type.is === "bool") return { word: say(String(value)), glyph: value ? "✓" : "–" };
    if (type.is === "seat") {
      return { word: this.scene.seats[value].name, seat: value, colour: seatColour(value) };
    }
    const { parts: given, seat, ...item } = this.items.get(key).get(value);
    const parts = type.board ? [] : type.parts.map((part, n) => this.look(part.type, given[n]));
    const colour = item.colour ?? parts.findLast((part) => part.colour)?.colour;
    const owned = seat !== null && { seat, colour: colour ?? seatColour(seat) };
    return { ...item, parts, colour, ...owned };
  }

  /** One look from an area's value and those `with` it, which colour it or become badges. */
  layered(area, key, value, others) {
    const { things } = this.scene;
    const { glyph, colour } = things[area.name];
    let look = this.look(key, value);
    if (look.number !== undefined && area.piece === "counters") look = { ...look, glyph, colour };
    const [badges, words] = [[], [look.word]];
    area.with.forEach((name, n) => {
      const [thing, other] = [things[name], others[n]];
      if ([null, undefined, false, "?"].includes(other)) return;
      if (other === 0 && value === null) return;
      const more = other === true ? { glyph: "★", ...thing } : this.look(held(thing.type), other);
      words.push(more.word);
      if (look.empty && area.piece !== "ball") {
        look = more;
      } else if (other === true && thing.glyph && look.seat !== undefined && !look.glyph) {
        badges.push(look);
        look = { ...look, glyph: thing.glyph, crowned: true };
      } else {
        look = { ...look, colour: more.colour ?? look.colour };
        badges.push(more);
      }
    });
    return { look, badges, word: words.join(", ") };
  }

  /** What a click on this value can choose: itself, or one of its parts. */
  picks(key, value) {
    const item = this.items.get(key).get(value);
    const parts = (this.scene.types[key].parts ?? []).map(({ name, type }, n) => ({
      part: name,
      type,
      text: this.typed(type, item.parts[n]),
    }));
    return [{ type: key, text: this.typed(key, value) }, ...parts];
  }

  /** The players' own piles that some move is chosen from. */
  get ownSources() {
    const fields = Object.values(this.scene.events).flatMap((event) => event.fields);
    return fields.map((field) => field.source).filter((name) => this.scene.things[name]?.per_seat);
  }

  /** A thing's value in this frame; `undefined` if this screen is not told. */
  read(frame, name, seat) {
    const { source, per_seat, field, type, fixed } = this.scene.things[name];
    if (source === "event") return frame.latest[name]?.[field] ?? null;
    const own = frame.seats.find((each) => each.seat === seat);
    if (source === "attribute") return this.byPlace(type, fixed);
    if (source === "view") return this.byPlace(type, (per_seat ? own : frame.view)?.view[name]);
    const value = (frame.designer ?? own ?? frame.view).state[name];
    if (!per_seat || seat === undefined) return value;
    const turnedUp = frame.ending?.shown[name]?.[seat];
    return turnedUp === undefined || isHidden(turnedUp) ? value[seat] : turnedUp;
  }

  /** A list with a value for each place, keyed as a variable is. */
  byPlace(type, list) {
    if (type.is !== "per" || !Array.isArray(list)) return list;
    return Object.fromEntries(this.all(type.index).map((key, n) => [key, list[n]]));
  }

  /** The shape in which the table shows this type, for buttons and announcements. */
  pieceFor(key) {
    const { areas, things } = this.scene;
    const holding = areas.filter((area) => held(things[area.name].type) === key);
    const named = holding.find((area) => !["", "ball", "counters"].includes(area.piece))?.piece;
    return named ?? (holding.length ? this.usualPiece(key) : undefined);
  }

  /** The shape that suits a type, if the rule file names none. */
  usualPiece(key, inHand) {
    const type = this.scene.types[key];
    if (type.is === "seat" || type.items?.some((item) => item.seat !== null)) return "disc";
    if (inHand || (type.parts?.length && !type.board)) return "card";
    return type.is === "items" ? "tile" : "plain";
  }
}
