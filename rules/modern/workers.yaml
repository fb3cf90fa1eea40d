# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Bellfounders
about: >
  Send your workers out for clay, charcoal, copper and tin, and cast the bells that the town has
  ordered. The richest sites lie furthest away, and whichever crew has walked least this week is
  the first one up in the next. After five weeks, the most famous foundry wins.
players: 2..4

parameters:
  weeks: {type: 1..8, default: 5, about: How long the game lasts.}

components:
  Good: [clay, charcoal, copper, tin]
  Note: [high, middle, low]
  Bell: {sheet: workers-bells.csv, texts: [text], steps: [effect]}
  Site:
    about: Each lies some miles away, and has room for some workers in a week.
    texts: [text]
    steps: [task]
    defaults: {room: 1}
    items:
      clay_pit: {miles: 1, yield: {clay: 3}}
      wood: {miles: 2, yield: {charcoal: 3}}
      scrapyard: {miles: 1, yield: {clay: 1, copper: 1}}
      harbour: {miles: 2, yield: {copper: 1, tin: 1}}
      copper_mine: {miles: 3, yield: {copper: 2}}
      tin_stream: {miles: 3, yield: {charcoal: 1, tin: 2}}
      moor: {miles: 3, yield: {clay: 1, charcoal: 2}}
      belfry: {miles: 2, text: Ring your peal for 1 fame a note., task: ring()}
      foundry: {miles: 0, room: players, text: Cast a bell., task: ask player to cast}
      market: {miles: 0, room: 12, text: "Take a good, and swap one if you like.", task: haggle()}

state:
  week: {type: 1..weeks, start: 1}
  turn_order: {type: list of Player, about: The order in which workers are sent this week.}
  miles: {type: 0..30 per Player, about: How far each crew has walked this week.}
  workers: pile of 12 Player per Site
  on_order: {type: pile of 4 Bell, about: The bells that can be cast.}
  deck: {type: pile of Bell, start: Bell, seen_by: nobody}
  stock: {type: 0..99 per Good per Player}
  bells: pile of Bell per Player
  fame: 0..250 per Player

define:
  latecomers: {value: p for p in Player if p.number > 2, about: Those who start with 1 clay.}
  affords(bell): stock[player] >= bell.cost
  peal:
    about: The different notes among a player's bells. Ringing it earns 1 fame for each.
    value: unique(bell.note for bell in bells[player])
  lacking(bell): sum(max(bell.cost - stock[player], 0))
  prospect:
    about: For the bot. The fame of the best bell on order, less 3 for each good that it lacks.
    value: max([0] + (20 + bell.fame - 3 * lacking(bell) for bell in on_order))

setup: |
  turn_order = Player
  for p in latecomers:
    stock[p] += {clay: 1}
  deal 4 from deck to on_order

actions:
  send:
    text: "{player} sends a worker to the {site}."
    choose: {site: Site}
    require:
      room: {rule: "count(workers[site]) < site.room", because: There is no room left there this week.}
      can_cast:
        rule: site != foundry or any(affords(bell) for bell in on_order)
        because: You lack the goods for every bell on order.
    do: |
      add player to workers[site]
      miles[player] += site.miles
      collect(site)
      site.task()
  cast:
    text: "{player} casts the {bell}."
    choose: {bell: on_order}
    require:
      paid: {rule: affords(bell), because: You lack the goods for that bell.}
    do: |
      stock[player] -= bell.cost
      fame[player] += bell.fame
      move bell from on_order to bells[player]
      deal up to 1 from deck to on_order
      bell.effect()
  buy:
    text: "{player} takes 1 {good}."
    choose: {good: Good}
    do: stock[player][good] += 1
  swap:
    text: "{player} swaps 1 {given} for 1 {taken}."
    choose: {given: Good, taken: Good}
    require:
      owned: {rule: "stock[player][given] > 0", because: You have none of that.}
      different: {rule: given != taken, because: Swap it for another kind of good.}
    do: |
      stock[player][given] -= 1
      stock[player][taken] += 1

steps:
  collect(site): stock[player] += site.yield
  haggle: |
    ask player to buy
    player may swap
  ring: |
    fame[player] += count(peal)
    tell rang(player, count(peal))

