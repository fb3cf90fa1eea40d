format: 1
name: Steps, rays, lines and connection
players: 1
components:
  Cell: {grid: [4, 3]}
  Hex: {hex: [3, 3]}
state:
  # The bottom row comes first.
  stone: {type: 0..2 per Cell, start: [1, 1, 0, 2, 0, 1, 2, 0, 0, 2, 1, 0]}
  hive: {type: 0..1 per Hex, start: [1, 0, 1, 0, 1, 0, 0, 0, 1]}
  here: {type: Cell, start: b2}
  middle: {type: Hex, start: b2}
  two: {type: 0..9, start: 2}
flow: draw
measures:
  origin: Cell.first == a1 and Cell(4, 3) == Cell.last and here.column == 2 and here.number == 6
  steps: step(here, north) == b3 and step(here, east, two) == d2 and step(here, west, two) == none
  no_steps: step(here, east, two - 2) == here
  rays: ray(here, east) == [c2, d2] and ray(here, south_west) == [a1] and empty(ray(d3, north))
  sides: neighbours(here) == [b1, a2, c2, b3] and count(neighbours(Cell.a1, Direction)) == 3
  chosen_directions: neighbours(here, [north_east, south]) == [b1, c3]
  directions: opposite(north_east) == south_west and north_west.right == -1 and count(diagonal) == 4
  lines: line(stone, here) == 3 and line(stone, d1) == 3 and line(stone, b1) == 2
  corners_do_not_connect: connected(stone, here) == [a1, b1, b2]
  hexes_have_six_sides: neighbours(middle) == [b1, c1, a2, c2, a3, b3]
  hexes_connect: connected(hive, middle) == [c1, b2] and line(hive, Hex.a1) == 1
