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
  goal: rows if player == 1 else 1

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
      if to.row == goal or next(player) not in board:
        win player

flow: |
  turns:
    ask player to move
