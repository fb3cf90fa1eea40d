format: 1
name: Loops, turns and steps
players: 3
state:
  order: list of 9 Player
  queue: {type: list of 9 1..9, start: [1, 2]}
  total: 0..99
  rounds: 0..9
  stopped: 0..9
  flags: {type: bool per 1..3, start: [true, false, false]}
define:
  mine: player.number
steps:
  bump(numbers, by): |
    add by to numbers
  early: |
    repeat:
      stopped += 1
      if stopped == 2:
        stop
flow: |
  turns from 2 until count(order) == 6:
    add player to order
    if count(order) == 2:
      again
    elif count(order) == 4:
      give turn to previous(player)
  for n in queue:
    bump(queue, n + 2)
  for i in 1..2 if flags[i]:
    flags[i + 1] = true
  let sum = 0
  while true:
    sum += 7
    if sum > 20: break
  total = sum
  repeat rounds + 3:
    rounds += 1
  repeat until rounds >= 0:
    rounds = 9
  early()
measures:
  a_loop_can_name_the_player: sum(mine for player in Player) == 6
  turn_order: order == [2, 3, 3, 1, 3, 1]
  loops_keep_their_collection: queue == [1, 2, 3, 4] and flags == [true, true, false]
  break_leaves: total == 21
  repeat_counts_once: rounds == 3
  stop_leaves_the_step: stopped == 2
  steps_are_counted: times(bump) == 2
