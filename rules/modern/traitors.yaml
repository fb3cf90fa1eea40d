# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: False Lights
about: >
  Each night a ship makes for your harbour, and the village posts a watch to keep the light burning.
  But some of you are wreckers, and one of them on the watch can put it out. The first side to get
  more than half of all the cargo wins.
players: 5..8

components:
  Side: [village, wreckers]
  Role:
    items: {keeper: {side: village}, lookout: {side: village}, wrecker: {side: wreckers}}
  Ship:
    about: Each has a cargo, and needs a watch of so many hands.
    items:
      skiff: {cargo: 1, hands: 2}
      trawler: {cargo: 2, hands: 2}
      ferry: {cargo: 2, hands: 3}
      collier: {cargo: 3, hands: 2}
      schooner: {cargo: 3, hands: 3}
      clipper: {cargo: 4, hands: 3}
      steamer: {cargo: 4, hands: 3}
  Light: [burning, dark]
  Vote: [aye, nay]

state:
  role:
    about: You know your own role, and the wreckers know each other.
    type: optional Role per Player
    seen_by: entry == viewer or role[entry] == wrecker and role[viewer] == wrecker
  at_sea: {type: pile of Ship, start: Ship}
  ship: {type: optional Ship, about: The ship that comes in tonight.}
  cargo: {type: 0..19 per Side, about: "What the village has landed, and the wreckers have looted."}
  warden: {type: Player, about: Who names the next watch.}
  watch: {type: pile of Player, about: Who keeps the light tonight.}
  jailed: {type: optional Player, about: "Neither votes nor keeps watch, until the next inquest."}
  light: Light
  ayes: {type: 0..players, internal: true}
  accusers: {type: 0..players per Player, internal: true}
  doused: {type: bool per Player, seen_by: nobody}
  followed: {type: optional Player, seen_by: nobody, about: Whom the lookout follows tonight.}

define:
  wreckers_dealt: 2 if players < 8 else 3
  hands: {value: ship.hands + (1 if players == 7 else 0), about: Seven players need a hand more.}
  free: p for p in Player if p != jailed
  on_watch: player in watch
  enough(side):
    about: That side has more than half of all the cargo.
    value: 2 * cargo[side] > sum(s.cargo for s in Ship)

setup: |
  let roles: pile of players Role = {lookout: 1, wrecker: wreckers_dealt}
  repeat until count(roles) == players: add keeper to roles
  for p in Player:
    role[p] = take roles
  warden = chance Player

actions:
  post:
    text: "{player} names a watch: {party}."
    choose: {party: "subsets(free, hands)"}
    do: watch = party
  vote:
    text: "{player} votes {vote}."
    choose: {vote: Vote}
    do: ayes += 1 if vote == aye else 0
  tend:
    text: "{player} tends the light."
    seen_by: owner
    require: {posted: {rule: on_watch, because: You are not on the watch.}}
  douse:
    text: "{player} puts the light out."
    seen_by: owner
    require:
      posted: {rule: on_watch, because: You are not on the watch.}
      wrecker: {rule: "role[player] == wrecker", because: Only a wrecker would do that.}
    do: doused[player] = true
  follow:
    text: "{player} follows {suspect} through the dark."
    seen_by: owner
    choose: {suspect: watch}
    require:
      lookout: {rule: "role[player] == lookout", because: Only the lookout can follow someone.}
      at_large: {rule: player in free and not on_watch, because: You cannot leave your place.}
    do: followed = suspect
  sleep: {text: "{player} sleeps.", seen_by: owner}
  accuse:
    text: "{player} accuses {suspect}."
    choose: {suspect: watch}
    do: accusers[suspect] += 1

steps:
  council:
    about: A watch needs more than half of the votes. If two in a row fail, it is drawn by lot.
    do: |
      repeat 2:
        ask warden to post
        warden = next(warden)
        ayes = 0
        ask free at once to vote
        if 2 * ayes > count(free):
          stop
        tell voted_down
        clear watch
      let lots: pile of Player = free
      deal hands from lots to watch
      tell drawn_by_lot
  night:
    about: Everyone acts at once and in secret, so that nobody learns who had a choice.
    do: |
      clear doused, followed
      ask everyone at once to tend or douse or follow otherwise sleep
      if followed != none:
        tell seen(followed, doused[followed]) to (p for p in Player if role[p] == lookout)
      light = dark if any(doused) else burning
      if light == burning:
        cargo[village] += ship.cargo
        tell landed(ship)
      else:
        cargo[wreckers] += ship.cargo
        tell wrecked(ship)
  inquest:
    about: The jail is opened, and the most accused of the watch goes in. A tie jails nobody.
    do: |
      clear jailed, accusers
      ask everyone at once to accuse
      if copies(max(accusers), accusers) == 1:
        jailed = best(p for p in Player by accusers[p])
        tell locked_up(jailed)

