# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Cabinet of Wonders
about: >
  Crates of curiosities go round the table. All at once, pick a card to exhibit or to sell, and pass
  the rest on. Each season the finest display of each kind wins a prize, which grows with every
  card of that kind that is sold. At the end, sets of all four kinds score too.
players: 2..5

parameters:
  seasons: {type: 1..3, default: 3}
  crate_size: {type: 1..6, default: 6, about: The cards that each player is dealt in a season.}
  sale_price: {type: 0..9, default: 3, about: The coins that a sale brings.}
  set_fame: {type: 0..20, default: 5, about: The fame for each set of all four kinds.}

components:
  Kind: [shell, fossil, beetle, stone]
  Card:
    texts: [text]
    steps: [effect]
    defaults: {wonder: 0, price: 0, bonus: 0}
    items:
      cockle: {kind: shell, wonder: 1, printed: 13}
      conch: {kind: shell, wonder: 2, price: 1, printed: 7}
      nautilus: {kind: shell, wonder: 4, price: 4, printed: 2}
      fern: {kind: fossil, wonder: 1, printed: 11}
      ammonite: {kind: fossil, wonder: 3, price: 2, printed: 6}
      tusk: {kind: fossil, wonder: 6, price: 5, printed: 2}
      ladybird: {kind: beetle, wonder: 1, printed: 10}
      scarab: {kind: beetle, wonder: 2, price: 1, printed: 6}
      goliath: {kind: beetle, wonder: 4, price: 3, printed: 3}
      flint: {kind: stone, wonder: 1, printed: 9}
      amber: {kind: stone, wonder: 2, price: 1, printed: 7}
      meteorite: {kind: stone, wonder: 5, price: 5, printed: 2}
      forgery:
        text: Stands in for one missing kind in a set.
        price: 1
        printed: 5
      patron:
        text: Gain 2 coins for each kind in your cabinet.
        effect: coins[player] += 2 * count(kind for kind in Kind if owned(player, kind) > 0)
        printed: 4
      lecture:
        text: Gain 1 fame for each card of the kind that you have most cards of.
        effect: fame[player] += max(owned(player, kind) for kind in Kind)
        price: 1
        printed: 4
      catalogue:
        text: At the end, gain 1 fame for every two different cards in your cabinet.
        bonus: count(unique(cabinet[player])) // 2
        price: 2
        printed: 3

