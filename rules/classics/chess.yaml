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
  en_passant: {type: optional Square, about: The square on which a pawn can be taken in passing.}
  quiet: {type: 0..101, internal: true, about: Moves since a pawn moved or a piece was taken.}
  history: list of 101 Position

define:
  us: Colour(player.number)
  them: next(us)
  forwards: north if us == white else south
  rank(square): square.row if us == white else 9 - square.row
  holds(square, colour): board[square] != none and board[square].colour == colour
  nearest(square, d): first(s for s in ray(square, d) if board[s] != none)
  leaps(square): >
    s for n in neighbours(square) for s in neighbours(n, diagonal)
    if s.row != square.row and s.column != square.column
  slants(square): s for s in neighbours(square, diagonal) if rank(s) > rank(square)
  slides(kind, d): kind == queen or kind == (rook if d in orthogonal else bishop)
  threatens(s, d): s != none and board[s].colour == them and slides(board[s].kind, d)
  attacked(square): >
    any(threatens(nearest(square, d), d) for d in Direction)
    or any(board[s] == Piece(them, knight) for s in leaps(square))
    or any(board[s] == Piece(them, pawn) for s in slants(square))
    or any(board[s] == Piece(them, king) for s in neighbours(square, Direction))
  in_check: attacked(first(s for s in Square if board[s] == Piece(us, king)))
  reach(from):
    about: Where a piece can go, if its king's safety is left aside.
    do: |
      let kind = board[from].kind
      let squares: list of 27 Square
      if kind == pawn:
        let limit = 4 if rank(from) == 2 else rank(from) + 1
        add (s for s in ray(from, forwards) while board[s] == none and rank(s) <= limit) to squares
        add (s for s in slants(from) if holds(s, them) or s == en_passant) to squares
      elif kind == knight:
        add (s for s in leaps(from) if not holds(s, us)) to squares
      elif kind == king:
        add (s for s in neighbours(from, Direction) if not holds(s, us)) to squares
        add (step(from, d, 2) for d in [east, west] if castles(from, d)) to squares
      else:
        for d in Direction if slides(kind, d):
          for s in ray(from, d):
            if not holds(s, us): add s to squares
            if board[s] != none: break
      return squares
  castles(from, d): >
    rank(from) == 1 and nearest(from, d) != none and may_castle[nearest(from, d)]
    and not attacked(from) and not attacked(step(from, d))
  promotes(from): board[from] == Piece(us, pawn) and rank(from) == 7
  men: s for s in Square if board[s] != none and board[s].kind != king
  too_few_to_mate: >
    all(board[s].kind == bishop for s in men) and same((s.column + s.row) % 2 for s in men)
    or all(board[s].kind == knight for s in men) and count(men) == 1
  now: position(board, may_castle, en_passant, player)

setup: |
  for s in Square if s.row in [1, 2, 7, 8]:
    let officer = [rook, knight, bishop, queen, king, bishop, knight, rook][s.column]
    board[s] = Piece(white if s.row <= 2 else black, pawn if s.row in [2, 7] else officer)
    may_castle[s] = board[s].kind == rook

actions:
  move:
    text: "{player} moves from {from} to {to}."
    choose:
      from: s for s in Square if holds(s, us)
      to: reach(from)
    require:
      no_promotion: {rule: not promotes(from), because: A pawn on the last rank must be promoted.}
      king_safe: {rule: after(not in_check), because: Your king would be in check.}
    do: |
      let kind = board[from].kind
      if kind == pawn and to == en_passant:
        clear board[Square(to.column, from.row)]
      if kind == king:
        for corner in [a1, h1, a8, h8] if rank(corner) == 1:
          clear may_castle[corner]
        if to == step(from, east, 2): carry(Square(8, to.row), step(from, east))
        if to == step(from, west, 2): carry(Square(1, to.row), step(from, west))
      advance(from, to)
      if kind == pawn and to == step(from, forwards, 2):
        if any(board[s] == Piece(them, pawn) for s in neighbours(to, [east, west])):
          en_passant = step(from, forwards)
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
    quiet = 0 if board[from].kind == pawn or board[to] != none else quiet + 1
    clear en_passant
    carry(from, to)
  carry(from, to): |
    board[to] = board[from]
    clear board[from], may_castle[from], may_castle[to]

flow: |
  turns:
    if quiet == 0:
      clear history
    add now to history
    if not can(player, move) and not can(player, promote):
      if in_check:
        lose player
      draw
    if too_few_to_mate or copies(now, history) == 3 or quiet == 100:
      draw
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
    given: quiet = 98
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
