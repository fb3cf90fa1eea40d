format: 1
name: Arranging and placing by hand both meet the constraints
players: 1
components:
  Slot: {ring: 4}
  Pet: [cat, dog, hen, pig]
state:
  pen: Pet per Slot
  mine: optional 1..2 per Slot
  free: 1..6 per Slot
  done: bool per Slot
  height: 1..3 per Slot
setup:
  constraints:
    one_each: distinct(pen)
    two_mines: count(m for m in mine if m != none) == 2
    ten_high: sum(height) == 10
  do: |
    arrange pen, mine, free
    repeat 4:
      ask 1 to build
actions:
  build:
    choose: {slot: Slot, h: 1..3}
    require:
      new: not done[slot]
      possible: fits(height[slot], h)
    do: |
      height[slot] = h
      done[slot] = true
flow: draw
measures:
  hold: distinct(pen) and count(m for m in mine if m == none) == 2 and sum(height) == 10
