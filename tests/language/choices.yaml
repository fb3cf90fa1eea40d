format: 1
name: Dependent arguments, fallbacks and nested asks
players: 2
state:
  low: 0..9
  high: 0..9
  open: bool
  could: bool
  answered: optional Player
actions:
  pick:
    choose:
      a: 1..3
      b: n for n in [4, 2, 3] if n > a
    require:
      opened: open
      odd_sum: (a + b) % 2 == 1
    do: |
      low = a
      high = b
      ask next(player) to answer
  unlock: open = true
  answer: answered = player
flow: |
  could = can(1, pick)
  ask 1 to pick otherwise unlock
  ask 1 to pick otherwise unlock
measures:
  fallback_only_when_needed: times(unlock) == 1 and times(pick) == 1 and not could and can(2, pick)
  arguments_obey: low < high and (low + high) % 2 == 1
  player_is_the_chooser: answered == 2