flow: |
  repeat:
    ship = take at_sea
    tell sighted(ship, ship.cargo, hands)
    council()
    night()
    for side in Side if enough(side):
      for p in Player if role[p] == wrecker:
        tell unmasked(p)
      win p for p in Player if role[p].side == side
    if light == dark:
      inquest()
    clear watch, light

result:
  team: role[player].side

events:
  sighted:
    with: {ship: Ship, cargo: 1..4, hands: 2..4}
    text: The {ship} is sighted, with a cargo of {cargo}. It needs a watch of {hands}.
  voted_down: The watch is voted down.
  drawn_by_lot: The watch is drawn by lot.
  seen:
    with: {suspect: Player, guilty: bool}
    text: "You see {suspect} {guilty, select, true {put the light out} other {tend the light}}."
  wrecked: {with: {ship: Ship}, text: "The light goes out, and the {ship} runs on the rocks."}
  landed: {with: {ship: Ship}, text: "The light burns all night, and the {ship} comes safely in."}
  locked_up: {with: {suspect: Player}, text: "{suspect} is locked up."}
  unmasked: {with: {player: Player}, text: "{player} was a wrecker."}

measures:
  village_wins: enough(village)
  nights: times(night)
  watches_by_lot: times(drawn_by_lot)

bots:
  wary:
    about: Distrusts the watch of a wreck. As a wrecker, wants one of its own on the watch.
    default: true
    memory:
      doubt: -99..99 per Player
    notices:
      wrecked: |
        for p in watch if p != player:
          doubt[p] += 6 // count(q for q in watch if q != player)
      landed: |
        for p in watch if p != player:
          doubt[p] -= 3
      seen: doubt[suspect] += 20 if guilty else -3
    prefers:
      post: (9 if player in party else 0) - sum(doubt[p] for p in party)
      vote: >
        1 if (vote == aye) == (
          any(role[p] == wrecker for p in watch) if role[player] == wrecker
          else all(doubt[p] <= max(0, sorted(doubt)[players - wreckers_dealt]) for p in watch)
        ) else 0
      douse: 1 if ship.cargo > 1 else -1
      follow: -abs(doubt[suspect])
      accuse: -99 if suspect == player or role[suspect] == wrecker else doubt[suspect]

scenarios:
  the wreckers know each other, and the others only themselves:
    given: &dealt |
      role = [keeper, wrecker, lookout, keeper, wrecker]
      warden = 1
    sees: {2: "role[5]", 3: "role[3]"}
    cannot_see: {1: "role[2]", 3: "role[5]", 2: "role[3]"}
  eight players have three wreckers and one lookout:
    players: 8
    given:
    expect:
      - copies(wrecker, role) == 3
      - copies(lookout, role) == 1
  three votes of five post a watch, and a quiet night lands the cargo:
    given: *dealt
    play: [chance collier, illegal: post 1+2+3, post 1+2,
           vote aye, vote nay, vote aye, vote nay, vote aye,
           illegal: [douse, sleep], tend, tend, follow 1, sleep, sleep]
    expect: cargo == [3, 0]
  after two failed votes the watch is drawn by lot:
    given: *dealt
    play: [chance skiff, post 1+2, vote aye, vote aye, vote nay, vote nay, vote nay,
           to_move: 2, post 2+5, vote nay, vote aye, vote nay, vote nay, vote aye,
           chance 3, chance 4]
    expect: watch == [3, 4]
  only the lookout learns who put the light out:
    given: *dealt
    play: [chance trawler, post 1+2, vote aye, vote aye, vote aye, vote aye, vote aye,
           tend, douse, follow 2, sleep, sleep]
    expect: cargo == [0, 2]
    told: {3: seen 2 true, everyone: wrecked trawler}
    not_told: {1: [seen, douse, follow, sleep], 5: [seen, douse, follow, tend]}
  the most accused is jailed, and cannot keep watch:
    given: *dealt
    play: [chance trawler, post 1+2, vote aye, vote aye, vote aye, vote aye, vote aye,
           tend, douse, follow 1, sleep, sleep,
           illegal: accuse 3, accuse 2, accuse 1, accuse 2, accuse 2, accuse 1, chance skiff]
    expect: jailed == 2
    legal: post 1+5
    illegal: post 1+2
  ten of the nineteen loads win for the whole side:
    given: *dealt
    play: [given: "cargo = [9, 9]", chance skiff, post 1+2,
           vote aye, vote aye, vote aye, vote aye, vote aye, tend, douse, follow 1, sleep, sleep]
    winners: [2, 5]

table:
  colour: midnightblue
  show:
    ship: {piece: card}
    cargo: {piece: counters}
    watch: {as: hand}
    at_sea: {piece: card}
    role: {piece: tile}
  looks:
    burning: {glyph: 💡, colour: gold}
    dark: {glyph: 🌑, colour: gray}
    cargo: {glyph: 📦}
    keeper: {glyph: 🏮, colour: lightyellow}
    lookout: {glyph: 🔭, colour: lightblue}
    wrecker: {glyph: ☠, colour: lightcoral}
