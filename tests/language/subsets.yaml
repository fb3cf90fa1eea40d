format: 1
name: Choosing several
players: 2
components:
  Card:
    items: {copper: {worth: 1}, silver: {worth: 2}, gold: {worth: 5}}
state:
  hand: {type: pile of 8 Card per Player, seen_by: owner}
  paid: pile of 16 Card
  dice: {type: optional 1..6 per 1..4, start: [6, none, 2, 6]}
  kept: list of 4 1..6
actions:
  pay(price, most):
    choose:
      cards: subsets(hand[player], 0..most)
    require:
      exact: sum(c.worth for c in cards) == price
    do: move cards from hand[player] to paid
  keep:
    choose:
      faces: subsets(dice, 2)
      extra: faces
    require:
      leaves_a_sum: after(sum(kept) >= 10)
    do: kept = faces + [extra]
setup: hand = [copper, copper, copper, silver, gold]
flow: |
  ask everyone at once to pay(7, 2)
  ask 1 to pay(0, 1)
  ask 2 to pay(3, 4)
  ask 1 to keep
measures:
  only_silver_and_gold_make_7: copies(gold, paid) == 2 and copies(silver, paid) == 2
  nothing_is_a_subset: hand[1] == [copper, copper, copper]
  equal_cards: empty(hand[2])
  the_bot_kept_the_least: kept == [2, 6, 2]
bots:
  low:
    default: true
    prefers: {keep: -sum(faces) - extra}
