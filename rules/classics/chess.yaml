# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Chess
about: >
  Attack the opponent's king so that it cannot escape. The first player has the white pieces. To
  castle, move the king two squares. A draw that could be claimed ends the game at once.
players: 2

components:
  Square: {grid: [8, 8]}
  Colour: {ring: [white, black]}
  Kind: [pawn, knight, bishop, rook, queen, king]
  Piece: {parts: {colour: Colour, kind: Kind}}

state:
  board: optional Piece per Square
  may_castle: {type: bool per Square, about: "The rooks that have not moved, nor has their king."}
  en_passant: {type: optional Square, about: The square that a pawn has just passed over.}
  history: {type: list of 101 Position, about: The positions since a pawn move or a capture.}

define:
  us: Colour(player.number)
  them: next(us)
  forwards: north if us == white else south
  rank(square): square.row if us == white else 9 - square.row
  kind(square): board[square].kind
  holds(s, colour): s != none and board[s] != none and board[s].colour == colour
  gap(from, d): s for s in ray(from, d) while board[s] == none
  nearest(from, d): first(s for s in ray(from, d) if board[s] != none)
  slides(s, d): kind(s) == queen or kind(s) == (rook if d in orthogonal else bishop)
  leaps(from): s for n in neighbours(from) for s in neighbours(n, diagonal) if distance(from, s) > 1
  slants(from): s for s in neighbours(from, diagonal) if rank(s) > rank(from)
  pushes(from): s for s in gap(from, forwards) while rank(s) <= max(4, rank(from) + 1)
  takes(from): s for s in slants(from) if holds(s, them) or s == en_passant
  castlings(from): >
    step(from, d, 2) for d in [east, west] if rank(from) == 1 and nearest(from, d) != none
    and may_castle[nearest(from, d)] and not attacked(from) and not attacked(step(from, d))
  reach(from):
    do: |
      if kind(from) == pawn: return pushes(from) + takes(from)
      if kind(from) == knight: return leaps(from)
      if kind(from) == king: return neighbours(from, Direction) + castlings(from)
      return s for d in Direction if slides(from, d) for s in gap(from, d) + [nearest(from, d)]
  attacked(square): >
    any(holds(nearest(square, d), them) and slides(nearest(square, d), d) for d in Direction)
    or any(board[s] == Piece(them, knight) for s in leaps(square))
    or any(board[s] == Piece(them, pawn) for s in slants(square))
    or any(board[s] == Piece(them, king) for s in neighbours(square, Direction))
  in_check:
    about: The king of the player to move is attacked.
    value: attacked(first(s for s in Square if board[s] == Piece(us, king)))
  promotes(from): board[from] == Piece(us, pawn) and rank(from) == 7
  men: s for s in Square if board[s] != none and kind(s) != king
  too_few_to_mate:
    about: Beside the kings there is only one knight, or there are only bishops on one colour.
    value: all(kind(s) == bishop for s in men) and same((s.column + s.row) % 2 for s in men)
      or all(kind(s) == knight for s in men) and count(men) == 1
  can_pass: any(en_passant in slants(s) for s in Square if board[s] == Piece(us, pawn))
  now:
    about: Where the pieces stand, whose turn it is, and who may castle or take in passing.
    value: position(board, may_castle, player, en_passant if can_pass else none)

setup: |
  for s in Square if s.row in [1, 2, 7, 8]:
    let officer = [rook, knight, bishop, queen, king, bishop, knight, rook][s.column]
    board[s] = Piece(white if s.row <= 2 else black, pawn if s.row in [2, 7] else officer)
    may_castle[s] = kind(s) == rook

actions:
  move:
    text: "{player} moves from {from} to {to}."
    choose:
      from: s for s in Square if holds(s, us)
      to: reach(from)
    require:
      not_ours: {rule: "not holds(to, us)", because: A piece of your own stands there.}
      no_promotion: {rule: not promotes(from), because: A pawn on the last rank must be promoted.}
      king_safe: {rule: after(not in_check), because: Your king would be in check.}
    do: advance(from, to)
  promote:
    text: "{player} moves a pawn from {from} to {to}, where it becomes a {kind}."
    choose:
      from: s for s in Square if promotes(s)
      to: reach(from)
      kind: [knight, bishop, rook, queen]
    require:
      king_safe: {rule: after(not in_check), because: Your king would be in check.}
    do: |
      advance(from, to)
      board[to] = Piece(us, kind)

