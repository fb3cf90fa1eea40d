# Chess that tries each move with `after`, and lists the squares that each enemy piece attacks.
format: 1
name: Chess
about: Seat 1 is White. The fifty-move rule draws at once; repetition does not.
players: 2

components:
  Square: {grid: [8, 8]}
  Kind: [pawn, knight, bishop, rook, queen, king]
  Wing:
    about: The columns that matter in castling.
    items:
      kingside: {rook_from: 8, rook_to: 6, king_to: 7, between: [6, 7]}
      queenside: {rook_from: 1, rook_to: 4, king_to: 3, between: [2, 3, 4]}

state:
  piece: optional Kind per Square
  owner: optional Player per Square
  may_castle: {type: bool per Wing per Player, start: true}
  skipped: {type: optional Square, about: The square that a pawn has just passed over.}
  quiet: {type: 0..100, about: Half-moves since the last capture or pawn move.}

define:
  opponent: next(player)
  forward(p): 1 if p == 1 else -1
  home_row(p): 1 if p == 1 else 8
  pawn_row(p): home_row(p) + forward(p)
  home(column): Square(column, home_row(player))
  army(p): s for s in Square if owner[s] == p
  vacant(s): piece[s] == none

  slide(from, directions):
    about: The squares in those directions, up to and including the first piece.
    do: |
      let found: list of 27 Square
      for d in directions:
        for s in ray(from, d):
          add s to found
          if not vacant(s):
            break
      return found

  leaps(from): >-
    s for right in -2..2 for up in -2..2 if abs(right * up) == 2
    for s in [step(from, right, up)] if s != none

  attacks(from):
    do: |
      if piece[from] == pawn:
        return neighbours(from, d for d in diagonal if d.up == forward(owner[from]))
      elif piece[from] == knight:
        return leaps(from)
      elif piece[from] == bishop:
        return slide(from, diagonal)
      elif piece[from] == rook:
        return slide(from, orthogonal)
      elif piece[from] == queen:
        return slide(from, Direction)
      else:
        return neighbours(from, Direction)

  targets(from):
    about: Where the player's piece may go, leaving aside check and castling.
    do: |
      if piece[from] == pawn:
        let ahead = step(from, 0, forward(player))
        let found: list of 4 Square
        if vacant(ahead):
          add ahead to found
          if from.row == pawn_row(player) and vacant(step(ahead, 0, forward(player))):
            add step(ahead, 0, forward(player)) to found
        return found + [s for s in attacks(from) if owner[s] == opponent or s == skipped]
      return s for s in attacks(from) if owner[s] != player

  threatened(square): any(square in attacks(s) for s in army(opponent))
  in_check: threatened(first(s for s in army(player) if piece[s] == king))
  promotes(from, to): piece[from] == pawn and to.row == home_row(opponent)

  others: s for s in Square if not vacant(s) and piece[s] != king
  insufficient_material:
    about: Beside the kings there is one knight, or nothing but bishops on one colour.
    value: >-
      (count(others) == 1 and piece[first(others)] == knight)
      or (all(piece[s] == bishop for s in others) and same((s.column + s.row) % 2 for s in others))

steps:
  lift(square): |
    piece[square] = none
    owner[square] = none
  shift(from, to): |
    piece[to] = piece[from]
    owner[to] = owner[from]
    lift(from)
  play(from, to): |
    let is_pawn = piece[from] == pawn
    quiet = 0 if is_pawn or not vacant(to) else quiet + 1
    if is_pawn and to == skipped:
      lift(Square(to.column, from.row))
    skipped = step(from, 0, forward(player)) if is_pawn and abs(to.row - from.row) == 2 else none
    for p in Player:
      for wing in Wing:
        for s in [from, to] if s.row == home_row(p) and s.column in [5, wing.rook_from]:
          may_castle[p][wing] = false
    shift(from, to)

actions:
  move:
    choose:
      from: army(player)
      to: s for s in targets(from) if not promotes(from, s)
    require:
      king_safe: &king_safe {rule: after(not in_check), because: Your king would be in check.}
    do: play(from, to)
  promote:
    choose:
      from: s for s in army(player) if piece[s] == pawn
      to: s for s in targets(from) if promotes(from, s)
      kind: [knight, bishop, rook, queen]
    require:
      king_safe: *king_safe
    do: |
      play(from, to)
      piece[to] = kind
  castle:
    choose: {wing: Wing}
    require:
      unmoved: {rule: "may_castle[player][wing]", because: The king or that rook has left its square.}
      way_clear: {rule: all(vacant(home(c)) for c in wing.between), because: A piece is in the way.}
      not_out_of_check: {rule: not in_check, because: You cannot castle out of check.}
      not_through_check: {rule: not threatened(home(wing.rook_to)), because: The king would cross an attacked square.}
      king_safe: *king_safe
    do: |
      play(home(5), home(wing.king_to))
      shift(home(wing.rook_from), home(wing.rook_to))

setup: |
  let back_rank = [rook, knight, bishop, queen, king, bishop, knight, rook]
  for p in Player:
    for column in 1..8:
      piece[Square(column, home_row(p))] = back_rank[column]
      piece[Square(column, pawn_row(p))] = pawn
      owner[Square(column, home_row(p))] = p
      owner[Square(column, pawn_row(p))] = p

flow: |
  turns:
    if not (can(player, move) or can(player, promote) or can(player, castle)):
      if in_check:
        lose player  # mate, which comes before the fifty-move rule
      draw  # stalemate
    if insufficient_material or quiet == 100:
      draw
    ask player to move or promote or castle
