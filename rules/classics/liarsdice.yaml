# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Liar's dice
about: >
  Each player rolls a die in secret. Take turns to bid how many dice show some face, each bid higher
  than the last, until one of you calls the other a liar. The top face is wild.
players: 2

parameters:
  sides: {type: 2..20, default: 6, about: The faces of a die.}

components:
  Face: 1..sides

state:
  die: {type: optional Face per Player, seen_by: owner}
  bid_number: {type: 0..players, about: How many dice the last bid claims.}
  bid_face: {type: optional Face, about: The face that it claims.}

define:
  wild: sides
  showing(face): count(d for d in die if d == face or d == wild)

setup: |
  for p in Player:
    die[p] = chance Face

actions:
  bid:
    text: "{player} bids {number} × {face}."
    choose: {number: 1..players, face: Face}
    require:
      higher:
        rule: number > bid_number or number == bid_number and face > bid_face
        because: Bid more dice, or as many of a higher face.
    do: |
      bid_number = number
      bid_face = face
  liar:
    text: '{player} calls "Liar!"'
    require:
      after_a_bid: {rule: bid_face != none, because: Nobody has bid yet.}
    do: |
      for p in Player:
        tell shows(p, die[p])
      if showing(bid_face) >= bid_number:
        lose player
      win player

flow: |
  turns:
    ask player to bid or liar

events:
  shows:
    with: {player: Player, face: Face}
    text: "{player} shows a {face}."

words:
  en:
    names:
      die: {word: die, plural: dice}
      bid_number: dice claimed
      bid_face: face claimed

scenarios:
  a die is its owner's secret:
    play: [chance 2, chance 5]
    sees: {1: "die[1]"}
    cannot_see: {2: "die[1]"}
    illegal: liar
  a bid must be higher:
    play: [bid 1 4]
    legal: [bid 1 5, bid 2 1, liar]
    illegal: [bid 1 4, bid 1 3]
  a false bid loses:
    play: [chance 2, chance 5, bid 2 2, liar]
    winners: [2]
    told: {2: shows 1 2}
  a bid is true if at least that many show:
    play: [chance 3, chance 3, bid 1 3, liar]
    winners: [1]
  a six counts as any face:
    play: [chance 2, chance 6, bid 2 2, liar]
    winners: [1]
  no other face counts as a six:
    play: [chance 2, chance 6, bid 2 6, liar]
    winners: [2]

table:
  show:
    bid_face: {piece: die}
    die: {piece: die}
