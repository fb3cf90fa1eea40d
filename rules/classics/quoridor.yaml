# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Quoridor
about: >
  Be the first to bring your pawn to the far row. Each turn, move it one square or build a wall that
  is two squares long. A wall is named by the square at whose top right corner its middle stands.
players: 2

parameters:
  size: {type: 3..25, default: 9}
  walls: {type: 0..99, default: 10, about: How many each player has.}

components:
  Square: {grid: [size, size]}
  Way: [horizontal, vertical]

state:
  pawn: optional Player per Square
  wall_above: bool per Square
  wall_on_the_right: bool per Square
  middle: {type: bool per Square, about: Whether the middle of a wall is at its top right corner.}
  walls_left: {type: 0..walls per Player, start: walls}

define:
  place(p): first(s for s in Square if pawn[s] == p)
  goal(p):
    about: The row at the far side of the board.
    value: s for s in Square if s.row == (size if p == 1 else 1)
  walled(a, b): wall_above[min([a, b])] if a.column == b.column else wall_on_the_right[min([a, b])]
  exits(a): b for b in neighbours(a) if not walled(a, b)
  has_path(p): distance(place(p), goal(p), b for a in Square for b in exits(a)) != none
  reach:
    about: A pawn jumps straight over the other, or to its side if a wall or the edge is behind it.
    do: |
      let here = place(player)
      let squares: list of 5 Square
      for s in exits(here):
        let behind = step(s, s.column - here.column, s.row - here.row)
        if pawn[s] == none:
          add s to squares
        elif behind in exits(s):
          add behind to squares
        else:
          add (side for side in exits(s) if side != here) to squares
      return squares
  is_corner(s): s != none and s.column < size and s.row < size
  in_the_way(s, way): >
    (wall_above[s] or wall_above[step(s, east)]) if way == horizontal
    else (wall_on_the_right[s] or wall_on_the_right[step(s, north)])
  is_solid(s): not is_corner(s) or in_the_way(s, horizontal) or in_the_way(s, vertical)
  closes_a_gap(s, way):
    about: Only a wall that meets other walls or the edge at two points can cut a path off.
    value: >
      count(n for n in -1..1
        if is_solid(step(s, n, 0) if way == horizontal else step(s, 0, n))) >= 2

setup: |
  pawn[Square(size // 2 + 1, 1)] = 1
  pawn[Square(size // 2 + 1, size)] = 2

actions:
  move:
    text: "{player} moves to {to}."
    choose: {to: reach}
    do: |
      clear pawn[place(player)]
      pawn[to] = player
      if to in goal(player):
        win player
  build:
    text: "{player} builds a {way} wall at {square}."
    choose:
      square: s for s in Square if is_corner(s)
      way: Way
    require:
      in_stock: {rule: "walls_left[player] > 0", because: You have no wall left.}
      has_room:
        rule: not middle[square] and not in_the_way(square, way)
        because: It would cross or overlap another wall.
      leaves_paths:
        rule: not closes_a_gap(square, way) or after(all(has_path(p) for p in Player))
        because: Each pawn must keep a path to its far row.
    do: |
      walls_left[player] -= 1
      middle[square] = true
      if way == horizontal:
        for s in [square, step(square, east)]: wall_above[s] = true
      else:
        for s in [square, step(square, north)]: wall_on_the_right[s] = true

flow: |
  turns:
    ask player to move or build

scenarios:
  a wall blocks two squares:
    play: [build d8 horizontal]
    legal: [move d9, move f9]
    illegal: move e8
  walls neither cross nor overlap:
    play: [build d4 horizontal]
    legal: [build f4 horizontal, build e4 vertical]
    illegal: [build d4 vertical, build e4 horizontal, build c4 horizontal]
  a pawn jumps over the other:
    given: |
      clear pawn
      pawn[e4] = 1
      pawn[e5] = 2
    legal: move e6
    illegal: [move e5, move d5]
  or to its side, if a wall is behind it:
    given: |
      clear pawn
      pawn[e4] = 1
      pawn[e5] = 2
    play: [build e5 horizontal, build a1 vertical]
    legal: [move d5, move f5]
    illegal: move e6
  no pawn may be shut in:
    play: [build d1 vertical, build f1 vertical]
    illegal: build e1 horizontal
  the walls run out:
    set: {walls: 1}
    play: [build a1 vertical, move e8]
    illegal: build c1 vertical
  the far row wins:
    given: |
      clear pawn[e1]
      pawn[a8] = 1
    play: [move a9]
    winners: [1]

table:
  show:
    pawn: {ground: plain, sides: {top: wall_above, right: wall_on_the_right}}
    middle: {as: nothing}
    walls_left: {piece: counters}
  looks:
    wall_above: {glyph: ▔}
    wall_on_the_right: {glyph: ▕}
    walls_left: {glyph: ▮}