flow: |
  for this_week in 1..weeks:
    week = this_week
    turn_order = sorted(p for p in turn_order by miles[p])
    clear workers, miles
    repeat 3:
      for player in turn_order:
        ask player to send

result:
  score: fame[player]
  ties: sum(stock[player])

events:
  rang:
    with: {player: Player, notes: 0..3}
    text: "{player} rings a peal for {notes} fame."

variants:
  guilds:
    about: >
      Two against two, with partners sitting opposite. They add up their fame, ring their bells
      together, and may hand each other goods at the market.
    players: 4
    add:
      define:
        partner: next(player, 2)
      components:
        Guild: [first_guild, second_guild]
      actions:
        give:
          text: "{player} hands 1 {good} to their partner."
          choose: {good: Good}
          require:
            to_hand: {rule: "stock[player][good] > 0", because: You have none of that.}
          do: |
            stock[player][good] -= 1
            stock[partner][good] += 1
    define:
      latecomers: "[Player.last]"
      peal: unique(bell.note for bell in bells[player] + bells[partner])
    steps:
      haggle: |
        ask player to buy
        player may swap or give up to 3 times
    result:
      score: fame[player] + fame[partner]
      ties: sum(stock[player]) + sum(stock[partner])
      team: first_guild if player.number % 2 == 1 else second_guild
    scenarios:
      partners hand each other goods:
        play: [send market, buy tin, give tin, illegal: give tin]
        expect: stock[1][tin] == 0 and stock[3][tin] == 1
      partners ring their bells together, and win together:
        set: {weeks: 1}
        given: |
          bells[1] = [sheep_bell]
          bells[3] = [fire_bell]
          fame = [0, 12, 12, 1]
        play: [
          send belfry, send clay_pit, send wood, send scrapyard,
          send harbour, send copper_mine, send tin_stream, send moor,
          send market, buy tin, decline, send market, buy tin, decline,
          send market, buy tin, decline, send market, buy tin, decline]
        scores: [14, 13, 14, 13]
        winners: [1, 3]

measures:
  bells_cast: times(cast)
  peals: times(ring)
  wins_with: any(bell in bells[p] for p in winners) for bell in Bell if bell not in deck + on_order

bots:
  founder:
    about: Casts whenever it can, and otherwise fetches what the best bell on order lacks.
    default: true
    prefers:
      send: >
        99 if site == foundry
        else after(collect(site), prospect) + sum(site.yield) - site.miles // 2
        + (2 if site == market else 2 * count(peal) if site == belfry else 0)
      cast: bell.fame
      buy: after(prospect)
      swap: after(prospect) - prospect - 1

scenarios:
  a site gives its goods, and is then taken:
    play: [send tin_stream]
    expect: stock[1] == [0, 1, 0, 2] and miles[1] == 3
    illegal: [send tin_stream, send foundry]
  a bell costs several goods, and has its effect:
    given: |
      on_order = [fog_bell, fire_bell]
      stock[1] = {clay: 3, charcoal: 2, copper: 1, tin: 2}
    play: [send foundry, illegal: cast fire_bell, cast fog_bell, chance dinner_gong]
    expect:
      - stock[1] == [1, 2, 1, 0] and fame[1] == 6
      - on_order == [fire_bell, dinner_gong]
  a peal counts each note once:
    given: bells[1] = [sheep_bell, shop_bell, clock_bell]
    play: [send belfry]
    expect: fame[1] == 2
  the crew that walked least is first up, and equals keep their order:
    players: 3
    play: [
      send moor, send copper_mine, send clay_pit,
      send harbour, send tin_stream, send wood,
      send market, buy tin, decline, send market, buy tin, decline, send scrapyard]
    expect: week == 2 and turn_order == [3, 1, 2]
    to_move: 3
    legal: send moor
  goods that are left over break a tie:
    set: {weeks: 1}
    play: [send moor, send wood, send copper_mine, send harbour, send tin_stream, send scrapyard]
    scores: [0, 0]
    winners: [1]

table:
  colour: "#4a3526"
  show:
    week: {}
    on_order: {piece: card}
  looks:
    clay: {glyph: 🧱, colour: peru}
    charcoal: {glyph: 🪵, colour: dimgray}
    copper: {glyph: 🟠, colour: chocolate}
    tin: {glyph: ⚪, colour: silver}
