# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Sandcastle
about: >
  Build three towers together before the tide comes in. Roll a die, and put it beside the one that
  you were handed. Use one as a tower's next floor, no wider than the floor below, and hand the other
  on. You all win, or you all lose.
players: 1..4

parameters:
  waves: {type: 1..30, default: 10, about: The turns until the tide is in.}

components:
  Die: 1..6
  Tower: [left, middle, right]

state:
  dice: pile of 2 Die
  floors: {type: list of 3 Die per Tower, about: "The width of each floor, from the ground up."}
  waves_left: {type: 0..waves, start: waves}

define:
  room(tower): 6 if empty(floors[tower]) else last(floors[tower])
  complete(tower): count(floors[tower]) == 3

setup: roll()

actions:
  build:
    text: "{player} builds a floor of {die} on the {tower} tower."
    choose: {die: dice, tower: Tower}
    require:
      unfinished: {rule: not complete(tower), because: That tower has its three floors.}
      stands: {rule: die <= room(tower), because: A floor cannot be wider than the one below.}
    do: move die from dice to floors[tower]
  discard:
    text: "{player} throws the {die} away."
    choose: {die: dice}
    do: remove die from dice

steps:
  roll: |
    let die = chance Die
    add die to dice
    tell rolled(die)

flow: |
  turns until waves_left == 0:
    roll()
    ask player to build or discard
    if all(complete(tower) for tower in Tower):
      win everyone
    waves_left -= 1
  tell flooded
  lose everyone

events:
  rolled:
    with: {die: Die}
    text: The die shows {die}.
  flooded: The tide washes the castle away.

measures:
  floors_built: times(build)

bots:
  careful:
    about: Builds where the least width is wasted, and keeps narrow floors for the top.
    default: true
    prefers:
      build: die + 2 * count(floors[tower]) - 2 * (room(tower) - die)
      discard: -3 - die

words:
  en:
    names:
      Die: {word: die, plural: dice}

scenarios:
  one die is used, and the other is handed on:
    players: 2
    play: [chance 3, chance 5, build 5 left]
    expect: floors[left] == [5] and dice == [3]
    to_move: 2
  a floor is no wider than the one below:
    given: |
      floors[left] = [4]
      dice = [4]
    play: [chance 5]
    legal: [build 4 left, build 5 right, discard 5]
    illegal: build 5 left
  three towers of three floors win for all:
    players: 3
    given: |
      floors = [6, 4, 2]
      floors[right] = [3, 3]
    play: [chance 1, illegal: build 1 left, build 1 right]
    winners: [1, 2, 3]
  when the tide is in, all lose:
    players: 2
    given: waves_left = 1
    play: [chance 6, discard 6]
    winners: []
    told: {everyone: flooded}

table:
  colour: "#14506b"
  show:
    floors: {piece: die}
    dice: {piece: die}
    waves_left: {piece: counters}
  looks:
    waves_left: {glyph: 🌊}
