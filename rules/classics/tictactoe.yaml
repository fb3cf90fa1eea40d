# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Tic-tac-toe
about: Take turns to mark a square. Three in a row wins.
players: 2

components:
  Cell: {grid: [3, 3]}

state:
  board: optional Player per Cell

actions:
  mark:
    text: "{player} marks {cell}."
    choose: {cell: Cell}
    require:
      free: {rule: "board[cell] == none", because: That square is taken.}
    do: |
      board[cell] = player
      if line(board, cell) >= 3:
        win player

flow: |
  turns until none not in board:
    ask player to mark
  draw
