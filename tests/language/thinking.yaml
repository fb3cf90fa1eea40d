format: 1
name: A bot's own definitions
players: 2
state:
  picks: list of 6 1..9
define:
  worth(n): 9 - n
  cheapness(n): worth(n)
actions:
  pick:
    choose: {n: 1..9}
    do: add n to picks
flow: |
  repeat 3:
    for player in Player:
      ask player to pick
bots:
  climber:
    default: true
    parameters:
      stride: {type: 1..3, default: 2}
    memory: {last: 0..9}
    define:
      worth(n): -abs(n - aim) * 10 + cheapness(n)
      aim:
        do: |
          if last + stride > 9:
            return 1
          return last + stride
      strides: stride * k for k in 1..2
    notices: {pick: last = n}
    prefers: {pick: worth(n) + sum(strides)}
measures:
  it_climbs_and_starts_again: picks == [2, 4, 6, 8, 1, 3]
