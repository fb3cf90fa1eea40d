format: 1
name: Sealed choices are judged on the position before any takes effect
players: 3
state:
  taken: 0..9
  bid: 0..3 per Player
  order: list of Player
actions:
  grab:
    choose: {n: 1..3}
    require: {untouched: taken == 0}
    do: |
      taken += n
      bid[player] = n
      add player to order
  refuse: add player to order
flow: ask everyone at once to grab or refuse
measures:
  all_take_effect: taken == sum(bid) and times(grab) + times(refuse) == 3
  in_seat_order: order == [1, 2, 3]
