# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Suitors
about: >
  You are bowerbirds, each hiding one trinket for the hen. On your turn find a second, lay one of the
  two in your bower, and do what it says. The hen visits the last bird left, or else the one with the
  finest trinket. Three visits win her. From worst to best they are the green thorn, the white
  dewdrop, the red ant and berry, the blue pebble, feather and bottle cap, and the white pearl.
players: 2..4

parameters:
  visits_to_win: {type: 1..9, default: 3, about: How often the hen must visit a bird.}

components:
  Colour: [green, white, red, blue]
  Trinket:
    about: There are sixteen, four of each colour.
    sheet: suitors.csv
    texts: [text]
    steps: [effect]
    defaults: {bonus: 0}

state:
  forest: {type: pile of 16 Trinket, seen_by: nobody, about: The trinkets still to be found.}
  buried: {type: pile of 1 Trinket, seen_by: nobody, about: One trinket sits out each round.}
  beak: {type: pile of 2 Trinket per Player, seen_by: owner}
  bower: {type: list of 16 Trinket per Player, about: The trinkets that a bird has laid.}
  visits: 0..visits_to_win per Player

define:
  hen_arrives:
    about: The hen comes when 7 trinkets are left in the forest; with three birds 3, with four none.
    value: count(forest) <= max(0, 15 - 4 * players)
  courting: bird for bird in Player if not empty(beak[bird])
  rivals: bird for bird in courting if bird != player
  held(bird): first(beak[bird])
  charm(bird): held(bird).worth + sum(trinket.bonus for trinket in bower[bird])
  guarded(bird): not empty(bower[bird]) and last(bower[bird]).bites
  laid(trinket): sum(copies(trinket, bower[bird]) for bird in Player)

flow: |
  let opener = Player.first
  repeat until visits_to_win in visits:
    new_round()
    turns from opener until count(courting) == 1 or hen_arrives:
      if player in courting:
        deal 1 from forest to beak[player]
        ask player to lay
    hen_chooses()
    opener = next(opener)

result:
  about: Birds who get their last visit together share the win.
  score: visits[player]

steps:
  new_round:
    about: Gather all sixteen trinkets, bury one unseen, and give one to each bird.
    do: |
      clear buried, beak, bower
      forest = trinket for trinket in Trinket for copy in 1..trinket.copies
      deal 1 from forest to buried
      for bird in Player:
        deal 1 from forest to beak[bird]
      tell dawn
  drop_out(bird):
    about: A bird that is out drops its trinket face up, to no effect.
    do: |
      tell dropped(bird, held(bird))
      move beak[bird] to bower[bird]
  hen_chooses:
    about: The birds still in show their trinkets. The hen visits the best, or all who tie for it.
    do: |
      for bird in courting:
        tell shown(bird, held(bird))
      for bird in courting if charm(bird) == max(charm(other) for other in courting):
        visits[bird] += 1
        tell visited(bird)

actions:
  lay:
    text: "{player} lays the {trinket}. {trinket.text}"
    choose: {trinket: "beak[player]"}
    do: |
      move trinket from beak[player] to bower[player]
      trinket.effect()
  jab:
    text: "{player} jabs at {rival}, and names {colour}."
    choose: {rival: rivals, colour: Colour}
    do: |
      if held(rival).colour == colour:
        drop_out(rival)
      elif guarded(rival):
        tell bitten(player)
        drop_out(player)
      else:
        tell missed
  peek:
    text: "{player} looks at the trinket of {rival}."
    choose: {rival: rivals}
    do: |
      tell shown(rival, held(rival)) to player
      player may trade(rival)
  trade(rival):
    text: "{player} trades for it."
    do: rotate beak over [player, rival] by 1
  weigh:
    text: "{player} weighs trinkets with {rival}."
    choose: {rival: rivals}
    do: |
      let mine = held(player)
      let theirs = held(rival)
      tell shown(rival, theirs) to player
      tell shown(player, mine) to rival
      if mine.worth + theirs.worth >= 10 and mine != theirs:
        drop_out(player if mine.worth > theirs.worth else rival)
      else:
        tell twig_holds
  dig:
    text: "{player} trades for the buried trinket."
    do: |
      let mine = beak[player]
      beak[player] = buried
      buried = mine

events:
  dawn: A new round begins.
  shown: {with: {bird: Player, trinket: Trinket}, text: "{bird} holds the {trinket}."}
  unearthed: {with: {trinket: Trinket}, text: "The buried trinket is the {trinket}."}
  missed: The thorn misses.
  bitten: {with: {bird: Player}, text: "The thorn misses, and the ant bites {bird}."}
  twig_holds: The twig holds, and both stay in.
  dropped: {with: {bird: Player, trinket: Trinket}, text: "{bird} drops the {trinket}, and is out."}
  visited: {with: {bird: Player}, text: "The hen visits {bird}."}

invariants:
  sixteen_trinkets: >
    count(forest) + count(buried) + sum(count(beak[bird]) + count(bower[bird]) for bird in Player) == 16

measures:
  rounds: times(new_round)
  birds_put_out: times(drop_out)

