# Quoridor that tries each wall with `after` and `distance`, and tells open ways in a function.
format: 1
name: Quoridor
about: Race your pawn to the far side, and put walls in the way of the other.
players: 2

parameters:
  size: {type: 3..19, default: 9}
  walls: {type: 0..30, default: 10, about: Walls for each player.}

components:
  Cell: {grid: [size, size]}
  Way: [horizontal, vertical]

state:
  pawn: Cell per Player
  wall:
    type: optional Way per Cell
    about: The wall whose middle is at this cell's north-east corner.
  walls_left: {type: 0..walls per Player, start: walls}

define:
  opponent: next(player)
  goal(p): c for c in Cell if c.row == (size if p == 1 else 1)
  corners: c for c in Cell if c.column < size and c.row < size

  wall_at(c, way): c != none and wall[c] == way
  wall_north_of(c): wall_at(c, horizontal) or wall_at(step(c, west), horizontal)
  wall_east_of(c): wall_at(c, vertical) or wall_at(step(c, south), vertical)

  open(c, d):
    about: Whether neither a wall nor the edge lies on that side of the cell.
    do: |
      let there = step(c, d)
      if there == none:
        return false
      elif d == north:
        return not wall_north_of(c)
      elif d == south:
        return not wall_north_of(there)
      elif d == east:
        return not wall_east_of(c)
      else:
        return not wall_east_of(there)

  exits(c): step(c, d) for d in orthogonal if open(c, d)
  has_path(p): distance(pawn[p], goal(p), there for here in Cell for there in exits(here)) != none

  landings(d):
    about: Where the pawn may end if it sets off in that direction.
    do: |
      let there = step(pawn[player], d)
      if there != pawn[opponent]:
        return [there]
      elif open(there, d):
        return [step(there, d)]
      else:
        return c for c in exits(there) if c != pawn[player]

  along(way): "[west, east] if way == horizontal else [south, north]"

actions:
  walk:
    choose:
      to: c for d in orthogonal if open(pawn[player], d) for c in landings(d)
    do: pawn[player] = to
  build:
    choose:
      corner: corners
      way: Way
    require:
      in_stock: {rule: "walls_left[player] > 0", because: You have no wall left.}
      free: {rule: "wall[corner] == none", because: A wall already runs through that corner.}
      no_overlap:
        rule: not any(wall_at(c, way) for c in neighbours(corner, along(way)))
        because: Walls may not overlap.
      paths_stay_open:
        rule: after(all(has_path(p) for p in Player))
        because: No wall may cut a pawn off from its goal.
    do: |
      wall[corner] = way
      walls_left[player] -= 1

setup: |
  pawn[1] = Cell((size + 1) // 2, 1)
  pawn[2] = Cell((size + 1) // 2, size)

flow: |
  turns:
    ask player to walk or build
    if pawn[player] in goal(player):
      win player
