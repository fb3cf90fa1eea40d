# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Pig
about: >
  Roll as often as you dare, adding up the dots, and stop to bank them. A one loses what is at stake,
  and ends your turn. The first to bank the target wins.
players: 2..6

parameters:
  target: {type: 1..1000, default: 100}

state:
  banked: 0..target + 5 per Player
  at_stake: 0..target + 5

actions:
  roll:
    text: "{player} rolls."
    require:
      short:
        rule: banked[player] + at_stake < target
        because: A player who has reached the target must stop.
    do: |
      let die = chance 1..6
      tell rolled(die)
      if die == 1:
        at_stake = 0
      else:
        at_stake += die
        again
  stop:
    text: "{player} stops."
    do: |
      banked[player] += at_stake
      at_stake = 0
      if banked[player] >= target:
        win player

flow: |
  turns:
    ask player to roll or stop

events:
  rolled:
    with: {die: 1..6}
    text: The die shows {die}.

bots:
  steady:
    about: Rolls until a set amount is at stake.
    parameters:
      holds_at: {type: 1..1000, default: 20}
    prefers:
      roll: 1 if at_stake < holds_at else -1

scenarios:
  stopping banks the dots:
    play: [roll, chance 4, roll, chance 6, stop]
    expect: banked[1] == 10 and at_stake == 0
    to_move: 2
  a one loses what is at stake:
    play: [roll, chance 5, roll, chance 1]
    expect: banked[1] == 0 and at_stake == 0
    to_move: 2
  a player who has reached the target must stop, and wins:
    given: banked = [98, 0]
    play: [roll, chance 2, illegal: roll, stop]
    winners: [1]

table:
  show:
    rolled: {piece: die, click: roll}
