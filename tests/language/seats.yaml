format: 1
name: Who `player` is, and numbers that name seats
players: 3
state:
  order: list of Player
  chosen: list of Player
  bids: 0..999 per Player
  could: bool
  bonus: 0..1 per Player
define:
  me: player
  between(who): bids[next(who)] - bids[previous(who)]
steps:
  round(player): |
    turns from player until count(order) == 3:
      add player to order
actions:
  bid:
    choose: {n: 200 * player.number..200 * player.number}
    do: bids[player] = n
flow: |
  round(2)
  turns until not empty(chosen):
    let player = last(order[i] for i in 1..count(order) - 1)
    add me to chosen
    if true:
      let player = Player(1)
      player = next(player)
      add me to chosen
  could = can(1, bid)
  ask 2..players at once to bid
  if players > 3:
    bonus[4] = 2
  elif players == 4 and bonus[4] == 0:
    bonus = [1, 1, 1, 1]
  else:
    bonus[4 if players == 4 else 3] = 1
measures:
  turns_outrank_an_argument: "[2, 3, 1] == order"
  definitions_follow_a_let: chosen == [3, 2]
  can_leaves_other_seats_their_moves: could and bids == [0, 400, 600]
  a_number_is_passed_for_a_seat: between(1) == -200 and between(3) == -400
  other_player_counts_are_let_pass: bonus == [0, 0, 1]
bots:
  spender:
    default: true
    prefers: {bid: 10 // (n - 200)}
