// Decides where each area goes: boards in the middle, small things on a shelf, a player's own
// things in front of them, and the other seats' in their panels.

import { Area, hasPlaces } from "./areas.js";
import { fill, html } from "./dom.js";
import { boxed, pawn } from "./pieces.js";
import { seatColour } from "./values.js";

export class Stage {
  /** `shown` are the seats whose own view this screen has now. Shared areas are taken over from
   *  the `former` stage, so that they go on moving when the screen passes to another seat. */
  constructor(values, shown, narrow, former) {
    const { scene } = values;
    const [boards, shelf] = [html("div.boards"), html("div.shelf")];
    this.areas = [];
    this.panels = scene.seats.map(() => html("div.belongings"));
    const fronts = new Map(shown.map((seat) => [seat, html("div.belongings")]));
    const put = (parent, area, options) => {
      const same = (old) => old.area === area && old.narrow === narrow && old.seat === undefined;
      this.areas.push(former?.areas.find(same) ?? new Area(values, area, { narrow, ...options }));
      parent.append(this.areas.at(-1).node);
    };
    for (const area of scene.areas) {
      const thing = scene.things[area.name];
      const isValue = thing.type.is === "value";
      const isPrivate = thing.source === "view" || (isValue && Boolean(area.click));
      const isPiece =
        isValue && (scene.types[thing.type.of].is === "items" || ["card", "die"].includes(area.piece));
      if (!thing.per_seat) {
        const isLaid = scene.areas.some((each) => each.lays === area.name);
        put(hasPlaces(area, thing) && !isLaid ? boards : shelf, area);
      } else if (isPiece && !isPrivate) {
        put(shelf, area, { acrossSeats: true });
      } else {
        this.panels.forEach((panel, seat) => {
          if (fronts.has(seat) && (isPrivate || !isValue)) put(fronts.get(seat), area, { seat });
          else if (!isPrivate) put(panel, area, { seat });
        });
      }
    }
    const front = ([seat, things]) =>
      things.firstChild &&
      html(
        "div.front",
        { "--seat": seatColour(seat) },
        shown.length > 1 && html("span.who", {}, boxed(pawn(seat)), scene.seats[seat].name),
        things,
      );
    const own = [...fronts].map(front).filter(Boolean);
    const rest = [own.length > 0 && html("div.fronts", { "data-count": own.length }, own)];
    if (shelf.firstChild) rest.unshift(shelf);
    this.node = fill(
      html("div.stage"),
      boards.firstChild && boards,
      rest.some(Boolean) && html("div.rest", {}, rest),
    );
    this.node.classList.toggle("boardless", !boards.firstChild);
  }

  show(frame) {
    for (const area of this.areas) area.show(frame);
    const boards = [...this.node.querySelectorAll(".boards > .board")];
    const height = boards.reduce(
      (sum, each) => sum + 1 / each.style.getPropertyValue("--aspect"),
      0,
    );
    this.node.classList.toggle("tall", height > 0.7);
  }
}
