# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Pairs
about: >
  The cards lie face down. Turn up two: if they match, keep them and go again; if not, turn them
  back. The most pairs win.
players: 2..4

parameters:
  rows: {type: 1..6, default: 4, about: Rows of four cards.}

components:
  Picture: [apple, boat, cat, drum, fish, house, key, moon, owl, star, sun, tree]
  Place: {grid: [4, rows]}

state:
  card: {type: optional Picture per Place, seen_by: "face_up[entry] or taken[entry]"}
  face_up: bool per Place
  taken: bool per Place
  pairs: 0..2 * rows per Player

define:
  turned_up: place for place in Place if face_up[place]

setup: |
  let deck = Picture(n) for n in 1..2 * rows for copy in 1..2
  shuffle deck
  card = deck

actions:
  flip:
    text: "{player} turns up {place}."
    fleeting: true
    choose: {place: Place}
    require:
      still_there: {rule: "not taken[place]", because: That card has been won.}
      face_down: {rule: "not face_up[place]", because: That card is already face up.}
    do: |
      face_up[place] = true
      tell shown(place, card[place])

flow: |
  turns until all(taken):
    repeat 2:
      ask player to flip
    if same(card[place] for place in turned_up):
      tell matched(player, card[first(turned_up)])
      for place in turned_up:
        taken[place] = true
        clear card[place]
      pairs[player] += 1
      again
    clear face_up

result: pairs[player]

events:
  shown:
    with: {place: Place, picture: Picture}
    text: On {place} lies the {picture}.
    fleeting: true
  matched:
    with: {player: Player, picture: Picture}
    text: "{player} wins the {picture} pair, and goes again."

measures:
  tries: times(flip) // 2

bots:
  forgetful:
    about: Goes for the pairs that it remembers, and otherwise tries a card that is new to it.
    default: true
    parameters:
      forgets: {type: 0..100, default: 8, about: The chance in 100 that a card fades at each flip.}
    memory:
      known: optional Picture per Place
    notices:
      shown: |
        for other in Place if sometimes(forgets):
          clear known[other]
        known[place] = picture
    prefers:
      flip: >
        1 if known[place] == none
        else 2 if any(known[place] == card[other] for other in turned_up)
        else 2 if empty(turned_up) and copies(known[place], known) == 2
        else 0

scenarios:
  only a card that is face up can be seen:
    given:
    play: [flip a1]
    sees: {everyone: "card[a1]"}
    cannot_see: {everyone: "card[b1]"}
    illegal: flip a1
  two different cards are shown, and turned back:
    set: {rows: 1}
    given: card = [apple, boat, apple, boat]
    play: [flip a1, flip b1]
    told: {everyone: shown b1 boat}
    cannot_see: {everyone: "card[a1]"}
    to_move: 2
  a pair is kept, and earns another turn:
    set: {rows: 1}
    given: card = [apple, boat, apple, boat]
    play: [flip a1, flip c1, to_move: 1, illegal: flip a1, flip b1, flip d1]
    scores: [2, 0]
    winners: [1]

table:
  show:
    face_up: {as: nothing}
    taken: {as: nothing}
  looks: {
    apple: {glyph: 🍎}, boat: {glyph: ⛵}, cat: {glyph: 🐈}, drum: {glyph: 🥁}, fish: {glyph: 🐟},
    house: {glyph: 🏠}, key: {glyph: 🔑}, moon: {glyph: 🌙}, owl: {glyph: 🦉}, star: {glyph: ⭐},
    sun: {glyph: 🌞}, tree: {glyph: 🌳}}
