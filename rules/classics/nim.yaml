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
