# Quoridor on a board of its real size, with a flood fill that is written out as a loop.
format: 1
name: Quoridor
players: 2
components:
  Cell: {grid: [9, 9]}
  Way: [horizontal, vertical]
state:
  above: bool per Cell
  beside: bool per Cell
  middle: bool per Cell
  pawn: Cell per Player
  walls: {type: 0..10 per Player, start: 10}
  allowed: bool per Way per Cell
  seen: bool per Cell
  ok: bool
define:
  goal(p): 9 if p == 1 else 1
  open(c, d): >
    step(c, d) != none and not (above[c] if d == north else above[step(c, d)] if d == south
      else beside[c] if d == east else beside[step(c, d)])
  other: pawn[next(player)]
  room(c, way): >
    c.column < 9 and c.row < 9 and not middle[c] and
    (not above[c] and not above[step(c, east)] if way == horizontal else not beside[c] and not beside[step(c, north)])
  goes(to): >
    any(open(pawn[player], d) and (
      to == step(pawn[player], d) if step(pawn[player], d) != other
      else to == step(other, d) if open(other, d)
      else any(open(other, e) and to == step(other, e) and to != pawn[player] for e in orthogonal))
      for d in orthogonal)
setup: |
  pawn = [e1, e9]
actions:
  move:
    choose: {to: Cell}
    require: {reach: goes(to)}
    do: |
      pawn[player] = to
      if to.row == goal(player):
        win player
  build:
    choose: {joint: Cell, way: Way}
    require:
      in_stock: walls[player] > 0
      legal: allowed[joint][way]
    do: |
      walls[player] -= 1
      middle[joint] = true
      put(joint, way, true)
steps:
  put(c, way, v): |
    if way == horizontal:
      above[c] = v
      above[step(c, east)] = v
    else:
      beside[c] = v
      beside[step(c, north)] = v
  survey: |
    for joint in Cell:
      for way in Way:
        allowed[joint][way] = false
        if room(joint, way):
          put(joint, way, true)
          ok = true
          for p in Player:
            flood(p)
          allowed[joint][way] = ok
          put(joint, way, false)
  flood(p): |
    clear seen
    seen[pawn[p]] = true
    let changed = true
    while changed:
      changed = false
      for c in Cell:
        if not seen[c] and any(open(c, d) and seen[step(c, d)] for d in orthogonal):
          seen[c] = true
          changed = true
    if not any(seen[c] for c in Cell if c.row == goal(p)):
      ok = false
flow: |
  turns:
    if walls[player] > 0:
      survey
    ask player to move or build
