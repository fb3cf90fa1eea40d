format: 1
name: An inner while ends only its own loop, and an attribute may be a collection
players: 1
components:
  Cell: {grid: [4, 4]}
  Piece:
    items:
      rook: {ways: orthogonal}
      lance: {ways: [north]}
      crab: {ways: [north, diagonal]}
      wall: {}
state:
  blocked: bool per Cell
  here: {type: Cell, start: b2}
  piece: Piece
define:
  slide(d): c for c in ray(here, d) while not blocked[c]
setup: |
  blocked[b1] = true
  blocked[d2] = true
flow: draw
measures:
  written_out: (c for d in piece.ways for c in ray(here, d) while not blocked[c]) == [a2, c2, b3, b4]
  through_a_define: (c for d in piece.ways for c in slide(d)) == [a2, c2, b3, b4]
  with_a_test: (c for d in piece.ways for c in ray(here, d) if c != d2 while c != b3) == [b1, a2, c2]
  the_outer_loop: (c for d in piece.ways while d != east for c in ray(here, d)) == [b1, a2]
  ranked: best(c for d in piece.ways for c in ray(here, d) while not blocked[c] by c.column) == c2
  attributes: lance.ways == [north] and count(crab.ways) == 5 and empty(wall.ways)
