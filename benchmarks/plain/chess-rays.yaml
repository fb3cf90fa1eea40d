# Chess whose pieces list their rays square by square in a function, and stop with `break`.
format: 1
name: Chess
about: Seat 1 is White.
players: 2
components:
  Square: {grid: [8, 8]}
  Leap:
    items:
      nne: {right: 1, up: 2}
      ene: {right: 2, up: 1}
      ese: {right: 2, up: -1}
      sse: {right: 1, up: -2}
      ssw: {right: -1, up: -2}
      wsw: {right: -2, up: -1}
      wnw: {right: -2, up: 1}
      nnw: {right: -1, up: 2}
  Kind:
    items:
      pawn: {directions: [], range: 0}
      knight:
        leaps: Leap
        range: 1
      bishop: {directions: diagonal, range: 7}
      rook: {directions: orthogonal, range: 7}
      queen: {directions: Direction, range: 7}
      king: {directions: Direction, range: 1}
  Wing:
    items:
      kingside: {rook_file: 8, way: east}
      queenside: {rook_file: 1, way: west}
state:
  piece: optional Kind per Square
  owner: optional Player per Square
  unmoved: bool per Square
  en_passant: optional Square
  quiet: {type: 0..100, about: Half-moves since the last capture or pawn move.}
define:
  back_rank: "[rook, knight, bishop, queen, king, bishop, knight, rook]"
  forward(p): 1 if p == 1 else -1
  home_row(p): 1 if p == 1 else 8
  slide(s, d):
    do: |
      let found: list of 7 Square
      for n in 1..piece[s].range:
        let t = step(s, d, n)
        if t == none:
          break
        add t to found
        if piece[t] != none:
          break
      return found
  attacks(s):
    do: |
      if piece[s] == pawn:
        return [t for dx in [-1, 1] for t in [step(s, dx, forward(owner[s]))] if t != none]
      let slides = [t for d in piece[s].directions for t in slide(s, d)]
      let jumps = [t for l in piece[s].leaps for t in [step(s, l.right, l.up)] if t != none]
      return slides + jumps
  targets(s):
    do: |
      if piece[s] != pawn:
        return [t for t in attacks(s) if owner[t] != owner[s]]
      let found: list of 4 Square
      let one = step(s, 0, forward(owner[s]))
      if piece[one] == none:
        add one to found
        if unmoved[s]:
          let two = step(one, 0, forward(owner[s]))
          if piece[two] == none:
            add two to found
      for t in attacks(s):
        if owner[t] == next(owner[s]) or t == en_passant:
          add t to found
      return found
  attacked(t, p): any(t in attacks(s) for s in Square if owner[s] == p)
  king_square(p): first(s for s in Square if piece[s] == king and owner[s] == p)
  in_check(p): attacked(king_square(p), next(p))
  promotes(s, t): piece[s] == pawn and (t.row == 1 or t.row == 8)
  king_home: Square(5, home_row(player))
  rook_home(wing): Square(wing.rook_file, home_row(player))
setup: |
  for p in Player:
    for file in 1..8:
      let s = Square(file, home_row(p))
      piece[s] = back_rank[file]
      owner[s] = p
      unmoved[s] = true
      let t = step(s, 0, forward(p))
      piece[t] = pawn
      owner[t] = p
      unmoved[t] = true
steps:
  lift(s): |
    piece[s] = none
    owner[s] = none
    unmoved[s] = false
  shift(a, b): |
    piece[b] = piece[a]
    owner[b] = owner[a]
    unmoved[b] = false
    lift(a)
actions:
  move:
    choose:
      from: s for s in Square if owner[s] == player
      to: targets(from)
    require:
      no_promotion: {rule: "not promotes(from, to)", because: The pawn must be promoted.}
      king_safe: {rule: after(not in_check(player)), because: Your king would be in check.}
    do: |
      if piece[from] == pawn or piece[to] != none:
        quiet = 0
      else:
        quiet += 1
      if piece[from] == pawn and to == en_passant:
        lift(Square(to.column, from.row))
      en_passant = none
      if piece[from] == pawn and abs(to.row - from.row) == 2:
        en_passant = step(from, 0, forward(player))
      shift(from, to)
  promote:
    choose:
      from: s for s in Square if owner[s] == player and piece[s] == pawn
      to: t for t in targets(from) if promotes(from, t)
      kind: [queen, rook, bishop, knight]
    require:
      king_safe: {rule: after(not in_check(player)), because: Your king would be in check.}
    do: |
      shift(from, to)
      piece[to] = kind
      en_passant = none
      quiet = 0
  castle:
    choose: {wing: Wing}
    require:
      not_moved:
        rule: unmoved[king_home] and unmoved[rook_home(wing)]
        because: The king or the rook has moved.
      path_clear:
        rule: all(piece[s] == none for s in ray(king_home, wing.way) if s != rook_home(wing))
        because: There are pieces in between.
      path_safe:
        rule: not any(attacked(step(king_home, wing.way, n), next(player)) for n in 0..2)
        because: The king cannot castle out of, through or into check.
    do: |
      shift(king_home, step(king_home, wing.way, 2))
      shift(rook_home(wing), step(king_home, wing.way))
      en_passant = none
      quiet += 1
flow: |
  turns:
    if not (can(player, move) or can(player, promote) or can(player, castle)):
      if in_check(player):
        lose player
      draw
    if quiet == 100:
      draw
    ask player to move or promote or castle
measures:
  castlings: times(castle)
  promotions: times(promote)
  fifty_moves: quiet == 100
invariants:
  two_kings: copies(king, piece) == 2
