format: 1
name: Functions on collections
players: 1
components:
  Fruit: [apple, pear, plum]
  Slot: 1..4
state:
  n: {type: 0..9 per Slot, start: [3, 1, 4, 1]}
  bag: {type: pile of 5 Fruit, start: [plum, apple, plum]}
  row: {type: list of 5 Fruit, start: [plum, apple, plum]}
  nothing: pile of Fruit
  gaps: {type: optional Fruit per Slot, start: [none, pear, none, apple]}
  maybe: optional -3..3
define:
  above(limit): x for x in n if x > limit
  pairs(c): count(1 for x in c for y in c if x < y)
flow: draw
measures:
  counting: count(n) == 4 and count(bag) == 3 and count(f for f in bag if f == plum) == 2
  summing: sum(n) == 9 and sum(f.number for f in bag) == 7
  emptiness: empty(nothing) and not empty(row) and empty(above(4))
  quantifiers: any(x == 4 for x in n) and all(x > 0 for x in n) and all(false for f in nothing)
  ends: first(row) == plum and last(above(1)) == 4 and min(bag) == apple and max(n) == 4
  ends_of_nothing: first(nothing) == none and max(above(9)) == none
  best_is_the_first_of_equals: best(s for s in Slot by -n[s]) == 2
  distinctness: not distinct(n) and distinct(above(1)) and not distinct(bag)
  sameness: same(x for x in n if x < 2) and not same(row) and same(nothing)
  unique_ascends: unique(row) == [apple, plum] and unique(gaps) == [apple, pear]
  membership: pear not in bag and plum in row and none in gaps and maybe not in n
  indexing: row[2] == apple and bag[3] == plum and above(1)[2] == 4
  piles_compare_without_order: bag == [plum, plum, apple] and bag != [plum, apple, apple]
  lists_compare_in_order: row == [plum, apple, plum] and row != [plum, plum, apple]
  while_ends_it: (x for x in n while x != 4) == [3, 1]
  nests_within_itself: pairs(above(0)) == 5
  chosen_loop: ((x for x in 1..5 if x > n[1]) if n[1] == 3 else [9]) == [4, 5]
  other_loop: ([9] if n[1] == 0 else (x for x in 1..5 while x < n[1]))[2] == 2
  chosen_collection: (row if n[1] == 3 else [pear]) == row and (row if n[1] == 0 else [pear]) == [pear]
  negative_is_not_none: maybe == none and maybe != -1
