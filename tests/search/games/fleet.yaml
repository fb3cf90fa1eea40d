format: 1
name: Fleet
about: Each admiral moors four ships in secret. Then they fire in turn, until one fleet has sunk.
players: 2
components:
  Cell: {grid: [7, 7]}
state:
  ships: {type: pile of 12 Cell per Player, seen_by: owner}
  fired: bool per Cell per Player
  hits: 0..12 per Player
define:
  hull(bow, is_upright, length): >
    c for c in Cell if (c.column == bow.column and bow.row <= c.row < bow.row + length
    if is_upright else c.row == bow.row and bow.column <= c.column < bow.column + length)
actions:
  moor(length):
    seen_by: owner
    choose: {bow: Cell, is_upright: "[false, true]"}
    require:
      clear_water: count(c for c in hull(bow, is_upright, length) if c not in ships[player]) == length
    do: add hull(bow, is_upright, length) to ships[player]
  fire:
    choose: {cell: Cell}
    require: {is_new: "not fired[player][cell]"}
    do: |
      fired[player][cell] = true
      if cell in ships[next(player)]:
        hits[player] += 1
flow: |
  for player in Player:
    for length in [4, 3, 3, 2]:
      ask player to moor(length)
  turns until 12 in hits:
    ask player to fire
result: {score: "hits[player]"}
