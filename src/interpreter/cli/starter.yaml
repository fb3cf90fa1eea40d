# A small game to make your own. Change a line, and then:
#   rulesrun check FILE    finds mistakes
#   rulesrun test FILE     runs the scenarios below, then random games
#   rulesrun FILE          plays it
# All after a `#` is a comment. Indentation matters: use spaces.
format: 1
name: NAME
about: Take stones from a heap, or gamble for more. When the heap is gone, the most stones win.
players: 2..4

# Numbers to try out, as in `--set stones=30`.
parameters:
  stones: {type: 1..99, default: 20}

# The things in the box.
components:
  Side: [heads, tails]

# All that changes during a game. `0..stones` is a whole number in that range.
state:
  heap: {type: 0..stones, start: stones}
  owned: 0..stones per Player

# What a player can do: what they choose, what must be true, and what then happens.
actions:
  grab:
    text: "{player} grabs {number}."
    choose:
      number: 1..2
    require:
      enough:
        rule: number <= heap
        because: The heap has too few stones.
    do: collect(player, number)
  gamble:
    text: "{player} tosses the coin."
    do: |
      let side = chance Side
      tell tossed(side)
      if side == heads:
        collect(player, min(4, heap))

# Statements that are needed in several places.
steps:
  collect(who, amount): |
    heap -= amount
    owned[who] += amount

# What the players are told.
events:
  tossed:
    with: {side: Side}
    text: It comes up {side}.

# The course of the game, from top to bottom.
flow: |
  turns until heap == 0:
    ask player to grab or gamble

# The highest score wins.
result: owned[player]

# What must always be true. `rulesrun test` watches over it.
invariants:
  no_stone_is_lost: heap + sum(owned) == stones

# Examples of play, with what must come of them.
scenarios:
  heads is worth four stones:
    play: [gamble, chance heads]
    expect: owned[1] == 4
    to_move: 2
  the last stone ends the game:
    given: |
      heap = 1
      owned = [7, 12]
    play:
      - illegal: grab 2
      - grab 1
    winners: [2]
