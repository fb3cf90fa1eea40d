format: 1
name: Fugitive
about: The first seat walks unseen, and shows itself every seventh turn. The second hears how far off it is.
players: 2
components:
  Cell: {grid: [7, 7]}
state:
  place: {type: Cell per Player, seen_by: owner, start: [d4, a1]}
define:
  gap: abs(place[1].column - place[2].column) + abs(place[1].row - place[2].row)
actions:
  sneak:
    choose: {cell: {from: "neighbours(place[player])", seen_by: owner}}
    do: place[player] = cell
  chase:
    choose: {cell: "neighbours(place[player], Direction)"}
    do: place[player] = cell
events:
  spotted: {with: {cell: Cell}, text: "Seen at {cell}."}
  echo: {with: {steps: 0..4}, text: "An echo from {steps} streets away."}
flow: |
  for turn in 1..24:
    ask 1 to sneak
    if turn % 7 == 0:
      tell spotted(place[1])
    ask 2 to chase
    if gap == 0:
      win 2
    tell echo(gap // 3)
  win 1
