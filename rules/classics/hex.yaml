# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Hex
about: >
  Place stones to join your two sides of the board: the first player joins bottom and top, the
  second left and right. Instead of replying to the first stone, the second player may take it over.
players: 2

parameters:
  size: {type: 2..26, default: 11}
  swap_rule: {type: bool, default: true, about: Whether the first stone may be taken over.}

components:
  Cell: {hex: [size, size]}

state:
  board: optional Player per Cell

define:
  stones: c for c in Cell if board[c] != none
  progress(cell): cell.row if player == 1 else cell.column
  touches(side, cell): any(progress(c) == side for c in connected(board, cell))
  joins_both_sides(cell):
    about: The stone is part of a chain from one of its player's sides to the other.
    value: touches(1, cell) and touches(size, cell)

actions:
  place:
    text: "{player} places a stone on {cell}."
    choose: {cell: Cell}
    require:
      free: {rule: "board[cell] == none", because: A stone already lies there.}
    do: |
      board[cell] = player
      if joins_both_sides(cell):
        win player
  swap:
    about: The stone changes colour and is mirrored, so that it does the same for its new owner.
    text: "{player} takes over the first stone."
    require:
      first_reply:
        rule: swap_rule and player == 2 and count(stones) == 1
        because: Only the very first stone can be taken over, and only under the swap rule.
    do: |
      let stone = first(stones)
      clear board[stone]
      board[Cell(stone.row, stone.column)] = player

flow: |
  turns:
    ask player to place or swap

scenarios:
  the first player joins bottom and top:
    set: {size: 3}
    play: [place c1, place b1, place b2, place a1, place a3]
    winners: [1]
  the second player joins left and right:
    set: {size: 3}
    play: [place c1, place a2, place b1, place b2, place a3, place c2]
    winners: [2]
  hexes that do not touch do not join:
    set: {size: 3}
    play: [place a1, place c1, place b2, place b1, place c3]
    over: false
  the first stone may be taken over:
    play: [illegal: swap, place b5, swap]
    expect: board[b5] == none and board[e2] == 2
    to_move: 1
    illegal: swap
  the swap rule can be left out:
    set: {swap_rule: false}
    play: [place f6]
    illegal: swap

table:
  show:
    board: {sides: {bottom: 1, top: 1, left: 2, right: 2}}
