format: 1
name: Paths on grids
players: 1
components:
  Cell: {grid: [4, 3]}
  Hex: {hex: [3, 3]}
  Large: {grid: [9, 9]}
state:
  rock: bool per Cell
  wall: {type: bool per Cell, about: On the cell's north side.}
  pawn: Cell
  corner: Hex
  far: {type: Large, start: i9}
  shift: {type: -9..9, start: 2}
define:
  walled(here, there): here.column == there.column and wall[min(here, there)]
  jumps(cell): step(cell, x, y) for x in -2..2 for y in -2..2 if abs(x * y) == 2
actions:
  build:
    choose: {under: "c for c in Cell if c.row == 2 and not wall[c]"}
    require:
      leaves_a_path: >
        after(any(c.row == 3 for c in reachable(pawn,
          there for here in Cell for there in neighbours(here) if not walled(here, there))))
    do: wall[under] = true
flow: |
  for c in [Cell.b1, b2, d2, c3]:
    rock[c] = true
  while can(1, build):
    ask 1 to build
measures:
  one_gap_is_left: count(c for c in wall if c) == 3
  a_region: reachable(pawn, c for c in Cell if not rock[c]) == [a1, a2, a3, b3]
  from_a_rock: count(reachable(Cell.b2, c for c in Cell if not rock[c])) == 8
  free_neighbours: neighbours(pawn, c for c in Cell if not rock[c]) == [a2]
  as_the_rook_walks: distance(pawn, d3) == 5 and distance(pawn, d3, Cell) == 5
  round_the_rocks: distance(pawn, b3, c for c in Cell if not rock[c]) == 3
  no_way: distance(pawn, c1, c for c in Cell if not rock[c]) == none
  to_a_row: distance(pawn, c for c in Cell if c.row == 3) == 2
  climbing_costs: distance(pawn, c1, c for c in Cell by 5 if rock[c] else 1) == 6
  as_a_knight: distance(pawn, b1, to for from in Cell for to in jumps(from)) == 3
  hexagons: all(distance(corner, h) == distance(corner, h, Hex) and distance(Hex.c1, h) == distance(Hex.c1, h, Hex) for h in Hex) and distance(corner, c3) == 4
  a_large_board: distance(far, a1, c for c in Large if c.column != 5 or c.row == 9) == 16
  offsets: step(pawn, 2, 1) == c2 and step(pawn, shift, shift) == c3 and step(pawn, -1, 1) == none
  past_the_edge: step(Cell.d1, shift - 1, 0) == none and step(pawn, east, shift) == c1