state:
  deck:
    type: pile of Card
    start: card for card in Card for copy in 1..card.printed
    seen_by: nobody
  crate: {type: pile of crate_size Card per Player, seen_by: owner}
  cabinet: pile of seasons * crate_size Card per Player
  coins: {type: 0..199 per Player, start: 2}
  fame: 0..299 per Player
  prize: {type: 0..40 per Kind, about: The fame for this season's finest display of each kind.}
  season: 1..seasons

define:
  owned(p, kind): count(card for card in cabinet[p] if card.kind == kind)
  display(p, kind): sum(card.wonder for card in cabinet[p] if card.kind == kind)
  place(p, kind):
    about: Equal displays all take the lower place, so two who tie for first both come second.
    value: count(other for other in Player if display(other, kind) >= display(p, kind))
  gaps(p, n): sum(max(0, n - owned(p, kind)) for kind in Kind)
  sets(p):
    about: The sets of all four kinds in a cabinet, with forgeries in the gaps.
    value: max(n for n in 0..4 if gaps(p, n) <= copies(forgery, cabinet[p]))

actions:
  exhibit:
    text: "{player} exhibits the {card}."
    choose: {card: "crate[player]"}
    require:
      affordable: {rule: "card.price <= coins[player]", because: You cannot pay for that card.}
    do: |
      coins[player] -= card.price
      move card from crate[player] to cabinet[player]
      card.effect()
  sell:
    about: A sale gets the town talking, which raises the prize for that kind.
    text: "{player} sells the {card}."
    choose: {card: "crate[player]"}
    do: |
      remove card from crate[player]
      coins[player] += sale_price
      if card.kind != none:
        prize[card.kind] += 1

steps:
  draft:
    about: The crates go to the left, but in the second season to the right.
    do: |
      for p in Player:
        deal crate_size from deck to crate[p]
      repeat crate_size:
        ask everyone at once to exhibit or sell
        rotate crate by -1 if season == 2 else 1
  judge(kind):
    about: First place wins the prize, and second place half of it, rounded down.
    do: |
      for p in Player if display(p, kind) > 0 and place(p, kind) <= 2:
        let award = prize[kind] if place(p, kind) == 1 else prize[kind] // 2
        fame[p] += award
        tell awarded(p, award, kind)

flow:
  about: Each prize starts at 2 in the first season, 3 in the second and 4 in the third.
  do: |
    for number in 1..seasons:
      season = number
      prize = season + 1
      draft()
      for kind in Kind:
        judge(kind)
    for player in Player:
      fame[player] += set_fame * sets(player) + sum(card.bonus for card in cabinet[player])
      tell collected(player, sets(player))

result:
  about: The most fame wins, and after a tie the most coins.
  score: fame[player]
  ties: coins[player]

events:
  awarded:
    with: {player: Player, fame: 0..40, kind: Kind}
    text: "{player} gains {fame} fame for {kind.plural}."
  collected:
    with: {player: Player, sets: 0..4}
    text: "{player} has {sets, plural, =0 {no full set} one {# full set} other {# full sets}}."

measures:
  sales: times(sell)
  winner_shows: any(card in cabinet[p] for p in winners) for card in Card

bots:
  collector:
    about: Weighs what a card does for its sets, its places and its purse.
    default: true
    prefers:
      exhibit or sell: >
        after(
          4 * fame[player] + 4 * sum(c.bonus for c in cabinet[player]) + 2 * min(coins[player], 5)
          + 4 * min(4, copies(forgery, cabinet[player])) - 4 * gaps(player, 3) - gaps(player, 4)
          + sum(display(player, k) + 4 * (season + 2) // place(player, k) for k in Kind)
        )

scenarios:
  picks are secret until all have picked, and then the crates go left:
    players: 3
    set: {crate_size: 2}
    play: [chance cockle, chance fern, chance conch, chance flint, chance tusk, chance amber,
           exhibit cockle, not_told: {2: exhibit}, exhibit conch, illegal: exhibit tusk, sell tusk]
    expect:
      - crate[1] == [amber] and crate[2] == [fern] and crate[3] == [flint]
      - coins == [2, 1, 5]
      - prize[fossil] == 3
    cannot_see: {1: "crate[2]"}
  first place wins the prize, and second place half:
    players: 3
    set: &one_pick {seasons: 1, crate_size: 1}
    play: [chance conch, chance cockle, chance nautilus,
           exhibit conch, exhibit cockle, sell nautilus]
    scores: [3, 1, 0]
  two who tie for first both come second, and the next gets nothing:
    players: 3
    set: *one_pick
    play: [chance conch, chance conch, chance cockle, exhibit conch, exhibit conch, exhibit cockle]
    scores: [1, 1, 0]
    winners: [1, 2]
  coins break a tie:
    set: *one_pick
    play: [chance conch, chance fern, exhibit conch, exhibit fern]
    scores: [2, 2]
    winners: [2]
  a forgery completes a set, and a catalogue counts different cards:
    given: |
      cabinet[1] = [cockle, cockle, fern, fern, flint, flint, scarab, forgery, catalogue]
      cabinet[2] = [cockle, cockle, cockle, fern, forgery]
    expect:
      - sets(1) == 2 and sets(2) == 0
      - all(catalogue.bonus == 3 for player in [Player.1])
  a patron pays for kinds, and a lecture for cards of one kind:
    set: {crate_size: 2}
    given: |
      cabinet[1] = [cockle, conch, fern]
      cabinet[2] = [cockle, conch, fern]
    play: [chance patron, chance fern, chance lecture, chance fern, exhibit patron, exhibit lecture]
    expect:
      - coins == [6, 1]
      - fame == [0, 2]

table:
  colour: darkslategray
  show:
    prize: {piece: counters}
    crate: {piece: card}
    cabinet: {piece: tile}
    deck: {as: nothing}
  looks:
    prize: {glyph: ⭐}
    shell: {colour: hotpink}
    fossil: {colour: darkgoldenrod}
    beetle: {colour: forestgreen}
    stone: {colour: royalblue}
