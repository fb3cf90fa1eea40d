# Quoridor with no `after` and no `distance`: each wall is tried on a board of twice the size.
format: 1
name: Quoridor
players: 2
components:
  Cell: {grid: [17, 17]}
  Way: [horizontal, vertical]
state:
  solid: bool per Cell
  middle: bool per Cell
  pawn: Cell per Player
  walls: {type: 0..10 per Player, start: 10}
  allowed: bool per Way per Cell
define:
  is_joint(c): c.column % 2 == 0 and c.row % 2 == 0
  sides(c, way): neighbours(c, [east, west] if way == horizontal else [north, south])
  goal(p): 17 if p == 1 else 1
  has_path(p): any(c.row == goal(p) for c in connected(solid, pawn[p]))
  open(c, d): step(c, d) != none and not solid[step(c, d)]
  other: pawn[next(player)]
  goes(to): >
    any(open(pawn[player], d) and (
      to == step(pawn[player], d, 2) if step(pawn[player], d, 2) != other
      else to == step(other, d, 2) if open(other, d)
      else any(open(other, e) and to == step(other, e, 2) and to != pawn[player] for e in orthogonal))
      for d in orthogonal)
setup: |
  for c in Cell if is_joint(c):
    solid[c] = true
  pawn = [i1, i17]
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
      for c in sides(joint, way):
        solid[c] = true
steps:
  survey: |
    for joint in Cell if is_joint(joint):
      for way in Way:
        allowed[joint][way] = false
        if not middle[joint] and not any(solid[c] for c in sides(joint, way)):
          for c in sides(joint, way):
            solid[c] = true
          allowed[joint][way] = all(has_path(p) for p in Player)
          for c in sides(joint, way):
            solid[c] = false
flow: |
  turns:
    if walls[player] > 0:
      survey
    ask player to move or build
