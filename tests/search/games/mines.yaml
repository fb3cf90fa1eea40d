format: 1
name: Mines
about: Dig twenty-five times. A safe cell shows how many mines lie around it, and scores a point.
players: 1
components:
  Cell: {grid: [8, 8]}
state:
  mines: {type: pile of 12 Cell, seen_by: nobody}
  number: optional 0..9 per Cell
actions:
  dig:
    choose: {cell: Cell}
    require: {is_new: "number[cell] == none"}
    do: |
      number[cell] = 9 if cell in mines else count(c for c in neighbours(cell, Direction) if c in mines)
flow: |
  let free: pile of 64 Cell = Cell
  deal 12 from free to mines
  repeat 25: ask 1 to dig
result: {score: "count(c for c in Cell if number[c] != none and c not in mines)"}