steps:
  advance(from, to): |
    if kind(from) == pawn or board[to] != none:
      clear history
    if kind(from) == pawn and to == en_passant:
      clear board[Square(to.column, from.row)]
    en_passant = step(from, forwards) if kind(from) == pawn and abs(to.row - from.row) > 1 else none
    for d in [east, west] if kind(from) == king:
      if to == step(from, d, 2): rotate board over [nearest(from, d), step(from, d)] by 1
      clear may_castle[Square(8 if d == east else 1, 1 if us == white else 8)]
    board[to] = board[from]
    clear board[from], may_castle[from], may_castle[to]

flow: |
  turns:
    add now to history
    let stuck = not can(player, move) and not can(player, promote)
    if stuck and in_check: lose player
    if stuck or too_few_to_mate: draw
    if copies(now, history) == 3: draw
    if count(history) > 100: draw
    ask player to move or promote

scenarios:
  Kiwipete:
    about: A crowded position with castling, pins and captures in passing, to count moves from.
    given: |
      clear board[b1], board[c1], board[d1], board[f1], board[g1]
      clear board[b8], board[c8], board[d8], board[f8], board[g8], board[b7], board[h7]
      for s in [d5, e4]: board[s] = white.pawn
      for s in [c3, e5]: board[s] = white.knight
      for s in [d2, e2]: board[s] = white.bishop
      board[f3] = white.queen
      for s in [b4, e6, g6, h3]: board[s] = black.pawn
      for s in [b6, f6]: board[s] = black.knight
      for s in [a6, g7]: board[s] = black.bishop
      board[e7] = black.queen
    legal: [move e1 g1, move e1 c1, move d5 e6, move e2 a6]
  a pawn goes two squares only at first:
    play: [move e2 e4, move a7 a6]
    legal: move e4 e5
    illegal: [move e4 e6, move e4 d5]
  the fool's mate:
    play: [move f2 f3, move e7 e5, move g2 g4, move d8 h4]
    winners: [2]
  a pinned piece stays on its line:
    play: [move d2 d4, move e7 e6, move b1 c3, move f8 b4]
    illegal: move c3 e4
  a pawn is taken in passing:
    play: [move e2 e4, move a7 a6, move e4 e5, move d7 d5, move e5 d6]
    expect: board[d5] == none
  but only at once:
    play: [move e2 e4, move a7 a6, move e4 e5, move d7 d5, move a2 a3, move a6 a5]
    illegal: move e5 d6
  castling brings the rook across:
    given: clear board[b1], board[c1], board[d1], board[f8], board[g8]
    play: [move e1 c1, move e8 g8]
    expect: board[d1] == white.rook and board[f8] == black.rook and board[a1] == none
  no castling across an attacked square:
    given: |
      clear board[f1], board[g1], board[f2]
      board[f4] = black.rook
    illegal: move e1 g1
  no castling once the king has moved:
    given: clear board[f1], board[g1]
    play: [move e1 f1, move a7 a6, move f1 e1, move a6 a5]
    illegal: move e1 g1
  a pawn on the last rank is promoted:
    given: board[b7] = white.pawn
    play: [illegal: move b7 a8, promote b7 a8 knight]
    expect: board[a8] == white.knight
  stalemate is a draw:
    given: |
      clear board, may_castle
      board[a1] = white.king
      board[b3] = black.queen
      board[e8] = black.king
    winners: []
  a lone bishop cannot mate:
    given: |
      clear board, may_castle
      board[a1] = white.king
      board[a2] = black.pawn
      board[c8] = black.bishop
      board[e8] = black.king
    play: [over: false, move a1 a2]
    winners: []
  a position that stands for the third time is a draw:
    play: [move g1 f3, move g8 f6, move f3 g1, move f6 g8, move g1 f3, move g8 f6, move f3 g1,
           over: false, move f6 g8]
    winners: []
  fifty moves each with no pawn move or capture are a draw:
    given: history = position(n) for n in 1..98
    play: [move g1 f3, over: false, move g8 f6]
    winners: []

words:
  en:
    names:
      Piece: {each: "{colour} {kind}"}

table:
  colour: "#6b4a2f"
  show:
    board: {piece: disc}
    may_castle: {as: nothing}
    en_passant: {as: nothing}
  looks: {
    white: {colour: ivory}, black: {colour: "#94877a"},
    white.king: {glyph: ♔}, white.queen: {glyph: ♕}, white.rook: {glyph: ♖},
    white.bishop: {glyph: ♗}, white.knight: {glyph: ♘}, white.pawn: {glyph: ♙},
    black.king: {glyph: ♚}, black.queen: {glyph: ♛}, black.rook: {glyph: ♜},
    black.bishop: {glyph: ♝}, black.knight: {glyph: ♞}, black.pawn: {glyph: ♟}}
