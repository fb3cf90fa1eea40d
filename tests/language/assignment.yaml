format: 1
name: Assigning, clearing and rotating
players: 2
components:
  Slot: {ring: 4}
  Coin: [gold, tin]
state:
  a: {type: 0..9 per Slot, start: [1, 2, 3, 4]}
  b: {type: 0..9 per Slot, start: [1, 2, 3, 4]}
  reversed: {type: 0..9 per Slot, start: [1, 2, 3, 4]}
  all_five: 0..9 per Slot
  grid: 0..9 per Slot per Player
  purse: {type: pile of 3 Coin per Player, start: [[gold], [tin, tin]]}
  cleared: {type: optional Coin per Player, start: gold}
  row: {type: list of 3 1..6, start: [1, 2]}
flow: |
  rotate a by 1
  rotate b over (s for s in Slot if b[s] > 1) by -1
  reversed = reversed[Slot(5 - s.number)] for s in Slot
  all_five = 5
  grid[2] = a
  grid[2][1] += 2
  rotate purse by 1
  clear cleared[1]
  row[2] = 6
measures:
  values_move_onward: a == [4, 1, 2, 3]
  over_some_places: b == [1, 3, 4, 2]
  the_right_side_is_read_first: reversed == [4, 3, 2, 1]
  one_value_for_all: sum(all_five) == 20
  last_per_is_outermost: grid[2] == [6, 1, 2, 3] and sum(grid[1]) == 0
  piles_rotate: purse[1] == [tin, tin] and purse[2] == [gold]
  clearing: cleared[1] == none and cleared[2] == gold
  list_entries: row == [1, 6]
