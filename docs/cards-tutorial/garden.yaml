format: 1
name: Garden Show
players: 2

state:
  deck: {type: pile of Card, start: Card, seen_by: nobody}
  stall: pile of Card
  garden: pile of Card per Player
  coins: 0..99 per Player

flow: |
  repeat 5:
    for player in Player:
      coins[player] += 2 + sum(card.income for card in garden[player])
      while count(stall) < 3 and not empty(deck):
        deal 1 from deck to stall
      player may buy

result:
  score: sum(card.points for card in garden[player])
  ties: coins[player]

actions:
  buy:
    text: "{player} buys the {card}."
    choose: {card: stall}
    require:
      affordable:
        rule: card.cost <= coins[player]
        because: You do not have enough coins.
    do: |
      coins[player] -= card.cost
      move card from stall to garden[player]
      card.effect()

components:
  Card:
    sheet: cards.csv
    texts: [text]
    steps: {effect: {depth: 2}}

scenarios:
  the wheelbarrow fetches a second card:
    given: |
      move [wheelbarrow, compost_heap, fountain] from deck to stall
      coins = [2, 9]
    play: [buy wheelbarrow, buy compost_heap]
    expect: coins[1] == 2 + 2 - 2 - 2 + 3
    to_move: 2

bots:
  keen:
    default: true
    prefers:
      buy: card.points + card.income

measures:
  owner_wins: any(card in garden[p] for p in winners) for card in Card if card not in deck + stall
