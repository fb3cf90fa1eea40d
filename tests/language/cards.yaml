format: 1
name: Code, texts and values on cards
players: 2
components:
  Card:
    texts: [title, text]
    steps:
      effect: {depth: 3}
      react(attacker):
    defaults: {points: 0, coins: 0}
    items:
      pebble: {title: "A pebble, no more", text: "Does nothing: 0 + 0?"}
      purse: {coins: 2, points: 1, effect: "gold[player] += this.coins"}
      twin: {coins: 1, effect: purse.effect()}
      thief:
        effect: |
          for victim in Player if victim != player:
            held[victim].react(player)
          tell robbed(player)
          stop
          gold[player] = 99
      guard: {react: "gold[attacker] -= 1", points: this.coins + 3}
      echo: {effect: ask player to repeat_one}
      gamble: {effect: "luck = chance 1..3"}
      hoard: {points: "gold[player] // 2"}
state:
  gold: 0..99 per Player
  held: {type: Card per Player, start: [pebble, guard]}
  queue: {type: list of 4 Card, start: [purse, purse, echo]}
  luck: 0..3
events:
  robbed: {with: {by: Player}}
actions:
  repeat_one:
    do: |
      let card = take queue
      repeat 2: card.effect()
flow: |
  let player = Player(1)
  for card in Card:
    card.effect()
result: sum(card.points for card in Card)
measures:
  purse_twin_guard_and_four_echoes: gold == [11, 0]
  drew: luck > 0
  counted: times(purse.effect) == 6 and times(effect) == 15 and times(react) == 1
  tried: after(guard.react(Player(1)), gold[1] == 10) and after(held[2].react(Player(1)), gold[1] < 11)
  worth_more_to_the_richer: winners == [1] and guard.points == 3 and worth(Player(1)) == 1 + 3 + 5
define:
  worth(player): sum(card.points for card in Card)
