# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Water Meadows
about: >
  Turn a tile of four plots and lay it, water to water and land to land. Then send a reaper into a
  field, or harvest one: a point for each plot, and two if it lies by water. A harvested field is
  stubble for good, and reapers whose fields have grown together must share.
players: 2..4

parameters:
  reapers: {type: 1..4, default: 2, about: How many reapers each player has.}

components:
  Ground: [water, barley, flax, poppy, stubble]
  Plot: {grid: [14, 14]}
  Quarter: {grid: [2, 2], about: The four plots of a tile.}
  Tile: {sheet: tiles-bag.csv}

state:
  land: optional Ground per Plot
  reaper: optional Player per Plot
  tile: {type: optional Ground per Quarter, about: "The tile that was drawn, as it is now turned."}
  bag:
    type: pile of Tile
    start: kind for kind in Tile for copy in 1..kind.copies
    seen_by: nobody
  at_home: {type: 0..reapers per Player, start: reapers}
  points: 0..200 per Player

define:
  crops: "[barley, flax, poppy]"
  under(corner, quarter):
    about: Where a quarter of the tile comes to lie, with its bottom left on `corner`.
    value: Plot(corner.column + quarter.column - 1, corner.row + quarter.row - 1)
  corners:
    about: Tiles lie edge to edge, seven by seven. These are their bottom left plots.
    value: Plot(2 * column - 1, 2 * row - 1) for row in 1..7 for column in 1..7
  seams(corner):
    about: For each side of a plot at which the tile would touch the land, whether the two match.
    value: >
      (tile[q] == water) == (land[beside] == water)
      for q in Quarter for beside in neighbours(under(corner, q)) if land[beside] != none
  places: c for c in corners if land[c] == none and not empty(seams(c)) and all(seams(c))
  field(plot): connected(land, plot)
  crew(plot): reaper[p] for p in field(plot) if reaper[p] != none
  watered(plot): any(land[beside] == water for beside in neighbours(plot))
  worth(plot): sum(2 if watered(p) else 1 for p in field(plot))
  growth(corner):
    about: For the bot. What the tile would add to fields, with its own counting most.
    value: >
      sum(3 if player in crew(beside) else 1 if empty(crew(beside)) else -2
      for q in Quarter if tile[q] in crops
      for beside in neighbours(under(corner, q)) if land[beside] == tile[q])

setup: |
  land[g7] = water
  land[h7] = barley
  land[g8] = flax
  land[h8] = poppy

