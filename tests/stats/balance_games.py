"""Games so small that what each choice is worth can be worked out by hand."""

# Each takes a coin and tosses it. With chances p and q of heads, the first wins (1 + p - q) / 2.
TOSS = """
format: 1
name: Toss
players: 2
components:
  Coin:
    items:
      gold: {heads: 9, cost: 1}
      silver: {heads: 2, cost: 1}
      copper: {heads: 2, cost: 1}
      lead: {heads: 0, cost: 1}
      crown: {heads: 10, cost: 9}
state:
  held: optional Coin per Player
  points: 0..1 per Player
actions:
  buy:
    choose: {coin: Coin}
    require: {affordable: coin.cost <= 3}
    do: held[player] = coin
  toss: points[player] = 1 if (chance 1..10) <= held[player].heads else 0
flow: |
  for player in Player:
    ask player to buy
  for player in Player:
    ask player to toss
result: {score: "points[player]"}
"""

EQUALS = TOSS.replace("heads: 9", "heads: 2").replace("heads: 0", "heads: 2")

# A die decides for the first seat in 7 games of 10. Only its winner can then take the trophy.
TROPHY = """
format: 1
name: Trophy
players: 2
components:
  Prize: [trophy, ribbon, spoon, hanky]
state:
  leader: optional Player
actions:
  take:
    choose: {prize: Prize}
    require: {earned: "(prize in [trophy, ribbon]) == (player == leader)"}
flow: |
  leader = Player.first
  if (chance 1..10) > 7:
    leader = next(Player.first)
  for player in Player:
    ask player to take
  win leader
"""

# Sowing wins nothing but the right to reap, which wins 9 in 10. Foraging wins 7 in 10.
HARVEST = """
format: 1
name: Harvest
players: 1
state:
  odds: 0..10
actions:
  sow: player may reap
  reap: odds = 9
  forage: odds = 7
flow: |
  ask 1 to sow or forage
  if (chance 1..10) <= odds:
    win 1
  lose everyone
"""

# Whoever takes the key can win, with the right code. Its search is too short to find that out.
VAULT = """
format: 1
name: Vault
players: 1
components:
  Tool: [key, crowbar, feather]
state:
  odds: 0..10
actions:
  take:
    choose: {tool: Tool}
    do: |
      odds = 4 if tool == crowbar else 0
      if tool == key:
        let noise = chance 1..500
        ask player to dial
  dial: {choose: {code: 1..20}, do: odds = 10 if code == 7 else 0}
flow: |
  ask 1 to take
  if (chance 1..10) <= odds:
    win 1
  lose everyone
"""

# The key wins if three dials are set right, as `safecracker` knows. Else the crowbar is better.
DIALS = """
format: 1
name: Dials
players: 1
components:
  Tool: [key, crowbar]
state:
  odds: 0..10
actions:
  take:
    choose: {tool: Tool}
    do: |
      odds = 3 if tool == crowbar else 10
      if tool == key:
        let noise = (chance 1..20) + (chance 1..20) + (chance 1..20)
        repeat 3: ask player to dial
  dial: {choose: {code: 1..3}, do: odds = odds if code == 2 else odds // 3}
flow: |
  ask 1 to take
  if (chance 1..10) <= odds:
    win 1
  lose everyone
bots:
  safecracker: {default: true, prefers: {take: 1 if tool == key else 0, dial: -abs(code - 2)}}
"""

# A charm costs 6 chances in 10, and gives them back if it is worn. So it is no loss to do without.
CHARM = """
format: 1
name: Charm
players: 1
components:
  Thing: [charm]
state:
  bag: pile of Thing
  odds: {type: 0..10, start: 9}
actions:
  buy:
    choose: {thing: Thing}
    do: |
      odds -= 6
      add thing to bag
  wear: {choose: {thing: bag}, do: odds += 6}
flow: |
  Player.first may buy
  Player.first may wear
  if (chance 1..10) <= odds:
    win 1
  lose everyone
bots:
  vain: {prefers: {buy: 1, wear: 1}}
"""

# One of three is the fox, who escapes 1 time in 4 by running, and 3 times in 4 by hiding.
HUNT = """
format: 1
name: Hunt
players: 3
components:
  Role: [fox, hounds]
state:
  role: {type: Role per Player, start: hounds}
  odds: 0..4
actions:
  run: odds = 1
  hide: odds = 3
flow: |
  let quarry = chance Player
  role[quarry] = fox
  ask quarry to run or hide
  if (chance 1..4) <= odds:
    win quarry
  win (p for p in Player if p != quarry)
result: {team: "role[player]"}
"""

# Nobody loses. The big die beats the small one 8 times in 9, if a tie counts half.
SOLITAIRE = """
format: 1
name: Solitaire
players: 1
state:
  points: 0..9
actions:
  big: points = chance 1..9
  small: points = chance 1..2
flow: ask 1 to big or small
result: {score: points}
"""

# Each packs up to two things, and wins 4 in 10 more often for the rope.
PACKING = """
format: 1
name: Packing
players: 1
components:
  Thing: [rope, soap, comb]
state:
  odds: 0..10
actions:
  pack:
    choose: {things: "subsets(Thing, 0..2)"}
    do: odds = 5 if rope in things else 1
flow: |
  ask 1 to pack
  if (chance 1..10) <= odds:
    win 1
  lose everyone
"""

# A random player wins at once with 1 move in 20, and so takes about 20. A competent one takes 1.
SHORTCUT = """\
format: 1
name: Shortcut
players: 2
actions:
  knock:
    choose: {door: 1..20}
    do: |
      if door == 1:
        win player
flow: |
  turns:
    ask player to knock
"""
