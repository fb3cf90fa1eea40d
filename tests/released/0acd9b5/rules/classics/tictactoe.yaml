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

scenarios:
  three in a row wins:
    play: [mark a1, mark b1, mark b2, mark c1, mark c3]
    winners: [1]
  a square is marked only once:
    play: [mark b2]
    illegal: mark b2
    to_move: 2
  a full board without a row is a draw:
    play: [mark b2, mark a1, mark a2, mark c2, mark b1, mark b3, mark c1, mark a3, mark c3]
    winners: []
