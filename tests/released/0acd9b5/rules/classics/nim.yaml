# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Nim
about: Take as many matches as you like from one pile. Whoever takes the last match loses.
players: 2

parameters:
  piles: {type: list of 1..99, default: [1, 3, 5, 7], about: The matches in each pile.}

components:
  Pile: 1..count(piles)

state:
  matches: {type: 0..max(piles) per Pile, start: piles}

actions:
  take:
    text: "{player} takes {number} from pile {pile}."
    choose:
      pile: Pile
      number: 1..matches[pile]
    do: |
      matches[pile] -= number
      if sum(matches) == 0:
        lose player

flow: |
  turns:
    ask player to take

scenarios:
  matches come from one pile:
    play: [take 4 5]
    expect: matches == [1, 3, 5, 2]
    illegal: [take 4 3, take 1 0]
  taking the last match loses:
    given: matches = [0, 0, 2, 0]
    play: [take 3 1, take 3 1]
    winners: [1]

table:
  show:
    matches: {piece: counters}
