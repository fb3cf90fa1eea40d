// Narrows one seat's legal moves down, one argument at a time. It draws nothing.

export const DONE = "+";

export class Moves {
  constructor(scene, { seat, moves, offers }) {
    Object.assign(this, { scene, seat, offers, texts: moves });
    this.all = moves.map((text) => this.parse(text));
    this.reset();
  }

  /** Each member of a subset is an argument, and so is `DONE`. A move that ends in `+` is cut short. */
  parse(text) {
    const [action, ...words] = text.split(" ");
    const [args, fields] = [[], []];
    words.forEach((word, n) => {
      const field = this.scene.events[action].fields[n];
      const members = word === "none" ? [] : word.split("+").filter(Boolean);
      const own = !field.several ? [word] : word.endsWith("+") ? members : [...members, DONE];
      args.push(...own);
      fields.push(...own.map(() => field));
    });
    return { text, action, args, fields, cut: text.endsWith("+") };
  }

  /** The moves that the server has yet to say more of. */
  get waiting() {
    return this.open.filter((move) => move.cut && move.args.length === this.chosen.length);
  }

  goOn(begun, texts) {
    const move = this.waiting.find(({ text }) => text === begun);
    if (move) this.open = [...this.open.filter((m) => m !== move), ...texts.map(this.parse, this)];
    if (this.open.length === 0) this.reset();
  }

  /** The members so far of the subset that is being put together. */
  get picked() {
    const start = this.chosen.findLastIndex(({ field, text }) => !field.several || text === DONE);
    return this.chosen.slice(start + 1);
  }

  /** Those that were picked after it wait to be picked again. */
  takeBack(pick) {
    const [, ...later] = this.chosen.splice(this.chosen.indexOf(pick));
    Object.assign(this, { open: pick.open, queued: later });
  }

  reset() {
    this.open = this.all.filter((move) => move.args.length > 0);
    this.chosen = [];
    this.queued = [];
  }

  /** The moves that need no more arguments, where others still do. */
  get complete() {
    return this.open.filter((move) => !move.cut && move.args.length === this.chosen.length);
  }

  /** For each action, its next argument and that argument's legal values. */
  get questions() {
    const found = new Map();
    for (const { action, fields, args } of this.open) {
      const field = fields[this.chosen.length];
      if (field && !found.has(action))
        found.set(action, { action, field, fields, legal: new Set() });
      if (args[this.chosen.length] === DONE) found.get(action).done = true;
      else if (field) found.get(action).legal.add(args[this.chosen.length]);
    }
    return [...found.values()];
  }

  /** The value that something on the table stands for as this argument, if any. */
  answer(picks, { field, fields }) {
    const isNumber = this.scene.types[field.type].is === "number";
    // Two numbers of one range are rarely both places.
    const repeated = isNumber && fields.find((each) => each.type === field.type) !== field;
    const fits = (pick) =>
      pick.part
        ? pick.place && (isNumber ? pick.part === field.name : pick.type === field.type)
        : pick.type === field.type && !(pick.place && repeated);
    return picks?.find(fits)?.text;
  }

  /** How a click would begin an action that is on offer, but has no legal move at all. */
  barred(picks) {
    for (const action of this.chosen.length ? [] : this.offers) {
      const { fields } = this.scene.events[action];
      if (!fields.length || fields[0].several || this.all.some((m) => m.action === action)) continue;
      const text = this.answer(picks, { field: fields[0], fields });
      if (text !== undefined) return `${action} ${text}`;
    }
    return undefined;
  }

  /** `answers` maps actions to a value. Gives the move, once only one is left and it is whole. */
  choose(answers, node) {
    const at = this.chosen.length;
    const { open } = this;
    this.open = this.open.filter(
      (move) => at < move.args.length && move.args[at] === answers.get(move.action),
    );
    const { fields, args } = this.open.find((move) => move.fields[at].several) ?? this.open[0];
    this.chosen.push({ field: fields[at], text: args[at], node, answers, open });
    return this.open.length === 1 ? this.complete[0]?.text : undefined;
  }

  /** A whole move with this illegal argument, so that the server can say what is wrong with it. */
  attempt(action, text) {
    const move = this.open.find((each) => each.action === action);
    const { fields } = this.scene.events[action];
    const args = fields.map((_, n) => move.text.split(" ")[n + 1]?.replace(/\+$/, "") ?? "none");
    const members = [...this.picked.map((each) => each.text), text];
    const field = move.fields[this.chosen.length];
    args[fields.indexOf(field)] = field.several ? members.join("+") : text;
    return [action, ...args].join(" ");
  }
}
