format: 1
name: Sorting, joining and powers
players: 2
components:
  Card:
    items: {ant: {cost: 2, might: 1}, bee: {cost: 2, might: 3}, cat: {cost: 1, might: 9}}
state:
  row: {type: list of 6 Card, start: [bee, cat, ant, bee, cat]}
  bag: {type: pile of 4 Card, start: [cat, ant, ant]}
  numbers: {type: list of 4 -9..9, start: [3, -2, 9, 0]}
  taken: Card
  three: {type: 0..9, start: 3}
  wins: {type: 1..1 per Card per Player}
flow: |
  remove row[4]
  taken = take row[three - 1]
  win 2
measures:
  by_place: row == [bee, ant, cat] and taken == cat
  ascending: sorted(numbers) == [-2, 0, 3, 9] and sorted(bag) == [ant, ant, cat]
  stable: sorted(c for c in row by c.cost) == [cat, bee, ant]
  two_keys: sorted(c for c in row + bag by [-c.cost, c.might]) == [ant, ant, ant, bee, cat, cat]
  best_of_equals: best(c for c in Card by [c.cost, c.might]) == bee
  joined: row + [ant] + [] == [bee, ant, cat, ant] and count(bag + bag) == 6
  filtered: (n for n in numbers if n > 0) + (1..2) == [3, 9, 1, 2]
  powers: 2 ** three == 8 and three ** 2 == 9 and three ** three == 27 and three ** 0 == 1
  signs: -three ** 2 == -9 and (-three) ** three == -27 and (2 - three) ** (1000 + three) == -1
  from_the_right: 2 ** three ** 2 == 512
  for_each_entry: wins
  for_each_seat: (player in winners) == (player == 2) for player in Player
