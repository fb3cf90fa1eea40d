format: 1
name: Offers, parameters and depth
players: 2
state:
  tokens: 0..99
  coins: {type: 0..9, start: 3}
  gained: list of 9 1..11
  refused: 0..9
  played: 0..99
  discs: list of 3 1..3 per 1..3
actions:
  take:
    require: {room: tokens < 99}
    do: tokens += 1
  spend: coins -= 1
  impossible:
    require: {never: tokens < 0}
  gain(limit):
    choose: {worth: limit - 1..limit}
    require: {even: worth % 2 == 0}
    do: add worth to gained
  double(left): |
    play(left - 1)
    play(left - 1)
steps:
  play(left):
    depth: 3
    do: |
      played += 1
      if left > 0:
        ask 1 to double(left)
  shift(n, from, to, spare):
    depth: 4
    do: |
      if n > 0:
        shift(n - 1, from, spare, to)
        add take discs[from] to discs[to]
        shift(n - 1, spare, to, from)
flow: |
  1 may take up to 4 times
  2 may take repeatedly else: refused += 1
  1 may spend while coins > 1 else: refused += 3
  for p in Player:
    p may impossible else:
      refused += 1
      break
  ask 1 to gain(2)
  ask 2 to gain(coins + 8)
  play(min(coins + 1, 2))
  discs[1] = [3, 2, 1]
  shift(count(discs[1]), 1, 3, 2)
measures:
  up_to_4_then_until_declined: tokens == 7
  while_it_holds: coins == 1
  else_follows_a_decline_or_a_skipped_offer: refused == 2 and times(decline) == 1
  each_use_has_its_limit: gained == [2, 8] and can(1, gain(4))
  through_an_action: played == 7 and times(double) == 3
  towers_of_hanoi: discs[3] == [3, 2, 1] and times(shift) == 15
bots:
  greedy:
    default: true
    prefers: {take: 1 if tokens < 7 else -1, spend: 1, decline: 0}
