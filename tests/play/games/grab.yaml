# A race with an argument, between players who each hold a secret that the race does not use.
format: 1
name: Grab
players: 2
components:
  Fruit: [apple, pear, plum]
  Word: [xyzzy, plugh]
state:
  bowl: {type: pile of Fruit, start: Fruit}
  taken: 0..3 per Player
  password: {type: Word per Player, start: Word, seen_by: owner}
actions:
  grab:
    choose: {fruit: bowl}
    do: |
      remove fruit from bowl
      taken[player] += 1
flow: race everyone to grab until empty(bowl)
result: taken[player]
bots:
  sleepy: {pace: 1}
  quick: {pace: 200}