bots:
  watchful:
    about: Keeps the better trinket, counts those that are laid, and remembers what it is shown.
    default: true
    memory: {seen: optional Trinket per Player, seen_buried: optional Trinket}
    notices:
      dawn: clear seen
      shown: seen[bird] = trinket
      unearthed: seen_buried = trinket
      trade: clear seen
      lay: |
        if trinket == feather:
          clear seen
        elif trinket == seen[mover]:
          seen[mover] = none
    prefers:
      lay: -trinket.worth
      jab: >
        9 if seen[rival] != none and seen[rival].colour == colour else -1 if guarded(rival) else
        sum(t.copies - laid(t) - copies(t, beak[player]) for t in Trinket if t.colour == colour)
      peek: visits[rival]
      weigh: 0 if seen[rival] == none else seen[rival].worth - held(player).worth
      trade: 1 if held(player).worth < 4 else -1
      dig: seen_buried.worth - held(player).worth

table:
  colour: darkolivegreen
  show:
    forest: {piece: card}
    buried: {piece: card}
    beak: {piece: card}
    bower: {piece: card}
  looks:
    thorn: {glyph: 🌵, colour: palegreen}
    dewdrop: {glyph: 💧, colour: white}
    ant: {glyph: 🐜, colour: lightcoral}
    berry: {glyph: 🍒, colour: lightcoral}
    pebble: {glyph: 🪨, colour: lightskyblue}
    feather: {glyph: 🪶, colour: lightskyblue}
    bottle_cap: {glyph: 🔘, colour: lightskyblue}
    pearl: {glyph: 🦪, colour: white}

# Chance deals the buried trinket, then one for each bird, and then one at the start of each turn.
scenarios:
  a thorn that names the colour puts a rival out, and the last bird is visited:
    play:
      - chance ant
      - chance thorn
      - chance pearl
      - chance berry
      - cannot_see: {1: "beak[2]", everyone: buried}
      - lay thorn
      - illegal: jab 1 white
      - jab 2 white
    told: {everyone: dropped 2 pearl}
    expect: visits == [1, 0]
    to_move: 2
  a thorn that misses does nothing:
    play: [chance ant, chance thorn, chance pearl, chance berry, lay thorn, jab 2 blue]
    expect: count(courting) == players
    not_told: {1: shown}
  a dewdrop shows one bird a trinket, to take or leave:
    players: 3
    play:
      - chance ant
      - chance dewdrop
      - chance pearl
      - chance berry
      - chance thorn
      - lay dewdrop
      - peek 2
      - told: {1: shown 2 pearl}
        not_told: {3: shown}
        legal: decline
      - trade
    expect: held(1) == pearl and held(2) == thorn
  an ant bites a bird whose thorn misses:
    play:
      [chance berry, chance ant, chance thorn, chance pearl, lay ant, chance pebble, lay thorn, jab 1 red]
    expect: visits == [1, 0]
  an ant does not stop a thorn that hits:
    play:
      [chance berry, chance ant, chance thorn, chance pearl, lay ant, chance pebble, lay thorn, jab 1 white]
    expect: visits == [0, 1]
  a berry lifts a pebble over the bottle cap:
    play:
      - chance ant
      - chance berry
      - chance bottle_cap
      - chance pebble
      - given: move [thorn, thorn, thorn, thorn, dewdrop] from forest to bower[2]
      - lay berry
    expect: visits == [1, 0]
  birds who tie are both visited, and can share the win:
    play:
      - chance ant
      - chance berry
      - chance pearl
      - chance pebble
      - given: |
          move [thorn, thorn, thorn, thorn, dewdrop] from forest to bower[2]
          visits = 2
      - lay berry
    winners: [1, 2]
  a pebble puts the better trinket out if the two add up to 10:
    play: [chance ant, chance pebble, chance bottle_cap, chance ant, lay pebble, weigh 2]
    expect: visits == [1, 0]
  a pebble can put out the bird who laid it:
    play: [chance ant, chance pebble, chance berry, chance pearl, lay pebble, weigh 2]
    expect: visits == [0, 1]
  two trinkets that add up to 9 are only seen:
    players: 3
    play: [chance ant, chance pebble, chance feather, chance berry, chance ant, lay pebble, weigh 2]
    expect: count(courting) == players
    told: {1: shown 2 feather, 2: shown 1 ant}
    not_told: {3: shown}
  a feather passes the trinkets on, past a bird that is out:
    players: 4
    play:
      - chance ant
      - chance thorn
      - chance berry
      - chance feather
      - chance pearl
      - chance dewdrop
      - lay thorn
      - jab 2 red
      - chance pebble
      - lay feather
    expect: held(1) == pearl and held(3) == dewdrop and held(4) == pebble
  a bottle cap digs up the buried trinket:
    play:
      - chance pearl
      - chance bottle_cap
      - chance berry
      - chance thorn
      - lay bottle_cap
      - told: {1: unearthed pearl}
        not_told: {2: unearthed}
      - dig
    expect: held(1) == pearl and buried == [thorn]
  a pearl gives the other trinket away:
    play: [chance ant, chance pearl, chance berry, chance thorn, lay pearl]
    told: {everyone: shown 1 thorn}
