format: 1
name: Inquiry
about: Name three cards. The next seat that holds one shows it to you alone. Then name the missing three.
players: 4
components:
  Clue: {ring: 19}
state:
  missing: {type: pile of 3 Clue, seen_by: nobody}
  hand: {type: pile of 4 Clue per Player, seen_by: owner}
  named: pile of 3 Clue
  asker: Player
  right: 0..3 per Player
actions:
  suggest:
    choose: {cards: "subsets(Clue, 3)"}
    do: named = cards
  show:
    choose: {card: {from: "c for c in hand[player] if c in named", seen_by: owner}}
    reveals: Whoever is asked holds one of them.
    do: tell shown(card) to asker
  accuse:
    choose: {cards: "subsets(Clue, 3)"}
    do: right[player] = count(c for c in cards if c in missing)
events:
  shown: {with: {card: Clue}, text: "You are shown {card}."}
flow: |
  let deck: pile of 19 Clue = Clue
  deal 3 from deck to missing
  for p in Player:
    deal 4 from deck to hand[p]
  repeat 6:
    for seat in Player:
      asker = seat
      ask seat to suggest
      for n in 1..3:
        if any(c in named for c in hand[next(seat, n)]):
          ask next(seat, n) to show
          break
  ask everyone at once to accuse
result: {score: "right[player]"}
