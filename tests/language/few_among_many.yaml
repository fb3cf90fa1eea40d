format: 1
name: A few values of a large type, each once and in order
players: 1
components:
  Cell: {grid: [8, 8]}
state:
  corner: {type: Cell, start: a1}
  middle: {type: Cell, start: d4}
  n: {type: -50..50, start: 7}
flow: draw
measures:
  in_order: unique(step(middle, d, 2) for d in diagonal) == [b2, f2, b6, f6]
  none_is_left_out: unique(step(corner, d, 2) for d in diagonal) == [c3]
  only_none: empty(unique(step(corner, d) for d in [south, west]))
  each_once: unique([n, -n, n, 50]) == [-7, 7, 50]
  members: n in unique([n, -n]) and 0 not in unique([n, -n])
