# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Crazy Eights
about: >
  Play a card of the same suit or rank as the last one, or else draw. An eight goes on anything, and
  lets you name the suit. The first to run out of cards wins.
players: 2..5

parameters:
  draw_limit: {type: 1..52, default: 3, about: How many cards a player draws before passing.}
  draw_freely: {type: bool, default: false, about: Whether a player who could play may draw instead.}

components:
  Rank: [ace, two, three, four, five, six, seven, eight, nine, ten, jack, queen, king]
  Suit: [clubs, diamonds, hearts, spades]
  Card: {parts: {suit: Suit, rank: Rank}}

state:
  stock: {type: pile of Card, start: Card, seen_by: nobody}
  hand: {type: pile of Card per Player, seen_by: owner}
  top: {type: optional Card, about: The card that was played last.}
  discards: {type: pile of Card, seen_by: nobody, about: The cards under the top one.}
  suit_to_follow: optional Suit
  drawn: {type: 0..draw_limit, about: The cards drawn in this turn.}

define:
  penalty(card): 50 if card.rank == eight else min(card.rank.number, 10)
  may_draw: drawn < draw_limit and not empty(stock)
  free_to_wait: draw_freely or not can(player, play)

setup: |
  for p in Player:
    deal 7 if players == 2 else 5 from stock to hand[p]
  top = chance (card for card in stock if card.rank != eight)
  remove top from stock
  suit_to_follow = top.suit
  tell turned_up(top)

actions:
  play:
    text: "{player} plays the {card}."
    choose: {card: "hand[player]"}
    require:
      matches:
        rule: card.rank == eight or card.rank == top.rank or card.suit == suit_to_follow
        because: Play the suit to follow, the rank of the top card, or an eight.
    do: |
      add top to discards
      remove card from hand[player]
      top = card
      suit_to_follow = card.suit
      drawn = 0
      if empty(hand[player]):
        finish
      if card.rank == eight:
        ask player to name
  name:
    text: "{player} asks for {suit}."
    choose: {suit: Suit}
    do: suit_to_follow = suit
  draw:
    text: "{player} draws a card."
    require:
      must_play: {rule: free_to_wait, because: You have a card that you can play.}
      within_limit: {rule: may_draw, because: You cannot draw any more in this turn.}
    do: |
      deal 1 from stock to hand[player]
      drawn += 1
      again
  pass:
    text: "{player} passes."
    require:
      must_play: {rule: free_to_wait, because: You have a card that you can play.}
      must_draw: {rule: not may_draw, because: You must draw before you pass.}
    do: drawn = 0

flow: |
  turns:
    if empty(stock) and not empty(discards):
      move discards to stock
      tell reshuffled
    ask player to play or draw or pass

result:
  about: Cards left in the hand count against you. An eight costs 50, a picture 10, an ace 1.
  score: sum(penalty(card) for card in hand[player])
  best: lowest

events:
  turned_up:
    with: {card: Card}
    text: The {card} is turned up.
  reshuffled: The discards are shuffled to make a new stock.

invariants:
  no_card_is_lost: count(stock) + count(discards) + sum(count(hand[p]) for p in Player) == 51

bots:
  careful:
    about: Saves its eights, plays from its longest suit, and names that suit.
    default: true
    prefers:
      play: 1 if card.rank == eight else 1 + count(c for c in hand[player] if c.suit == card.suit)
      name: count(c for c in hand[player] if c.suit == suit and c.rank != eight)

words:
  en:
    names:
      Card: {word: card, each: "{rank} of {suit}"}

scenarios:
  a card matches by suit or by rank, and an eight names the suit:
    given: |
      top = clubs.five
      suit_to_follow = top.suit
      hand[1] = [clubs.king, hearts.five, spades.eight, hearts.two]
      hand[2] = [spades.two, diamonds.ace]
      stock = c for c in Card if c != top and c not in hand[1] and c not in hand[2]
    play:
      - legal: [play clubs.king, play hearts.five]
      - illegal: [play hearts.two, draw, pass]
      - play spades.eight
      - name diamonds
    legal: play diamonds.ace
    illegal: play spades.two
  a player who cannot play draws three cards, and then passes:
    given: |
      top = clubs.five
      suit_to_follow = top.suit
      hand[1] = [hearts.two]
      hand[2] = [spades.two]
      stock = c for c in Card if c != top and c not in hand[1] and c not in hand[2]
    play:
      [draw, chance hearts.ace, draw, chance hearts.six, illegal: pass, draw, chance hearts.ten, pass]
    to_move: 2
    cannot_see: {2: "hand[1]"}
  the discards make a new stock:
    given: |
      top = clubs.five
      suit_to_follow = top.suit
      hand[1] = [hearts.two]
      hand[2] = [spades.two]
      stock = c for c in Card if c != top and c not in hand[1] and c not in hand[2]
      move stock to discards
    expect: count(stock) == 49 and empty(discards)
    legal: draw
  going out wins, and the cards left count against the others:
    given: |
      top = clubs.five
      suit_to_follow = top.suit
      hand[1] = [clubs.two]
      hand[2] = [spades.eight, hearts.king, hearts.ace]
      stock = c for c in Card if c != top and c not in hand[1] and c not in hand[2]
    play: [play clubs.two]
    scores: [0, 61]
    winners: [1]

table:
  show:
    stock: {click: draw}
    top: {piece: card}
    discards: {as: nothing}
  looks: {
    clubs: {glyph: ♣, colour: black}, diamonds: {glyph: ♦, colour: crimson},
    hearts: {glyph: ♥, colour: crimson}, spades: {glyph: ♠, colour: black},
    ace: {glyph: A}, two: {glyph: 2}, three: {glyph: 3}, four: {glyph: 4}, five: {glyph: 5},
    six: {glyph: 6}, seven: {glyph: 7}, eight: {glyph: 8}, nine: {glyph: 9}, ten: {glyph: 10},
    jack: {glyph: J}, queen: {glyph: Q}, king: {glyph: K}}
