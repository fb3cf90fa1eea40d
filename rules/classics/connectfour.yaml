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
