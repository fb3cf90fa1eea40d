format: 1
name: Trying a move
players: 2
components:
  Cell: {grid: [3, 3]}
state:
  owner: optional Player per Cell
  height: 0..9 per Cell
  purse: {type: 0..9, start: 4}
  last: Cell
events:
  built: Something is built.
define:
  mine: count(c for c in Cell if owner[c] == player)
  height_once_raised(cell): after(raise(c3, 2), height[cell])
steps:
  raise(cell, by): |
    height[cell] += by
    last = cell
    tell built
    if height[cell] == 9:
      win everyone
    purse -= 1
actions:
  build:
    choose: {cell: Cell, floors: 1..9}
    require:
      thrifty: after(purse >= 2 and mine == 1)
      affordable: floors < purse
      corner: cell == a1 or cell == b1
    do: |
      purse -= floors
      owner[cell] = player
      raise(cell, floors)
      again
flow: |
  turns until purse < 4:
    ask player to build
measures:
  only_one_floor_leaves_enough: purse == 2 and sum(height) == 1
  the_bot_looked_ahead: owner[b1] == 1
  trials_are_not_counted: times(built) == 1 and times(raise) == 1
  undone: after(raise(c3, 5), height[c3]) == 5 and height[c3] == 0
  in_order: after(raise(c3, 1), raise(c2, 1), last == c2 and purse == 0)
  nested: after(raise(c3, 1), after(raise(c3, 2), height[c3]) + height[c3]) == 4
  an_ending_stops_it: after(raise(c3, 9), purse) == 2
  arguments_are_as_they_were: height_once_raised(last) == 1
bots:
  careful:
    default: true
    prefers: {build: "after(height[b1])"}
