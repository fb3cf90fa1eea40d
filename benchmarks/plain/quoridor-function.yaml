# Quoridor that tries each wall with `after` and a search of its own in a function.
format: 1
name: Quoridor
players: 2
components:
  Cell: {grid: [9, 9]}
  Way: [horizontal, vertical]
state:
  pawn: {type: Cell per Player, start: [e1, e9]}
  walls_left: {type: 0..10 per Player, start: 10}
  # a wall is stored at the cell south-west of its middle
  wall: optional Way per Cell
define:
  other(p): next(p)
  goal_row(p): 9 if p == 1 else 1
  wall_at(c, way):
    do: |
      if c == none:
        return false
      return wall[c] == way
  blocked(c, d):
    do: |
      let n = step(c, d)
      if n == none:
        return true
      if d == north:
        return wall_at(c, horizontal) or wall_at(step(c, west), horizontal)
      if d == south:
        return wall_at(n, horizontal) or wall_at(step(n, west), horizontal)
      if d == east:
        return wall_at(c, vertical) or wall_at(step(c, south), vertical)
      return wall_at(n, vertical) or wall_at(step(n, south), vertical)
  pawn_moves(p):
    do: |
      let moves: list of 8 Cell
      let here = pawn[p]
      for d in orthogonal:
        if not blocked(here, d):
          let n = step(here, d)
          if n != pawn[other(p)]:
            add n to moves
          elif not blocked(n, d):
            add step(n, d) to moves
          else:
            for side in orthogonal:
              if side != d and side != opposite(d) and not blocked(n, side):
                add step(n, side) to moves
      return moves
  has_path(p):
    do: |
      let seen: bool per Cell
      let todo: list of 81 Cell
      add pawn[p] to todo
      seen[pawn[p]] = true
      while not empty(todo):
        let c = todo[1]
        remove todo[1]
        if c.row == goal_row(p):
          return true
        for d in orthogonal:
          if not blocked(c, d):
            let n = step(c, d)
            if not seen[n]:
              seen[n] = true
              add n to todo
      return false
  wall_fits(c, way):
    do: |
      if c.column == 9 or c.row == 9:
        return false
      if wall[c] != none:
        return false
      if way == horizontal:
        return not wall_at(step(c, west), way) and not wall_at(step(c, east), way)
      return not wall_at(step(c, north), way) and not wall_at(step(c, south), way)
actions:
  walk:
    choose:
      to: pawn_moves(player)
    do: |
      pawn[player] = to
      if to.row == goal_row(player):
        win player
  build:
    choose:
      at: Cell
      way: Way
    require:
      has_walls: walls_left[player] > 0
      room: wall_fits(at, way)
      paths_open: after(has_path(1) and has_path(2))
    do: |
      wall[at] = way
      walls_left[player] -= 1
flow: |
  turns:
    ask player to walk or build
