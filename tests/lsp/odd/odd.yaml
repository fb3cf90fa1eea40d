# No real game: it has a name in each place where one can stand, and awkward names in its sheets.
format: 1
name: Odd
players: 2..3
parameters:
  mode: {type: [calm, wild], default: calm, try: [wild]}
  spin: {type: list of 1..3, default: [1, 2]}
  fav: {type: Kind, default: action}
components:
  Kind: [action, great_thing]
  Res: [wood, clay_pit]
  Card:
    sheet: cards.csv
    texts: [text]
    steps: [on_play]
    defaults: {cost: {wood: 0}}
  Town:
    items: [new_york, old_town, st_anne]
    links: roads.tsv
    link: Road
  Suit: [hearts, spades]
  Rank: [low, high]
  Play: {parts: {suit: Suit, rank: Rank}}
  Cell: {grid: [2, 2]}
state:
  purse: &p {type: 0..99 per Player, about: money}
  bank: *p
  owner: optional Player per Road
  up: {type: bool per Play, start: false}
  face: {type: optional Kind per Play, seen_by: "up[entry] or viewer == 1"}
  stock: {type: 0..9 per Res, start: {wood: 3, clay_pit: 9}}
  board: optional Suit per Cell
define:
  worth(c): &w c.victory_points + sum(c.cost)
  again_worth(c): *w
  extra: 1 if players == 2 else sum(c.victory_points for c in Card)
  wealth: purse[p] + bank[p] for p in Player
view:
  wealth: wealth
events:
  rich: {with: {card: Card}, text: "{card.title} {card.text} {card.kind} {card.kind, select, action {a} other {b}} {card.the}"}
actions:
  use:
    choose: {card: Card}
    require: {ok: "stock >= card.cost", friendly: black_market in card.friends or mode == calm}
    do: |
      card.on_play()
      bank[player] = min(99, worth(card) + again_worth(card) + extra)
  claim:
    choose: {road: Road}
    require: {free: "owner[road] == none and road.toll_paid < 3 and road.from != st_anne"}
    do: owner[road] = player
  flip:
    choose: {which: {from: Play, about: the card}}
    text: "{player} flips {which} {which.suit} {which.rank, select, low {l} other {h}}"
    do: |
      up[which] = not up[spades.high]
      face[Play(hearts, low)] = fav
      board[a1] = which.suit
flow: |
  repeat 3:
    for p in Player:
      ask p to use or claim or flip
measures:
  first_road: owner[new_york_old_town] == 1
  played: times(on_play) + times(kings_court.on_play) + times(use)
bots:
  odd:
    parameters: {mood: {type: [glad, sad], default: glad}, greed: {type: 0..9, default: 1}}
    memory: {seen: 0..99}
    define: {liking(c): c.victory_points * greed}
    notices: {rich: seen = card.victory_points, use: "seen = 1 if mover == player else card.number"}
    prefers:
      use: liking(card) if mood == glad else seen
      claim or flip: 1
variants:
  wild-one:
    set: {mode: wild, fav: great_thing, Card.kings_court.cost.wood: 2, Card.boom.kind: great_thing}
    add: {state: {tally: 0..3}, actions: {use: {require: {few: tally < 3}}}}
    remove: [measures.played]
    scenarios:
      inside: {play: [use kings_court], expect: tally == 0}
words:
  en:
    names:
      kings_court: {word: Court, the: the Court}
      black_market: {the: the Market}
      größe_3: {the: the size}
      _2_coins: {the: the coins}
      boom: {the: the boom}
      Play: {each: "{rank} of {suit}"}
  de:
    names:
      spades.high: Pik hoch
      new_york_old_town: Hauptstraße
      glad: froh
      wild-one: 🌪 Stürmisch
      Play: {each: "{suit} {rank}"}
    notes: {purse: Geld, flip.which: die Karte, state.bank: Bank}
table:
  show:
    owner: {as: map, with: [toll_paid]}
    face: {with: up}
    rich: {piece: card}
    wealth: {piece: counters}
  looks: {action: {colour: red}, spades.high: {glyph: x}, purse: {glyph: y}}
scenarios:
  one:
    set: {mode: wild, Card.boom.victory_points: 3}
    play: [flip spades.high, claim old_town_st_anne, use kings_court]
    sees: {1: "face[spades.high]"}
    expect:
      - owner[old_town_st_anne] == 2
