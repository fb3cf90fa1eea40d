// The names, seats and speed with which this browser last started each game.

/** @typedef {{seats: [plays: string, name: string][], speed: string}} Choices */

const SPEEDS = ["calm", "normal", "brisk", "instant"];

/**
 * @param {string} file
 * @param {Choices} choices
 */
export function remember(file, choices) {
  try {
    localStorage.setItem(`form ${file}`, JSON.stringify(choices));
  } catch {
    // Storage is full or forbidden, and the game starts all the same.
  }
}

/**
 * Seats that the command line names come first, though they keep their remembered names.
 * @param {{file: string, seats: string[], seats_given: boolean, count_given: boolean}} offer
 * @returns {Choices}
 */
export function recalled({ file, seats, seats_given: isGiven, count_given: isCounted }) {
  /** @type {Choices} */
  const usual = { seats: seats.map((plays) => [plays, ""]), speed: "normal" };
  try {
    /** @type {Choices} */
    const last = JSON.parse(localStorage.getItem(`form ${file}`) ?? "");
    /** @type {Choices["seats"]} */
    const former = last.seats.map(([plays, name]) => [String(plays), String(name)]);
    /** @type {Choices["seats"]} */
    const given = seats.map((plays, n) => [
      isGiven ? plays : (former[n]?.[0] ?? plays),
      former[n]?.[1] ?? "",
    ]);
    return {
      seats: isGiven || isCounted ? given : former,
      speed: SPEEDS.includes(last.speed) ? last.speed : usual.speed,
    };
  } catch {
    return usual;
  }
}
