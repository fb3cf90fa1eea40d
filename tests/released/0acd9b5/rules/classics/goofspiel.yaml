# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Goofspiel
about: >
  A prize card is turned up, and everyone bids for it in secret with a card from their hand. The
  highest bid wins the prize's points; after a tie nobody does. Each card can be bid only once.
players: 2..4

parameters:
  cards: {type: 1..20, default: 13, about: "The cards in each hand, and the number of prizes."}

components:
  Card: 1..cards

state:
  prizes: {type: pile of Card, start: Card}
  prize: optional Card
  hand: {type: pile of Card per Player, start: Card, about: "No secret, as all bids are shown."}
  offer: optional Card per Player
  points: 0..sum(Card) per Player

define:
  highest_bidders: p for p in Player if offer[p] == max(offer)

actions:
  bid:
    text: "{player} bids {card}."
    choose: {card: "hand[player]"}
    do: |
      remove card from hand[player]
      offer[player] = card

flow: |
  repeat until empty(prizes):
    prize = take prizes
    tell turned_up(prize)
    ask everyone at once to bid
    if count(highest_bidders) == 1:
      let winner = first(highest_bidders)
      points[winner] += prize
      tell won(winner, prize)
    else:
      tell tied
    clear prize, offer

result: points[player]

events:
  turned_up:
    with: {prize: Card}
    text: The prize is worth {prize}.
  won:
    with: {player: Player, prize: Card}
    text: "{player} wins the {prize}."
  tied: The highest bids are equal, so the prize is thrown away.

scenarios:
  the highest bid wins the prize:
    play: [chance 10, bid 3, not_told: {2: bid}, bid 4]
    expect: points == [0, 10]
    illegal: bid 3
  after a tie nobody gets the prize:
    players: 3
    play: [chance 13, bid 9, bid 2, bid 9]
    expect: sum(points) == 0 and 13 not in prizes
  the most points win:
    set: {cards: 2}
    play: [chance 1, bid 2, bid 1, chance 2, bid 1, bid 2]
    scores: [1, 2]
    winners: [2]

table:
  show:
    prize: {piece: card}
    prizes: {piece: disc}
    offer: {as: nothing}
