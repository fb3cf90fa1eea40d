# The third step takes `total` out of its range.
format: 1
name: Overflow
players: 1
state: {total: 0..2}
actions:
  step: total += 1
flow: |
  repeat:
    ask 1 to step
