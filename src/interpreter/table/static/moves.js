// Narrows one seat's legal moves down, one argument at a time. It draws nothing.

export class Moves {
  constructor(scene, { seat, moves, offers }) {
    Object.assign(this, { scene, seat, offers, texts: moves });
    this.all = moves.map((text) => {
      const [action, ...args] = text.split(" ");
      return { text, action, args, fields: scene.events[action].fields };
    });
    this.reset();
  }

  reset() {
    this.open = this.all.filter((move) => move.args.length > 0);
    this.chosen = [];
  }

  /** The moves that need no more arguments, where others still do. */
  get complete() {
    return this.open.filter((move) => move.args.length === this.chosen.length);
  }

  /** For each action, its next argument and that argument's legal values. */
  get questions() {
    const found = new Map();
    for (const { action, fields, args } of this.open) {
      const field = fields[this.chosen.length];
      if (field && !found.has(action))
        found.set(action, { action, field, fields, legal: new Set() });
      if (field) found.get(action).legal.add(args[this.chosen.length]);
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

  /** `answers` maps actions to a value. Gives the move, once only one is left and it is whole. */
  choose(answers, node) {
    const at = this.chosen.length;
    this.open = this.open.filter(
      (move) => at < move.args.length && move.args[at] === answers.get(move.action),
    );
    this.chosen.push({ field: this.open[0].fields[at], text: this.open[0].args[at], node });
    return this.open.length === 1 ? this.complete[0]?.text : undefined;
  }

  /** A whole move with this illegal argument, so that the server can say what is wrong with it. */
  attempt(action, text) {
    const args = [...this.open.find((move) => move.action === action).args];
    args[this.chosen.length] = text;
    return [action, ...args].join(" ");
  }
}
