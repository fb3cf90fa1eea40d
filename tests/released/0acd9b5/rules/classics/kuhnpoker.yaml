# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Kuhn poker
about: >
  Poker with three cards. Each player puts in a chip and gets one card. There is one round of
  betting, for one more chip, and the higher card takes the pot.
players: 2

components:
  Card: [jack, queen, king]

state:
  deck: {type: pile of Card, start: Card, seen_by: nobody}
  card: {type: optional Card per Player, seen_by: owner}
  stake: {type: 1..2 per Player, about: The chips that each has put in the pot.}
  winnings: -2..2 per Player

setup: |
  for p in Player:
    card[p] = take deck

actions:
  check:
    text: "{player} checks."
  bet:
    text: "{player} bets a chip."
    do: |
      stake[player] += 1
      ask next(player) to fold or call
  fold:
    text: "{player} folds."
    do: take_pot(next(player))
  call:
    text: "{player} calls."
    do: |
      stake[player] += 1
      showdown()

steps:
  showdown: |
    for p in Player:
      tell shows(p, card[p])
    take_pot(best(p for p in Player by card[p]))
  take_pot(winner): |
    let loser = next(winner)
    winnings[winner] = stake[loser]
    winnings[loser] = -stake[loser]
    finish

flow: |
  for p in Player:
    ask p to check or bet
  showdown()

result: winnings[player]

events:
  shows:
    with: {player: Player, card: Card}
    text: "{player} shows the {card}."

scenarios:
  a card is its owner's secret:
    play: [chance king, chance jack]
    sees: {1: "card[1]"}
    cannot_see: {2: "card[1]", everyone: deck}
  after two checks the higher card wins one chip:
    play: [chance jack, chance queen, check, check]
    scores: [-1, 1]
    told: {2: shows 1 jack}
  a bet that is called wins two:
    play: [chance king, chance queen, check, bet, call]
    scores: [2, -2]
  a bluff wins unseen:
    play: [chance jack, chance king, bet, illegal: bet, fold]
    scores: [1, -1]
    not_told: {2: shows}

table:
  show:
    card: {piece: card}
    stake: {piece: counters}
  looks: {jack: {glyph: J}, queen: {glyph: Q}, king: {glyph: K}}
