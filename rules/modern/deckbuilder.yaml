# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Big Top
about: >
  Build a circus troupe over twelve evenings. Each evening, put on two acts from your hand for their
  applause and their effects. The cards that you keep back sell tickets, and the coins hire new acts
  from the market. The most applause wins.
players: 2..4

parameters:
  evenings: {type: 1..20, default: 12, about: How many turns each player has.}

components:
  Kind: [crew, acrobat, clown, magic, guard]
  Card:
    about: >
      A card wins its applause and has its effect if it is put on, and earns its coins if it is kept
      back. The market has so many copies of it.
    sheet: deckbuilder.csv
    texts: [text]
    steps: [effect, prank]
    defaults: {applause: 0}

state:
  evening: 0..evenings
  stock:
    about: The acts that have yet to come to market.
    type: pile of Card
    start: card for card in Card for copy in 1..card.copies
    seen_by: nobody
  market: {type: list of 6 Card, about: The acts for hire. The first has waited longest.}
  ring: {type: list of 99 Card, about: The acts that have been put on in this turn.}
  acts_left: {type: 0..99, about: How many more acts may be put on in this turn.}
  deck: {type: pile of 200 Card per Player, start: {usher: 6, busker: 4}, seen_by: nobody}
  hand: {type: pile of 200 Card per Player, seen_by: owner}
  wagon: {type: pile of 200 Card per Player, about: A player's face-up discards.}
  coins: {type: 0..999 per Player, about: Coins that are not spent are kept.}
  applause: 0..999 per Player

define:
  rivals: next(player, n) for n in 1..players - 1
  troupe(seat):
    about: All the cards that a player owns, as counted in their own turn or at the end.
    value: deck[seat] + hand[seat] + wagon[seat] + ring

setup:
  about: The first player has the pick of the market, so all the others start with a coin.
  do: |
    deal 6 from stock to market
    for player in Player:
      draw(5)
      coins[player] = 0 if player.number == 1 else 1

flow: |
  repeat evenings:
    evening += 1
    for player in Player:
      acts_left = 2
      player may perform while acts_left > 0
      sell_tickets()
      player may hire or advertise repeatedly
      pack_up()

result:
  score: applause[player]
  ties: coins[player]

steps:
  draw(number):
    about: When your deck runs out, shuffle your wagon to make a new one.
    do: |
      repeat number:
        if empty(deck[player]):
          move wagon[player] to deck[player]
        deal up to 1 from deck[player] to hand[player]
  show(card):
    about: An act wins its applause, and then does what it says. Two encores and an act are 3 deep.
    depth: 3
    do: |
      cheer(card.applause)
      card.effect()
  cheer(amount): |
    if amount > 0:
      applause[player] += amount
      tell cheered(player, amount)
  play_prank(card):
    about: Each rival in turn suffers the prank, unless they show a guard.
    do: |
      for player in rivals:
        player may fend_off else:
          card.prank()
  sell_tickets:
    about: The cards left in your hand earn their coins, and go to your wagon.
    do: |
      let takings = sum(card.coins for card in hand[player])
      move hand[player] to wagon[player]
      coins[player] += takings
      tell sold(player, takings)
  recruit(card):
    about: A new act goes to your wagon, and another comes to market.
    do: |
      move card from market to wagon[player]
      deal up to 1 from stock to market
  pack_up:
    about: Clear the ring and draw five cards. The act that has waited longest leaves the market.
    do: |
      move ring to wagon[player]
      draw(5)
      if not empty(market):
        move market[1] from market to stock
        deal 1 from stock to market

actions:
  perform:
    text: "{player} puts on the {card}. {card.text}"
    choose: {card: "hand[player]"}
    do: |
      acts_left -= 1
      move card from hand[player] to ring
      show(card)
  hire:
    text: "{player} hires the {card}."
    choose: {card: market}
    require:
      affordable: {rule: "card.cost <= coins[player]", because: You do not have enough coins.}
    do: |
      coins[player] -= card.cost
      recruit(card)
  advertise:
    text: "{player} pays 4 coins for a poster."
    require:
      poster_price: {rule: "coins[player] >= 4", because: A poster costs 4 coins.}
    do: |
      coins[player] -= 4
      cheer(1)

  # The choices that cards offer.
  fend_off:
    text: "{player} shows the {card}, and is spared."
    choose: {card: "hand[player]"}
    require:
      on_guard: {rule: card.kind == guard, because: Only a guard fends off a prank.}
  repeat_act:
    text: "{player} puts on the {card} twice. {card.text}"
    choose: {card: "hand[player]"}
    do: |
      move card from hand[player] to ring
      repeat 2: show(card)
  dismiss(most):
    text: "{player} dismisses {cards}."
    choose: {cards: "subsets(hand[player], 0..most)"}
    do: remove cards from hand[player]
  sign(limit):
    text: "{player} signs the {card} for free."
    choose: {card: market}
    require:
      cheap: {rule: card.cost <= limit, because: That act costs too much.}
    do: recruit(card)
  trade_up:
    text: "{player} lets the {card} go."
    choose: {card: "hand[player]"}
    do: |
      remove card from hand[player]
      player may sign(card.cost + 4)
  discard:
    text: "{player} discards the {card}."
    choose: {card: "hand[player]"}
    do: move card from hand[player] to wagon[player]
  redraw:
    text: "{player} swaps {cards}."
    choose: {cards: "subsets(hand[player], 0..3)"}
    do: |
      move cards from hand[player] to wagon[player]
      draw(count(cards))
  fetch:
    text: "{player} takes the {card} from the wagon."
    choose: {card: "wagon[player]"}
    do: move card from wagon[player] to hand[player]
  light:
    text: "{player} spends {amount} on rockets."
    choose: {amount: "1..min(5, coins[player])"}
    do: |
      coins[player] -= amount
      cheer(amount)

events:
  cheered: {with: {seat: Player, amount: 0..99}, text: "{seat} wins {amount} applause."}
  sold:
    with: {seat: Player, amount: 0..999}
    text: "{seat} sells tickets for {amount, plural, one {# coin} other {# coins}}."

measures:
  first_seat_wins_with:
    about: How often seat 1 wins, among the games in which it ends up owning that card.
    value: Player.first in winners for card in Card if card in troupe(Player.first)

bots:
  showman:
    about: Sells tickets early and plays for applause late, hires the dearest act, and sheds cheap ones.
    default: true
    prefers:
      perform: >
        (card.applause + (0 if card.coins > 1 else card.cost)) * (evening + 6)
        - card.coins * (evenings + 1 - evening)
      repeat_act: card.applause + card.cost - card.coins
      hire: card.cost if evening < evenings - 1 else -1
      advertise: 1 if evening == evenings else -1
      sign or fetch: card.cost
      trade_up: 3 - card.cost
      dismiss: sum(1 if card.cost + card.applause == 0 else -9 for card in cards)
      discard: -card.cost - card.coins
      redraw: sum(1 - card.cost for card in cards)
      light: amount if evening > evenings - 4 else -1
      fend_off: 1

table:
  colour: darkred
  show:
    market: {piece: card}
    ring: {piece: card}
    stock: {piece: card}
    hand: {piece: card}
    deck: {piece: card}
    wagon: {as: pile, piece: card}
  looks:
    crew: {glyph: 🎟️, colour: wheat}
    acrobat: {glyph: 🤸, colour: lightskyblue}
    clown: {glyph: 🤡, colour: pink}
    magic: {glyph: ✨, colour: plum}
    guard: {glyph: 🛡️, colour: palegreen}

scenarios:
  a troupe starts with ten cards, and five of them in hand:
    players: 3
    given:
    expect:
      - copies(usher, troupe(2)) == 6 and copies(busker, troupe(2)) == 4 and count(hand[2]) == 5
      - count(market) == 6
    cannot_see: {2: "hand[1]", 1: "deck[1]"}
  two acts are put on, and the rest sell tickets:
    given: hand[1] = [juggler, trapeze, busker, ticket_booth, flop]
    play: [perform juggler, perform trapeze]
    illegal: perform busker
    expect: applause[1] == 4 + 6 and coins[1] == 1 + 7
  a hired act is replaced, and the one that has waited longest leaves:
    given: |
      hand[1] = [usher, patron]
      market = [mime, trapeze, juggler, barker, agent, encore]
    play:
      - decline
      - illegal: hire trapeze
      - hire juggler
      - chance tumbler
      - expect: coins[1] == 1 + 6 - 3 and juggler in wagon[1]
      - decline
      - chance
    expect: market[1] == trapeze and market[5] == tumbler and count(market) == 6
  a poster costs four coins:
    given: hand[1] = [patron, barker, busker]
    play: [decline, advertise, advertise]
    illegal: advertise
    expect: applause[1] == 2 and coins[1] == 6 + 2 + 1 - 2 * 4
  an empty deck is made anew from the wagon:
    given: |
      hand[1] = [barker]
      deck[1] = [usher]
      wagon[1] = [mime, mime, mime]
    play: [perform barker, chance]
    expect: hand[1] == [usher, mime, mime] and deck[1] == [mime] and empty(wagon[1])
  coins break a tie:
    set: {evenings: 1}
    given: |
      hand[1] = [juggler]
      hand[2] = [juggler, usher]
      clear coins
    play: [perform juggler, perform juggler, decline, chance]
    scores: [4, 4]
    winners: [2]
  a stagehand draws a card and makes room for two more acts:
    given: hand[1] = [stagehand]
    play: [perform stagehand, chance]
    expect: count(hand[1]) == 1 and acts_left == 3
  a big broom dismisses up to four cards:
    given: hand[1] = [big_broom, usher, usher, usher, flop, busker]
    play:
      - perform big_broom
      - legal: dismiss none
        illegal: dismiss usher+usher+usher+flop+busker
      - dismiss usher+usher+usher+flop
    expect: hand[1] == [busker] and empty(wagon[1])
  a talent scout signs a cheap act:
    given: |
      hand[1] = [talent_scout]
      market = [fireworks, brass_band]
    play: [perform talent_scout, illegal: sign brass_band, sign fireworks]
    expect: fireworks in wagon[1] and coins[1] == 0
  an agent trades an act for a dearer one:
    given: |
      hand[1] = [agent, watchdog, flop]
      market = [strongwoman, cannonball]
    play: [perform agent, trade_up watchdog, illegal: sign cannonball, sign strongwoman]
    expect: wagon[1] == [strongwoman] and hand[1] == [flop]
  a watchdog draws a card:
    given: hand[1] = [watchdog]
    play: [perform watchdog, chance]
    expect: count(hand[1]) == 1
  a tumbler makes room for another act:
    given: hand[1] = [tumbler, busker, busker]
    play: [perform tumbler, perform busker, perform busker]
    expect: applause[1] == 3 + 1 + 1
  a tightrope wins what the die shows:
    given: hand[1] = [tightrope]
    play: [perform tightrope, odds: {chance 6: 1/6}, chance 5]
    expect: applause[1] == 5
  a human pyramid counts the acrobats:
    given: hand[1] = [busker, human_pyramid]
    play: [perform busker, perform human_pyramid]
    expect: applause[1] == 1 + 2 + 2 * 2
  a cannonball flies only once:
    given: hand[1] = [cannonball]
    play: [perform cannonball]
    expect: applause[1] == 9 and cannonball not in troupe(1)
  a fire eater brings a flop:
    given: hand[1] = [fire_eater, usher]
    play: [perform fire_eater]
    expect: applause[1] == 5 and wagon[1] == [flop]
  a pie hits each rival who shows no guard, and all are asked alike:
    players: 3
    given: |
      hand[1] = [pie_thrower]
      hand[2] = [strongwoman, usher]
    play:
      - perform pie_thrower
      - illegal: fend_off usher
      - fend_off strongwoman
      - to_move: 3
      - decline
    expect: empty(wagon[2]) and wagon[3] == [flop] and strongwoman in hand[2]
  a pickpocket takes two coins, and costs a rival one:
    given: |
      hand[1] = [pickpocket]
      coins[2] = 3
    play: [perform pickpocket, decline]
    expect: coins == [3, 1]
  a mime leaves a rival three cards:
    given: |
      hand[1] = [mime, usher]
      hand[2] = [usher, usher, busker, flop, juggler]
    play: [perform mime, decline, discard flop, discard usher]
    expect: hand[2] == [usher, busker, juggler]
    to_move: 1
  a heckler costs a rival applause:
    given: |
      hand[1] = [heckler]
      applause[2] = 5
    play: [perform heckler, decline]
    expect: applause == [2, 3]
  a sad clown turns flops into applause:
    given: |
      hand[1] = [sad_clown, busker]
      wagon[1] = [flop, flop, usher]
    play: [perform sad_clown]
    expect: applause[1] == 3 + 2 * 2 and wagon[1] == [usher]
  an encore shows an act twice:
    given: hand[1] = [encore, tumbler, flop]
    play: [perform encore, repeat_act tumbler]
    expect: applause[1] == 1 + 2 * 3 and acts_left == 1 + 2
  an encore of an encore shows two acts twice:
    given: hand[1] = [encore, encore, juggler, cannonball, flop]
    play: [perform encore, repeat_act encore, repeat_act juggler, repeat_act cannonball]
    expect: applause[1] == 1 + 2 * 1 + 2 * 4 + 2 * 9 and ring == [encore, encore, juggler]
  a fortune teller swaps cards:
    given: |
      hand[1] = [fortune_teller, flop, flop, juggler]
      deck[1] = [mime, mime]
    play: [perform fortune_teller, redraw flop+flop, chance]
    expect: hand[1] == [juggler, mime, mime] and acts_left == 2
  a conjurer fetches a card:
    given: |
      hand[1] = [conjurer]
      wagon[1] = [trapeze, usher]
    play: [perform conjurer, fetch trapeze]
    expect: hand[1] == [trapeze] and acts_left == 2
  fireworks turn coins into applause:
    given: |
      hand[1] = [fireworks]
      coins[1] = 7
    play: [perform fireworks, illegal: light 6, light 5]
    expect: applause[1] == 3 + 5 and coins[1] == 2
  a brass band draws a card and makes room for an act:
    given: hand[1] = [brass_band]
    play: [perform brass_band, chance]
    expect: applause[1] == 3 and count(hand[1]) == 1 and acts_left == 2
  a grand parade counts different cards:
    given: |
      hand[1] = [grand_parade, usher]
      deck[1] = [usher, mime]
      wagon[1] = [flop, mime]
    play: [perform grand_parade]
    expect: applause[1] == 1 + 4 // 2
