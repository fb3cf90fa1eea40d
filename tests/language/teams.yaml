format: 1
name: Tie-breaks and teams
players: 5
components:
  Side: [sun, moon]
state:
  points: {type: 0..9 per Player, start: [7, 7, 7, 2, 2]}
  coins: {type: 0..9 per Player, start: [1, 4, 4, 9, 0]}
  side: {type: optional Side per Player, start: [sun, sun, moon, none, moon]}
flow: finish
result:
  score: points[player]
  ties:
    - coins[player]
    - player.number
  team: side[player]
measures:
  seat_3_and_its_mate: winners == [3, 5]
