# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Connect Four
about: Take turns to drop a disc into a column. Four in a row wins, across, up or diagonally.
players: 2

parameters:
  columns: {type: 1..256, default: 7}
  rows: {type: 1..256, default: 6}

components:
  Cell: {grid: [columns, rows]}

state:
  board: optional Player per Cell

actions:
  drop:
    text: "{player} drops a disc into column {column}."
    choose: {column: 1..columns}
    require:
      room: {rule: "board[Cell(column, rows)] == none", because: That column is full.}
    do: |
      let cell = first(c for c in Cell if c.column == column and board[c] == none)
      board[cell] = player
      if line(board, cell) >= 4:
        win player

flow: |
  turns until none not in board:
    ask player to drop
  draw

scenarios:
  discs fall to the lowest free place:
    play: [drop 4, drop 4]
    expect: board[d1] == 1 and board[d2] == 2
  a full column takes no more:
    play: [drop 1, drop 1, drop 1, drop 1, drop 1, drop 1]
    illegal: drop 1
  four in a column wins:
    play: [drop 1, drop 2, drop 1, drop 2, drop 1, drop 2, drop 1]
    winners: [1]
  four on a diagonal wins:
    play: [drop 1, drop 2, drop 2, drop 3, drop 3, drop 4, drop 3, drop 4, drop 4, drop 7, drop 4]
    winners: [1]
  a full board is a draw:
    set: {columns: 2, rows: 1}
    play: [drop 1, drop 2]
    winners: []

table:
  show:
    board: {ground: holes}
