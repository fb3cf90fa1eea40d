# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Leduc poker
about: >
  Poker with six cards. Each player puts in a chip and gets one card. You bet, a shared card is
  turned up, and you bet again. A pair with the shared card takes the pot, or else the higher card.
players: 2

components:
  Rank: [jack, queen, king]
  Suit: [hearts, spades]
  Card: {parts: {suit: Suit, rank: Rank}}

state:
  deck: {type: pile of Card, start: Card, seen_by: nobody}
  card: {type: optional Card per Player, seen_by: owner}
  shared: {type: optional Card, about: The card that counts for both players.}
  stake: {type: 1..13 per Player, about: The chips that each has put in the pot.}
  raises: {type: 0..2, internal: true, about: The raises in this round of betting.}
  folded: {type: bool per Player, internal: true}

define:
  opponent: next(player)
  behind: stake[player] < stake[opponent]
  raise_size: 2 if shared == none else 4
  strength(p):
    about: A pair beats any single card, and suits do not count.
    value: card[p].rank.number + (count(Rank) if card[p].rank == shared.rank else 0)
  beats(p, other): folded[other] or not folded[p] and strength(p) > strength(other)

setup: |
  for p in Player:
    card[p] = take deck

actions:
  check:
    text: "{player} checks."
    require:
      level: {rule: not behind, because: "After a raise you must fold, call or raise."}
  fold:
    text: "{player} folds."
    require:
      raised: {rule: behind, because: "Nobody has raised, so you can check."}
    do: |
      folded[player] = true
      finish
  call:
    text: "{player} calls."
    require:
      raised: {rule: behind, because: There is no raise to call.}
    do: stake[player] = stake[opponent]
  raise:
    text: "{player} raises."
    require:
      limit: {rule: raises < 2, because: A round of betting has two raises at most.}
    do: |
      stake[player] = stake[opponent] + raise_size
      raises += 1

steps:
  betting:
    about: Each player acts once, and then play goes on until the stakes are level.
    do: |
      raises = 0
      ask 1 to check or raise
      turns from 2:
        ask player to check or fold or call or raise
        if same(stake):
          break

flow: |
  betting()
  shared = take deck
  tell turned_up(shared)
  betting()
  for p in Player:
    tell shows(p, card[p])
  if strength(1) == strength(2):
    draw

result:
  about: The chips won or lost. Equal hands share the pot.
  score: >
    stake[opponent] if beats(player, opponent)
    else -stake[player] if beats(opponent, player)
    else 0

events:
  turned_up:
    with: {card: Card}
    text: The {card} is turned up.
  shows:
    with: {player: Player, card: Card}
    text: "{player} shows the {card}."

words:
  en:
    names:
      Card: {word: card, each: "{rank} of {suit}"}

scenarios:
  a card is its owner's secret:
    play: [chance hearts.king, chance spades.jack]
    sees: {1: "card[1]"}
    cannot_see: {2: "card[1]", everyone: deck}
  the higher card wins:
    given: card = [hearts.king, hearts.jack]
    play: [given: "deck = [spades.queen]", check, check, chance spades.queen, check, check]
    scores: [1, -1]
    told: {2: shows 1 hearts.king}
  a pair of jacks beats a king:
    play: [chance hearts.king, chance hearts.jack, raise, call, chance spades.jack, check, check]
    scores: [-3, 3]
  two raises of two and two of four make thirteen:
    play:
      - chance hearts.king
      - chance hearts.queen
      - raise
      - raise
      - illegal: [raise, check]
      - call
      - chance spades.jack
      - to_move: 1
      - check
      - raise
      - raise
      - call
    scores: [13, -13]
  who folds loses only what is already in the pot:
    play: [chance hearts.jack, chance hearts.king, illegal: fold, check, raise, raise, fold]
    scores: [3, -3]
    not_told: {2: shows}
  equal ranks share the pot:
    play: [chance hearts.king, chance spades.king, raise, call, check, check]
    scores: [0, 0]
    winners: []

table:
  show:
    shared: {piece: card}
    deck: {as: pile}
    card: {piece: card}
    stake: {piece: counters}
  looks:
    jack: {glyph: J}
    queen: {glyph: Q}
    king: {glyph: K}
    hearts: {glyph: ♥, colour: crimson}
    spades: {glyph: ♠, colour: black}
