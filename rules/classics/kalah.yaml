# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Kalah
about: >
  Empty one of your houses, and sow its seeds one by one round the board. End in your store to go
  again, or in an empty house of yours to capture the seeds opposite. The fuller store wins.
players: 2

parameters:
  seeds_per_house: {type: 1..12, default: 4}

components:
  Pit:
    about: Each player's six houses and store, in the order of sowing.
    ring:
      a1: {owner: Player.1, opposite: b6}
      a2: {owner: Player.1, opposite: b5}
      a3: {owner: Player.1, opposite: b4}
      a4: {owner: Player.1, opposite: b3}
      a5: {owner: Player.1, opposite: b2}
      a6: {owner: Player.1, opposite: b1}
      a_store: {}
      b1: {owner: Player.2, opposite: a6}
      b2: {owner: Player.2, opposite: a5}
      b3: {owner: Player.2, opposite: a4}
      b4: {owner: Player.2, opposite: a3}
      b5: {owner: Player.2, opposite: a2}
      b6: {owner: Player.2, opposite: a1}
      b_store: {}

state:
  seeds: 0..12 * seeds_per_house per Pit

define:
  houses(p): pit for pit in Pit if pit.owner == p
  store(p): a_store if p == 1 else b_store
  side_is_empty(p): all(seeds[house] == 0 for house in houses(p))

setup: |
  for house in Pit if house.owner != none:
    seeds[house] = seeds_per_house

actions:
  sow:
    text: "{player} sows from {house}."
    choose: {house: houses(player)}
    require:
      has_seeds: {rule: "seeds[house] > 0", because: That house is empty.}
    do: |
      let handful = seeds[house]
      seeds[house] = 0
      let pit = house
      repeat handful:
        pit = next(pit)
        if pit == store(next(player)):
          pit = next(pit)
        seeds[pit] += 1
      if pit == store(player):
        again
      elif pit.owner == player and seeds[pit] == 1 and seeds[pit.opposite] > 0:
        tell captured(player, seeds[pit.opposite], pit.opposite)
        put_in_store(pit, player)
        put_in_store(pit.opposite, player)

steps:
  put_in_store(house, p): |
    seeds[store(p)] += seeds[house]
    seeds[house] = 0

flow: |
  turns until any(side_is_empty(p) for p in Player):
    ask player to sow
  for house in Pit if house.owner != none:
    put_in_store(house, house.owner)
  if seeds[a_store] == seeds[b_store]:
    draw

result: seeds[store(player)]

events:
  captured:
    with: {player: Player, number: 1..12 * seeds_per_house, house: Pit}
    text: "{player} captures {number} from {house}."

invariants:
  no_seed_is_lost: sum(seeds) == 12 * seeds_per_house

scenarios:
  ending in your store earns another turn:
    play: [sow a3]
    expect: seeds[a3] == 0 and seeds[a6] == 5 and seeds[a_store] == 1
    to_move: 1
    illegal: [sow a3, sow b1]
  sowing skips the other store:
    given: seeds = [4, 4, 4, 4, 0, 8, 0, 4, 4, 4, 4, 4, 4, 0]
    play: [sow a6]
    expect: seeds[b_store] == 0 and seeds[a1] == 5
    to_move: 2
  ending in your own empty house captures:
    given: seeds = [1, 0, 4, 4, 4, 4, 7, 4, 4, 4, 4, 4, 4, 0]
    play: [sow a1]
    expect: seeds[a_store] == 12 and seeds[a2] == 0 and seeds[b5] == 0
  there is no capture from an empty house:
    given: seeds = [1, 0, 4, 4, 4, 4, 7, 4, 4, 4, 4, 0, 4, 4]
    play: [sow a1]
    expect: seeds[a_store] == 7 and seeds[a2] == 1
  when one side is empty, the other keeps its seeds:
    given: seeds = [0, 0, 0, 0, 0, 1, 22, 3, 2, 0, 0, 0, 0, 20]
    play: [sow a6]
    scores: [23, 25]
    winners: [2]
  equal stores are a draw:
    given: seeds = [0, 0, 0, 0, 0, 1, 23, 4, 0, 0, 0, 0, 0, 20]
    play: [sow a6]
    winners: []

table:
  show:
    seeds: {as: pits, piece: counters}
