# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Breakthrough
about: >
  Move a piece one square forwards, straight or diagonally, and take only diagonally. Reach the far
  row to win, or take every piece.
players: 2

parameters:
  columns: {type: 2..256, default: 8}
  rows: {type: 4..256, default: 8}

components:
  Cell: {grid: [columns, rows]}

state:
  board: optional Player per Cell

define:
  home_rows: 2 if rows >= 6 else 1
  forward: d for d in Direction if d.up == (1 if player == 1 else -1)
  goal: {about: The row at the far side of the board., value: rows if player == 1 else 1}

setup: |
  for c in Cell if c.row <= home_rows:
    board[c] = 1
  for c in Cell if c.row > rows - home_rows:
    board[c] = 2

actions:
  move:
    text: "{player} moves from {from} to {to}."
    choose:
      from: c for c in Cell if board[c] == player
      to: neighbours(from, forward)
    require:
      not_own:
        rule: board[to] != player
        because: You cannot take your own piece.
      takes_diagonally:
        rule: board[to] == none or to.column != from.column
        because: A piece takes only diagonally.
    do: |
      board[from] = none
      board[to] = player
      if to.row == goal:
        win player
      if next(player) not in board:
        win player

flow: |
  turns:
    ask player to move

scenarios:
  a piece goes one square forwards:
    legal: [move b2 a3, move b2 b3, move b2 c3]
    illegal: [move b2 b4, move b1 b2, move b7 b6]
  a piece takes only diagonally:
    given: |
      board[d3] = 2
    legal: move c2 d3
    illegal: move d2 d3
  reaching the far row wins:
    given: |
      board[g7] = 1
    play: [move g7 h8]
    winners: [1]
  taking the last piece wins:
    given: |
      clear board
      board[d4] = 1
      board[e5] = 2
    play: [move d4 e5]
    winners: [1]
