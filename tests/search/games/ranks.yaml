format: 1
name: Ranks
about: Set up ten soldiers face down. When two meet, all learn only which of them falls.
players: 2
components:
  Post: {ring: 10}
state:
  rank: {type: 0..10 per Post per Player, seen_by: owner}
  losses: 0..40 per Player
actions:
  station(post):
    choose: {soldier: {from: "n for n in 1..10 if n not in rank[player]", seen_by: owner}}
    do: rank[player][post] = soldier
  attack:
    choose: {own: Post, other: Post}
    do: |
      if rank[player][own] > rank[next(player)][other]:
        losses[next(player)] += 1
      elif rank[player][own] < rank[next(player)][other]:
        losses[player] += 1
flow: |
  for post in Post:
    ask everyone at once to station(post)
  repeat 20:
    for player in Player:
      ask player to attack
result: {score: "losses[player]", best: lowest}
