format: 1
name: A race goes on until its test holds
players: 3
state:
  taps: 0..9 per Player
actions:
  tap:
    require: {not_two: player != 2}
    do: taps[player] += 1
flow: |
  race [1, 2] to tap until sum(taps) == 3
  race 3 to tap or wait until taps[3] == 2
result: {score: "taps[player]", best: lowest}
measures:
  a_seat_with_no_move_passes: taps == [3, 0, 2]
