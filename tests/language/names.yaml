format: 1
name: Keywords are contextual, and authors' names come first
players: 1
components:
  Way: [north, up]
state:
  move: 0..9
  turns: 0..9
  to: 0..9
  count: 0..9
  take: list of 3 1..9
  chance: Way
define:
  line(x): x + 1
actions:
  draw:
    choose: {from: 2..2}
    do: |
      move = from
      turns += 1
      to = line(move)
      add to to take
      count = count(take)
flow: |
  turns until turns == 1:
    ask player to draw
measures:
  all_are_plain_names: move == 2 and to == 3 and take == [3] and count == 1 and chance == north
