# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Draughts
about: >
  English draughts, or checkers. Step diagonally forwards, and take by jumping, which you must do if
  you can. A man on the far row becomes a king, and may go backwards too. Who cannot move loses.
players: 2

parameters:
  quiet_moves:
    about: The game is drawn when each player has moved this often with only kings, taking nothing.
    type: 1..200
    default: 40

components:
  Cell: {grid: [8, 8]}

state:
  board: optional Player per Cell
  king: bool per Cell
  jumping: {type: optional Cell, about: The piece that is in the middle of a run of jumps.}
  quiet: {type: 0..2 * quiet_moves, about: Moves since a man moved or a piece was taken.}

define:
  opponent: next(player)
  own_pieces: c for c in Cell if board[c] == player
  forwards: 1 if player == 1 else -1
  far_row: 8 if player == 1 else 1
  ways(piece): d for d in diagonal if king[piece] or d.up == forwards
  midway(a, b): Cell((a.column + b.column) // 2, (a.row + b.row) // 2)

setup: |
  for c in Cell if (c.column + c.row) % 2 == 0:
    if c.row <= 3:
      board[c] = 1
    elif c.row >= 6:
      board[c] = 2

actions:
  move:
    text: "{player} moves from {from} to {to}."
    choose:
      from: own_pieces
      to: neighbours(from, ways(from))
    require:
      free: {rule: "board[to] == none", because: That square is taken.}
    do: |
      quiet = quiet + 1 if king[from] else 0
      carry(from, to)
      crown(to)
  jump:
    text: "{player} jumps from {from} to {to}."
    choose:
      from: own_pieces
      to: step(from, d, 2) for d in ways(from)
    require:
      same_piece:
        rule: jumping == none or from == jumping
        because: The piece that has just jumped must jump on.
      free: {rule: "board[to] == none", because: That square is taken.}
      over_opponent:
        rule: board[midway(from, to)] == opponent
        because: A jump goes over one of the opponent's pieces.
    do: |
      quiet = 0
      clear board[midway(from, to)], king[midway(from, to)]
      carry(from, to)
      jumping = to
      if can(player, jump):
        again
      else:
        clear jumping
        crown(to)

steps:
  carry(from, to): |
    board[to] = board[from]
    king[to] = king[from]
    clear board[from], king[from]
  crown(piece): |
    if piece.row == far_row and not king[piece]:
      king[piece] = true
      tell crowned(piece)

flow: |
  turns:
    if not can(player, move) and not can(player, jump):
      lose player
    if quiet == 2 * quiet_moves:
      draw
    ask player to jump otherwise move

events:
  crowned:
    with: {cell: Cell}
    text: The man on {cell} becomes a king.

invariants:
  kings_are_pieces: all(board[c] != none for c in Cell if king[c])

scenarios:
  men step diagonally forwards:
    play: [move c3 d4, move h6 g5]
    legal: [move d4 c5, move d4 e5]
    illegal: [move d4 c3, move d4 d5]
  a jump must be made:
    play: [move c3 d4, move f6 e5, illegal: move a3 b4, jump d4 f6]
    expect: board[e5] == none
    to_move: 2
  the same piece jumps on while it can:
    given: |
      clear board
      for c in [a1, g1]:
        board[c] = 1
      for c in [b2, d4, f2]:
        board[c] = 2
    play: [jump a1 c3, to_move: 1, illegal: jump g1 e3, jump c3 e5]
    to_move: 2
  being crowned ends the turn:
    given: |
      clear board
      board[b6] = 1
      board[c7] = 2
      board[e7] = 2
    play: [jump b6 d8]
    expect: king[d8]
    to_move: 2
  a king goes backwards too:
    given: |
      board[e5] = 1
      king[e5] = true
      clear board[d6], board[f6]
    legal: [move e5 d4, move e5 d6]
  a player who cannot move loses:
    given: |
      clear board
      board[a1] = 1
      board[b2] = 2
      board[c3] = 2
    winners: [2]
  a long run of king moves is a draw:
    set: {quiet_moves: 1}
    given: |
      king[c3] = true
      king[h6] = true
    play: [move c3 b4, move h6 g5]
    winners: []

table:
  show:
    jumping: {as: nothing}
    quiet: {as: nothing}
  looks:
    king: {glyph: ♛}
