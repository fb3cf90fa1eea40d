format: 1
name: Repetition and internal state
players: 2
components:
  Cell: {grid: [3, 1]}
state:
  at: {type: Cell per Player, start: [a1, c1]}
  wide: {type: optional 0..100000 per Cell, start: [none, 99999, 512]}
  history: list of 20 Position
  plies: {type: 0..20, internal: true}
define:
  now: position(at, wide, player)
actions:
  shuffle:
    require: {there_is_room: plies < 20}
    do: at[player] = b1 if at[player] != b1 else a1 if player == 1 else c1
steps:
  widen(n): wide[b1] = n
flow: |
  turns:
    add now to history
    if copies(now, history) == 3:
      draw
    ask player to shuffle
    plies += 1
measures:
  third_time_after_two_rounds_there_and_back: plies == 8
  four_positions: count(unique(k for k in 1..9 if history[k] not in (history[j] for j in 1..k - 1))) == 4
  large_values_count: after(widen(99999 - 512), position(wide)) != position(wide)
  equal_values_agree: position(at[1], at[2]) == position(at) and position(plies * 1000) == position(8000)
