# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Othello
about: >
  Place a disc so that it shuts in a straight run of the opponent's, which turn to your colour. Pass
  only if you must. When neither can place, the most discs win.
players: 2

components:
  Cell: {grid: [8, 8]}

state:
  board: optional Player per Cell

define:
  opponent: next(player)
  discs(p): copies(p, board)
  run(cell, d): c for c in ray(cell, d) while board[c] == opponent
  flanks(cell, d): >
    not empty(run(cell, d))
    and first(board[c] for c in ray(cell, d) if board[c] != opponent) == player

setup: |
  for c in [d5, e4]:
    board[c] = 1
  for c in [d4, e5]:
    board[c] = 2

actions:
  place:
    text: "{player} places a disc on {cell}."
    choose: {cell: Cell}
    require:
      free:
        rule: board[cell] == none
        because: A disc already lies there.
      outflanks:
        rule: any(flanks(cell, d) for d in Direction)
        because: A disc must shut in a row of the opponent's.
    do: |
      board[cell] = player
      for d in Direction if flanks(cell, d):
        for c in run(cell, d):
          board[c] = player
  pass:
    text: "{player} cannot place a disc, and passes."

flow: |
  turns until not can(player, place) and not can(opponent, place):
    ask player to place otherwise pass
  if discs(1) == discs(2):
    draw

result: discs(player)

scenarios:
  a disc must outflank:
    legal: [place d3, place c4, place f5, place e6]
    illegal: [place c3, place d4, pass]
  outflanked discs turn over:
    play: [place d3]
    expect: board[d4] == 1 and discs(1) == 4 and discs(2) == 1
  a player who cannot place must pass:
    given: |
      clear board
      board[a1] = 2
      board[b1] = 1
    play: [pass, place c1]
    winners: [2]
    scores: [0, 3]
  equal counts are a draw:
    given: |
      clear board
      board[a1] = 1
      board[h8] = 2
    winners: []

table:
  show:
    board: {ground: plain}