actions:
  turn:
    text: >
      {player} {quarters, plural, =0 {keeps the tile as it is}
      one {gives the tile a quarter turn clockwise} other {gives the tile # quarter turns clockwise}}.
    choose: {quarters: 0..3}
    require:
      can_be_laid: {rule: after(not empty(places)), because: "Turned that way, the tile fits nowhere."}
    do: rotate tile over [a1, a2, b2, b1] by quarters
  lay:
    text: "{player} lays the tile at {bottom_left}."
    choose: {bottom_left: corners}
    require:
      room: {rule: "land[bottom_left] == none", because: A tile lies there already.}
      touches: {rule: not empty(seams(bottom_left)), because: The tile must share an edge with another.}
      matches: {rule: all(seams(bottom_left)), because: "Water must meet water, and land must meet land."}
    do: |
      for q in Quarter:
        land[under(bottom_left, q)] = tile[q]
      player may send(bottom_left) or harvest
  send(corner):
    text: "{player} sends a reaper to {plot}."
    choose: {plot: "under(corner, q) for q in Quarter"}
    require:
      one_at_home: {rule: "at_home[player] > 0", because: All your reapers are out.}
      crop: {rule: "land[plot] in crops", because: Nothing grows there.}
      unclaimed: {rule: empty(crew(plot)), because: That field has a reaper already.}
    do: |
      reaper[plot] = player
      at_home[player] -= 1
  harvest:
    text: "{player} harvests the field at {plot}."
    choose: {plot: Plot}
    require:
      yours: {rule: "reaper[plot] == player", because: You have no reaper there.}
    do: reap(plot)

steps:
  reap(plot): |
    let share = worth(plot) // count(crew(plot))
    for owner in crew(plot):
      points[owner] += share
      at_home[owner] += 1
      tell reaped(owner, land[plot], share)
    for p in field(plot):
      land[p] = stubble
      clear reaper[p]

flow: |
  turns until empty(bag):
    let drawn = take bag
    tile = [drawn.bottom_left, drawn.bottom_right, drawn.top_left, drawn.top_right]
    if can(player, turn):
      ask player to turn
      ask player to lay
    else:
      tell set_aside
    clear tile
  for plot in Plot:
    if reaper[plot] != none:
      reap(plot)

result: points[player]

events:
  set_aside: The tile fits nowhere, and is set aside.
  reaped:
    with: {player: Player, crop: Ground, share: 0..200}
    text: "{player} brings in {crop} for {share, plural, one {# point} other {# points}}."

measures:
  harvests: times(reap)
  tiles_set_aside: times(set_aside)

invariants:
  no_reaper_is_lost: all(at_home[p] + copies(p, reaper) == reapers for p in Player)

bots:
  farmer:
    about: Grows its own fields and not its rivals', and harvests when it has no reaper left to send.
    default: true
    prefers:
      turn: after(max(growth(corner) for corner in places))
      lay: growth(bottom_left)
      send: worth(plot) - 3
      harvest: worth(plot) - 6 if at_home[player] == 0 else -1

scenarios:
  a quarter turn is clockwise:
    play: [chance mill_pond, turn 1]
    expect: tile[a2] == water and tile[b2] == flax and tile[b1] == poppy and tile[a1] == barley
  water meets water, and land meets any land:
    about: The first tile has water at g7, and crops at h7, g8 and h8.
    play: [chance barley_bank, turn 1]
    legal: lay g5
    illegal: [lay e7, lay g9, lay i7]
  a tile goes edge to edge with another:
    play: [chance barley_strip, turn 0]
    legal: lay i7
    illegal: [lay g7, lay i8, lay i9]
  a field takes one reaper, on the new tile, and none stands in water:
    given: |
      reaper[h7] = 2
      at_home[2] = 1
    play: [chance barley_corner, turn 0, lay i7]
    legal: [send j8, decline]
    illegal: [send i7, send j7, send h8, harvest h7]
  a plot by water counts twice, and a harvested field is stubble:
    about: The barley at h7 lies by water, and that at i7, j7 and i8 does not.
    given: |
      reaper[h7] = 1
      at_home[1] = 1
    play: [chance barley_corner, turn 0, lay i7, harvest h7]
    expect:
      - points == [5, 0] and at_home[1] == 2 and reaper[h7] == none
      - land[i8] == stubble and land[j8] == poppy
  fields that have grown together are shared, rounding down:
    about: Six plots of barley, one of them by water, are worth 7.
    given: |
      land[k7] = barley
      land[l7] = barley
      reaper[h7] = 1
      reaper[k7] = 2
      at_home = 1
    play: [chance barley_corner, turn 0, lay i7, harvest h7]
    expect: points == [3, 3] and at_home == [2, 2]
  a tile that fits nowhere is set aside, and the last fields are harvested:
    given: |
      land = stubble
      land[a1] = flax
      reaper[a1] = 2
      at_home[2] = 1
      bag = [mill_pond]
    play: [chance]
    told: {everyone: set_aside}
    scores: [0, 1]

table:
  colour: "#35553a"
  show:
    land: {piece: tile, with: reaper, ground: plain, lays: tile}
    tile: {piece: tile}
    bag: {as: pile}
    at_home: {piece: counters}
  looks:
    water: {glyph: 💧}
    barley: {glyph: 🌾}
    flax: {glyph: 🌿}
    poppy: {glyph: 🌺}
    stubble: {glyph: 🍂}
