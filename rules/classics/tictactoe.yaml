# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Tic-tac-toe
players: 2
components:
  Cell: {grid: [3, 3]}
state:
  board: optional Player per Cell
actions:
  mark:
    choose: {cell: Cell}
    require: {free: "board[cell] == none"}
    do: |
      board[cell] = player
      if line(board, cell) >= 3:
        win player
flow: |
  turns until none not in board:
    ask player to mark
  draw
