format: 1
name: Smuggler
about: >
  Small enough to go through every game. It has a weighted secret, a hidden number of draws, a
  private move whose alternatives depend on a secret, and sealed moves.
players: 2
state:
  cargo: {type: 1..3 per Player, seen_by: owner}
  detours: {type: 0..2, seen_by: nobody}
  cove: {type: 0..3, seen_by: nobody}
  bets: 0..3 per Player
actions:
  land:
    choose: {at: {from: "1..cargo[player]", seen_by: owner}}
    do: cove = at
  bet:
    choose: {on: 1..3}
    do: bets[player] = on
events:
  rumour: {with: {is_odd: bool}, text: "Odd: {is_odd}."}
flow: |
  cargo[1] = chance [1, 2, 3, 3]
  cargo[2] = chance 1..2
  while detours < 2:
    if chance [true, false]:
      break
    detours += 1
  ask 1 to land
  tell rumour((cove + detours) % 2 == 1)
  ask everyone at once to bet
result:
  score: "1 if bets[player] == cove and bets[player] != bets[next(player)] else 0"
