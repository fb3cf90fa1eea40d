# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Hearts
about: >
  Follow suit, and avoid winning tricks with hearts (a point each) or the queen of spades (13).
  Whoever takes all 26 points gives them to the others instead. The lowest score wins.
players: 4

parameters:
  limit: {type: 1..500, default: 100, about: The game ends after the deal in which a score reaches this.}

components:
  Rank: [two, three, four, five, six, seven, eight, nine, ten, jack, queen, king, ace]
  Suit: [clubs, diamonds, hearts, spades]
  Card: {parts: {suit: Suit, rank: Rank}}
  Passing:
    about: Where cards are passed. It changes with every deal.
    ring:
      left: {seats: 1}
      right: {seats: 3}
      across: {seats: 2}
      hold: {seats: 0}

state:
  hand: {type: pile of 13 Card per Player, seen_by: owner}
  passing: Passing
  passed: {type: pile of 3 Card per Player, seen_by: owner}
  trick: optional Card per Player
  led: {type: optional Suit, about: The suit of the trick's first card.}
  leader: Player
  hearts_broken: bool
  taken: {type: 0..26 per Player, about: The points taken in this deal.}
  score: 0..limit + 25 per Player

define:
  points(card): 13 if card == spades.queen else 1 if card.suit == hearts else 0
  first_trick: count(hand[player]) == 13

setup: deal_cards()

actions:
  pass:
    text: "{player} passes the {card}."
    seen_by: owner
    choose: {card: "hand[player]"}
    do: move card from hand[player] to passed[player]
  play:
    text: "{player} plays the {card}."
    choose: {card: "hand[player]"}
    require:
      opening_lead:
        rule: card == clubs.two or clubs.two not in hand[player]
        because: The two of clubs opens the first trick.
      follow_suit:
        rule: card.suit == led or not any(c.suit == led for c in hand[player])
        because: You must follow suit if you can.
      clean_first_trick:
        rule: not first_trick or points(card) == 0 or all(points(c) > 0 for c in hand[player])
        because: No points may be played to the first trick, unless you hold nothing else.
      no_early_hearts:
        rule: >
          led != none or card.suit != hearts or hearts_broken
          or all(c.suit == hearts for c in hand[player])
        because: Hearts cannot be led until a point has been played, unless you hold nothing else.
    do: |
      remove card from hand[player]
      trick[player] = card
      if led == none:
        led = card.suit
      if points(card) > 0:
        hearts_broken = true

steps:
  deal_cards: |
    let deck = Card
    shuffle deck
    for p in Player:
      deal 13 from deck to hand[p]
  pass_cards: |
    repeat 3:
      ask everyone at once to pass
    for p in Player:
      let receiver = next(p, passing.seats)
      for card in passed[p]:
        tell received(card) to receiver
      move passed[p] to hand[receiver]
  play_trick: |
    turns from leader until none not in trick:
      ask player to play
    leader = best(p for p in Player if trick[p].suit == led by trick[p].rank)
    let cost = sum(points(card) for card in trick)
    taken[leader] += cost
    tell won_trick(leader, cost)
    clear trick, led
  score_deal: |
    for p in Player:
      if taken[p] == 26:
        tell shot_the_moon(p)
      else:
        score[p] += 26 if 26 in taken else taken[p]
    clear taken, hearts_broken

flow: |
  repeat:
    if passing != hold:
      pass_cards()
    leader = first(p for p in Player if clubs.two in hand[p])
    repeat until empty(hand[leader]):
      play_trick()
    score_deal()
    if max(score) >= limit:
      finish
    passing = next(passing)
    deal_cards()

result:
  score: score[player]
  best: lowest

events:
  received:
    with: {card: Card}
    text: You are passed the {card}.
  won_trick:
    with: {player: Player, points: 0..16}
    text: "{player} takes the trick. Points: {points}."
  shot_the_moon:
    with: {player: Player}
    text: "{player} has shot the moon: everyone else scores 26."

measures:
  deals: times(deal_cards)
  moon_shots: times(shot_the_moon)

bots:
  careful:
    about: Passes high cards, stays under the trick if it can, and throws points away.
    default: true
    prefers:
      pass: card.rank.number + (10 if card.suit == spades and card.rank >= queen else 0)
      play: >
        card.rank.number + 20 * points(card)
        if led != none and (
          card.suit != led or any(c != none and c.suit == led and c.rank > card.rank for c in trick)
        )
        else -card.rank.number - points(card)

words:
  en:
    names:
      Card: {word: card, each: "{rank} of {suit}"}

scenarios:
  three cards go to the left in the first deal:
    given: |
      for p in Player:
        hand[p] = card for card in Card if card.suit.number == p.number
    play:
      [
        pass clubs.two, pass diamonds.two, pass hearts.two, pass spades.two,
        pass clubs.six, pass diamonds.six, pass hearts.six, pass spades.six,
        pass clubs.ace, pass diamonds.ace, pass hearts.ace, pass spades.ace,
      ]
    expect: clubs.ace in hand[2] and spades.ace in hand[1]
    told: {2: received clubs.ace}
    not_told: {3: received clubs.ace}
    to_move: 2
    illegal: play clubs.six
  no points go on the first trick, unless there is nothing else:
    given: |
      passing = hold
      for p in Player:
        hand[p] = card for card in Card if card.suit.number == p.number
    play: [play clubs.two, play diamonds.two, play hearts.two]
    legal: play spades.king
    illegal: play spades.queen
  the highest card of the suit led wins, and hearts wait until they are broken:
    given: |
      passing = hold
      hand[1] = [clubs.two, spades.five]
      hand[2] = [clubs.nine, hearts.two, spades.six]
      hand[3] = [spades.ace, hearts.three]
      hand[4] = [clubs.four, diamonds.ace]
    play:
      - play clubs.two
      - illegal: play spades.six
      - play clubs.nine
      - play spades.ace
      - play clubs.four
    to_move: 2
    legal: play spades.six
    illegal: play hearts.two
  a heart costs one and the queen thirteen, and the lowest score wins:
    given: |
      passing = hold
      score = [50, 90, 40, 60]
      hand[1] = [clubs.two]
      hand[2] = [clubs.ace]
      hand[3] = [spades.queen]
      hand[4] = [hearts.two]
    play: [play clubs.two, play clubs.ace, play spades.queen, play hearts.two]
    scores: [50, 104, 40, 60]
    winners: [3]
  shooting the moon gives the others 26:
    given: |
      passing = hold
      taken[2] = 25
      hand[1] = [clubs.two]
      hand[2] = [clubs.ace]
      hand[3] = [clubs.six]
      hand[4] = [hearts.two]
    play: [play clubs.two, play clubs.ace, play clubs.six, play hearts.two]
    expect: score == [26, 0, 26, 26] and passing == left

table:
  show:
    trick: {piece: card}
    leader: {as: nothing}
  looks: {
    clubs: {glyph: ♣, colour: black}, diamonds: {glyph: ♦, colour: crimson},
    hearts: {glyph: ♥, colour: crimson}, spades: {glyph: ♠, colour: black},
    ace: {glyph: A}, two: {glyph: 2}, three: {glyph: 3}, four: {glyph: 4}, five: {glyph: 5},
    six: {glyph: 6}, seven: {glyph: 7}, eight: {glyph: 8}, nine: {glyph: 9}, ten: {glyph: 10},
    jack: {glyph: J}, queen: {glyph: Q}, king: {glyph: K}}
