# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Snap
about: >
  Take turns to flip a card on to the middle. When it has the same rank as the one before, the first
  to call "Snap!" takes them all. A wrong call costs you cards. The last player with cards wins.
players: 2..4

components:
  Rank: [ace, two, three, four, five, six, seven, eight, nine, ten, jack, queen, king]
  Suit: [clubs, diamonds, hearts, spades]
  Card: {parts: {suit: Suit, rank: Rank}}

state:
  stack: {type: pile of Card per Player, seen_by: nobody, about: "Face down, and shuffled."}
  middle: list of Card
  next_to_flip: Player

define:
  match: count(middle) >= 2 and last(middle).rank == middle[count(middle) - 1].rank
  holders: p for p in Player if not empty(stack[p])

setup: |
  let deck = Card
  shuffle deck
  turns until empty(deck):
    deal 1 from deck to stack[player]

actions:
  flip:
    key: f
    text: "{player} flips a card."
    fleeting: true
    require:
      in_turn: {rule: player == next_to_flip, because: It is not your turn to flip.}
      has_cards: {rule: "not empty(stack[player])", because: You have no cards.}
    do: |
      deal 1 from stack[player] to middle
      tell shown(last(middle))
      flip_next(next(player))
  snap:
    key: s
    text: '{player} calls "Snap!"'
    require:
      two_cards: {rule: count(middle) >= 2, because: There are not two cards in the middle.}
    do: |
      if match:
        tell snapped(player, count(middle))
        move middle to stack[player]
        flip_next(player)
      else:
        tell wrong_call(player)
        for p in holders if p != player:
          deal min(1, count(stack[player])) from stack[player] to stack[p]
        flip_next(next_to_flip)

steps:
  flip_next(p):
    about: It is that player's turn to flip. Players without cards are skipped.
    do: |
      next_to_flip = p
      while empty(stack[next_to_flip]) and not empty(holders):
        next_to_flip = next(next_to_flip)

flow: race everyone to flip or snap or wait until count(holders) <= 1 and not match

result: count(stack[player])

events:
  shown:
    with: {card: Card}
    text: It is the {card}.
    fleeting: true
  snapped:
    with: {player: Player, cards: 2..52}
    text: "{player} takes {cards} cards."
  wrong_call:
    with: {player: Player}
    text: "No match: {player} pays a card to each player who is still in."

measures:
  snaps: times(snapped)
  wrong_calls: times(wrong_call)

invariants:
  no_card_is_lost: count(middle) + sum(count(stack[p]) for p in Player) == 52

bots:
  child:
    about: Needs a moment to see a match, and now and then calls when there is none.
    default: true
    parameters:
      pace: {type: 1..1000, default: 10, about: How fast it acts; 10 is about once a second.}
      misses: {type: 0..99, default: 30, about: The chance in 100 that a glance misses a match.}
      false_calls: {type: 0..100, default: 1, about: The chance in 100 of calling without a match.}
    pace: pace
    prefers:
      snap: 2 if sometimes(100 - misses if match else false_calls) else -1
      flip: 1

words:
  en:
    names:
      Card: {word: card, each: "{rank} of {suit}"}

scenarios:
  cards are flipped in turn:
    given:
    play: [seat 2, illegal: [flip, snap], wait, seat 1, flip, chance]
    expect: count(middle) == 1 and next_to_flip == 2
  the first to call a match takes the middle:
    given: |
      middle = [clubs.ace, hearts.nine, spades.nine]
      stack[1] = c for c in Card if c.suit == clubs and c not in middle
      stack[2] = c for c in Card if c.suit != clubs and c not in middle
    play: [seat 1, snap, seat 2, illegal: snap]
    expect: empty(middle) and count(stack[1]) == 15
  a wrong call costs a card to each other player:
    players: 3
    given: |
      middle = [clubs.ace, clubs.nine]
      stack[1] = c for c in Card if c.suit == clubs and c not in middle
      stack[2] = c for c in Card if c.suit == hearts
      stack[3] = c for c in Card if c.suit in [diamonds, spades]
    play: [seat 2, snap, chance hearts.two, chance hearts.six]
    expect: count(stack[1]) == 12 and count(stack[2]) == 11 and count(stack[3]) == 27
  the last player with cards wins:
    given: |
      stack[1] = [clubs.ace]
      stack[2] = c for c in Card if c != clubs.ace
    play: [seat 1, flip, chance clubs.ace]
    winners: [2]
  a last card that matches can still be called:
    given: |
      middle = [hearts.ace]
      stack[1] = [clubs.ace]
      stack[2] = c for c in Card if c not in [clubs.ace, hearts.ace]
    play: [seat 1, flip, chance clubs.ace, seat 1, snap]
    expect: count(stack[1]) == 2
    over: false

table:
  show:
    middle: {as: pile, click: snap}
    stack: {click: flip}
  looks: {
    clubs: {glyph: ♣, colour: black}, diamonds: {glyph: ♦, colour: crimson},
    hearts: {glyph: ♥, colour: crimson}, spades: {glyph: ♠, colour: black},
    ace: {glyph: A}, two: {glyph: 2}, three: {glyph: 3}, four: {glyph: 4}, five: {glyph: 5},
    six: {glyph: 6}, seven: {glyph: 7}, eight: {glyph: 8}, nine: {glyph: 9}, ten: {glyph: 10},
    jack: {glyph: J}, queen: {glyph: Q}, king: {glyph: K}}
