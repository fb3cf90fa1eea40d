format: 1
name: Fishing
about: Ask a rival for a rank that you hold, or else draw. Three of a rank may be laid down at once.
players: 3
components:
  Rank: {ring: 10}
  Suit: [clubs, diamonds, hearts, spades]
  Card: {parts: {suit: Suit, rank: Rank}}
state:
  pond: {type: list of Card, start: Card, seen_by: nobody}
  hand: {type: pile of Card per Player, seen_by: owner}
  books: 0..13 per Player
actions:
  beg:
    choose: {rival: p for p in Player if p != player, rank: "c.rank for c in hand[player]"}
    do: |
      let caught = c for c in hand[rival] if c.rank == rank
      move caught from hand[rival] to hand[player]
      if empty(caught):
        deal 1 from pond to hand[player]
  lay:
    choose: {cards: "subsets(hand[player], 3)"}
    require: {alike: same(c.rank for c in cards)}
    do: |
      remove cards from hand[player]
      books[player] += 1
flow: |
  shuffle pond
  for p in Player:
    deal 6 from pond to hand[p]
  turns until empty(pond) or any(empty(hand[p]) for p in Player):
    ask player to beg
    player may lay
result: {score: "books[player]"}
