format: 1
name: Each draw is made once, and may be of optional numbers
players: 2
state:
  queue: {type: list of 3 Player, start: [1, 2, 1]}
  hands: pile of 0..1 per Player
  numbers: {type: list of 2 1..3, start: [1, 3]}
  marks: {type: optional 1..3 per Player, start: [none, 2]}
  picked: optional 1..3
  missed: {type: optional 1..3, start: 1}
  wiped: {type: optional 1..3, start: 1}
  any_marks: optional 4..5 per Player
  total: 0..9
steps:
  put(value): wiped = value
flow: |
  if empty(hands[take queue]):
    picked = chance (m for m in marks if m != none)
  missed = chance (m for m in marks if m != 2)
  for n in 1..(take numbers) if n != 2:
    total += n
  arrange any_marks
  put(none)
measures:
  taken_once: queue == [1, 2] and numbers == [1] and total == 4
  optional_numbers: picked == 2 and missed == none and wiped == none
  arranged: all(m in [none, 4, 5] for m in any_marks)
