# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Backgammon
about: >
  Move your fifteen checkers round the board by the dice, the first player down from point 24 and the
  second up from point 1. Hit lone checkers, bring all of yours home, and be first to bear them off.
players: 2

components:
  Point: {ring: 24}
  Die: 1..6

state:
  owner: optional Player per Point
  checkers: optional 1..15 per Point
  bar: {type: 0..15 per Player, about: "The checkers that were hit, and must enter again."}
  borne_off: 0..15 per Player
  dice: {type: pile of 4 Die, about: The numbers still to be played in this turn.}

define:
  opponent: next(player)
  pips(point):
    about: How far a checker on that point has to go. Home is 1 to 6, and the bar is 25.
    value: point.number if player == 1 else 25 - point.number
  point_at(n): Point(n if player == 1 else 25 - n)
  held: point for point in Point if owner[point] == player
  rearmost: 25 if bar[player] > 0 else max(pips(point) for point in held)
  open(n): owner[point_at(n)] != opponent or checkers[point_at(n)] == 1
  may_bear_off(n, die): rearmost <= 6 and (n == die or n == rearmost)
  goes(n, die): open(n - die) if n > die else may_bear_off(n, die)
  movable: "[25] if bar[player] > 0 else (pips(point) for point in held)"
  playable(die): any(goes(n, die) for n in movable)
  can_play: any(playable(die) for die in dice)
  can_play_both: >
    any(after(advance(n, die), can_play) for n in movable for die in dice if goes(n, die))
  wastes_nothing(n, die):
    about: Both dice must be played if there is a way, and otherwise the higher.
    value: >
      same(dice) or after(advance(n, die), can_play)
      or not can_play_both and (die == max(dice) or not playable(max(dice)))

setup: |
  for player in Player:
    put(2, point_at(24))
    put(5, point_at(13))
    put(3, point_at(8))
    put(5, point_at(6))

actions:
  enter:
    text: "{player} enters a checker with the {die}."
    choose: {die: dice}
    require:
      on_the_bar: {rule: "bar[player] > 0", because: You have no checker on the bar.}
      not_blocked: {rule: open(25 - die), because: The opponent has two or more checkers there.}
      whole_roll: {rule: "wastes_nothing(25, die)", because: "Play both dice, or else the higher."}
    do: advance(25, die)
  move:
    text: "{player} plays the {die} from point {from}."
    choose: {from: held, die: dice}
    require:
      bar_first: {rule: "bar[player] == 0", because: A checker on the bar must enter first.}
      not_blocked:
        rule: pips(from) <= die or open(pips(from) - die)
        because: The opponent has two or more checkers there.
      bearing_off:
        rule: pips(from) > die or may_bear_off(pips(from), die)
        because: Bear off once all are home, by the exact number, or the rearmost by a higher one.
      whole_roll:
        rule: wastes_nothing(pips(from), die)
        because: Play both dice, or else the higher.
    do: advance(pips(from), die)

steps:
  roll:
    about: A double is played four times.
    do: |
      dice = [chance Die, chance Die]
      tell rolled(max(dice), min(dice))
      if same(dice):
        dice = first(dice) for turn in 1..4
  advance(n, die): |
    remove die from dice
    if n == 25:
      bar[player] -= 1
    else:
      lift(point_at(n))
    if n <= die:
      borne_off[player] += 1
      tell bears_off(player)
    else:
      let to = point_at(n - die)
      if owner[to] == opponent:
        lift(to)
        bar[opponent] += 1
        tell hit(player, to)
      put(1, to)
  put(number, point): |
    checkers[point] = number if owner[point] == none else checkers[point] + number
    owner[point] = player
  lift(point): |
    if checkers[point] == 1:
      clear owner[point], checkers[point]
    else:
      checkers[point] -= 1

flow:
  about: Each player throws one die until they differ. The higher starts, and plays those two.
  do: |
    let thrown: Die per Player
    while same(thrown):
      for p in Player:
        let die = chance Die
        tell throws(p, die)
        thrown[p] = die
    dice = thrown
    turns from best(p for p in Player by thrown[p]):
      while can_play:
        ask player to enter or move
      if borne_off[player] == 15:
        win player
      if not empty(dice):
        tell blocked(player)
      roll()

events:
  throws: {with: {player: Player, die: Die}, text: "{player} throws a {die}."}
  rolled: {with: {higher: Die, lower: Die}, text: "The dice show {higher} and {lower}."}
  hit: {with: {player: Player, point: Point}, text: "{player} hits the checker on point {point}."}
  bears_off: {with: {player: Player}, text: "{player} bears a checker off."}
  blocked: {with: {player: Player}, text: "{player} cannot play what is left of the roll."}

invariants:
  fifteen_each: >
    all(sum(checkers[point] for point in Point if owner[point] == p) + bar[p] + borne_off[p] == 15
    for p in Player)

bots:
  careful:
    about: Hits and bears off when it can, and leaves few checkers alone.
    default: true
    prefers:
      enter or move: >
        after(2 * (bar[opponent] + borne_off[player]) - count(p for p in held if checkers[p] == 1))

words:
  en:
    names:
      Die: {word: die, plural: dice}
      borne_off: {word: borne-off checkers, gender: plural}

scenarios:
  the higher die starts, and plays both:
    play: [chance 4, chance 4, chance 1, chance 3]
    to_move: 2
    expect: dice == [1, 3]
  two checkers block a point:
    play: [chance 5, chance 2]
    legal: [move 24 2, move 13 5]
    illegal: [move 24 5, move 6 5]
  a double is played four times:
    play: [chance 2, chance 1, move 13 2, move 11 1,
           chance 6, chance 6, move 1 6, move 1 6, move 12 6]
    to_move: 2
    expect: dice == [6]
  a lone checker is hit, and must enter first:
    play: [chance 2, chance 1, move 6 2, move 6 1,
           chance 3, chance 6, move 1 3, move 4 6,
           chance 6, chance 2]
    expect: bar == [1, 0]
    legal: enter 2
    illegal: [enter 6, move 13 2]
  a move that would lose the other die is refused:
    about: The 6 is blocked from point 24, and can be played only from 23.
    given: |
      clear owner, checkers
      borne_off = [13, 13]
      for point in [Point(24), Point(3)]:
        owner[point] = 1
        checkers[point] = 1
      owner[18] = 2
      checkers[18] = 2
    play: [chance 6, chance 1]
    legal: move 24 1
    illegal: move 3 1
  if only one die can be played, it is the higher:
    given: |
      clear owner, checkers
      borne_off = [14, 13]
      owner[24] = 1
      checkers[24] = 1
      owner[17] = 2
      checkers[17] = 2
    play: [chance 5, chance 2, illegal: move 24 2, move 24 5]
    told: {everyone: blocked 1}
  a higher number bears off only the rearmost, and the last checker wins:
    given: |
      clear owner, checkers
      borne_off = [13, 14]
      for point in [Point(2), Point(4), Point(20)]:
        owner[point] = 1 if point.number <= 6 else 2
        checkers[point] = 1
    play: [chance 6, chance 5, illegal: move 2 6, move 4 5, move 2 6]
    winners: [1]

table:
  colour: saddlebrown
  show:
    owner: {as: points, with: checkers}
    dice: {piece: die}
    bar: {piece: counters}
    borne_off: {piece: counters}
