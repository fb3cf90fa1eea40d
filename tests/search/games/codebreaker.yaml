format: 1
name: Codebreaker
about: Find a hidden row of colours. Each guess is told how many pegs are right, and how many colours.
players: 1
parameters:
  pegs: {type: 2..6, default: 4}
  colours: {type: 2..9, default: 6}
state:
  code: {type: list of 6 1..colours, seen_by: nobody}
  row: list of 6 1..colours
  left: {type: 0..10, start: 10}
actions:
  place:
    choose: {colour: 1..colours}
    do: add colour to row
events:
  marked: {with: {exact: 0..6, shared: 0..6}, text: "{exact} in place, {shared} in all."}
flow: |
  repeat pegs: add chance 1..colours to code
  while left > 0:
    clear row
    repeat pegs: ask 1 to place
    if row == code:
      win 1
    tell marked(count(i for i in 1..pegs if row[i] == code[i]), sum(min(copies(c, row), copies(c, code)) for c in 1..colours))
    left -= 1
  lose 1
