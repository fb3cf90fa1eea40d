format: 1
name: Bazaar
players: 4
components:
  Guild: [sun, moon]
  Card:
    items:
      copper: {worth: 1}
      silver: {worth: 2}
      gold: {worth: 5}
      black_pearl: {worth: 7}
state:
  hand: {type: pile of 8 Card per Player, seen_by: owner}
  paid: 0..99 per Player
  coins: {type: 0..9 per Player, start: [1, 2, 0, 0]}
  sales: {type: 0..9, internal: true}
actions:
  sell:
    choose:
      cards: subsets(hand[player], 0..3)
    require:
      modest: {rule: sum(c.worth for c in cards) <= 9, because: No sale is worth more than nine.}
    do: |
      remove cards from hand[player]
      paid[player] += sum(c.worth for c in cards)
      sales += 1
setup: hand = [copper, copper, copper, silver, gold, black_pearl]
flow: |
  for player in [Player(1), Player(2)]:
    player may sell
result:
  score: paid[player]
  ties: ["count(hand[player]) > 0", "coins[player]"]
  team: sun if player.number % 2 == 1 else moon
measures:
  earned: paid
  kept: copies(c, hand[1]) == 0 for c in Card if paid[1] > 0
