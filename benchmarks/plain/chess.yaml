# Chess with no `after` and no functions, and with no care for speed. It leaves repetition out.
format: 1
name: Chess
players: 2
components:
  Square: {grid: [8, 8]}
  Kind: [pawn, knight, bishop, rook, queen, king]
state:
  kind: optional Kind per Square
  owner: optional Player per Square
  moved: bool per Square
  king_at: Square per Player
  passed: optional Square
  quiet: 0..100
define:
  forward(p): 1 if p == 1 else -1
  across(a, b): abs(a.column - b.column)
  along(a, b): abs(a.row - b.row)
  slides(k, d): k == queen or (k == rook and d in orthogonal) or (k == bishop and d in diagonal)
  first_on(from, d): first(s for s in ray(from, d) if kind[s] != none)
  in_sight(from, to, d): >
    to == first_on(from, d) or any(s == to for s in ray(from, d) while kind[s] == none)
  pawn_goes(from, to): >
    (across(from, to) == 0 and kind[to] == none and (to.row - from.row == forward(player)
      or (to.row - from.row == 2 * forward(player) and not moved[from]
        and kind[Square(from.column, from.row + forward(player))] == none)))
    or (across(from, to) == 1 and to.row - from.row == forward(player)
      and (owner[to] == next(player) or to == passed))
  goes(from, to): >
    pawn_goes(from, to) if kind[from] == pawn
    else across(from, to) * along(from, to) == 2 if kind[from] == knight
    else max(across(from, to), along(from, to)) == 1 if kind[from] == king
    else any(in_sight(from, to, d) for d in Direction if slides(kind[from], d))
  taken_in_passing(s, from, to): >
    kind[from] == pawn and to == passed and s.column == to.column and s.row == from.row
  filled(s, from, to): s == to or (kind[s] != none and s != from and not taken_in_passing(s, from, to))
  enemy(s, from, to): owner[s] == next(player) and s != to and not taken_in_passing(s, from, to)
  blocker(k, d, from, to): first(s for s in ray(k, d) if filled(s, from, to))
  attacked(k, from, to): >
    any(blocker(k, d, from, to) != none and enemy(blocker(k, d, from, to), from, to)
      and slides(kind[blocker(k, d, from, to)], d) for d in Direction)
    or any(enemy(s, from, to) and (
      (kind[s] == knight and across(s, k) * along(s, k) == 2)
      or (kind[s] == king and max(across(s, k), along(s, k)) == 1)
      or (kind[s] == pawn and across(s, k) == 1 and s.row - k.row == forward(player)))
      for s in Square)
  safe(from, to): not attacked(to if kind[from] == king else king_at[player], from, to)
  home: 1 if player == 1 else 8
  last_row(to): to.row == 9 - home
setup: |
  for s in Square:
    if s.row <= 2 or s.row >= 7:
      owner[s] = 1 if s.row <= 2 else 2
      kind[s] = pawn if s.row in [2, 7] else [rook, knight, bishop, queen, king, bishop, knight, rook][s.column]
  king_at = [e1, e8]
actions:
  move:
    choose: {from: Square, to: Square}
    require:
      own: owner[from] == player
      not_own: owner[to] != player
      shape: goes(from, to)
      stays: not (kind[from] == pawn and last_row(to))
      king_safe: safe(from, to)
    do: |
      if kind[from] == pawn and to == passed:
        clear kind[Square(to.column, from.row)], owner[Square(to.column, from.row)]
      let twice = kind[from] == pawn and along(from, to) == 2
      carry(from, to)
      if twice:
        passed = Square(from.column, from.row + forward(player))
  promote:
    choose: {from: Square, to: Square, into: "[knight, bishop, rook, queen]"}
    require:
      own: owner[from] == player and kind[from] == pawn
      not_own: owner[to] != player and last_row(to)
      shape: pawn_goes(from, to)
      king_safe: safe(from, to)
    do: |
      carry(from, to)
      kind[to] = into
  castle:
    choose: {side: "[west, east]"}
    require:
      unmoved: >
        not moved[Square(5, home)] and not moved[Square(1 if side == west else 8, home)]
        and first_on(king_at[player], side) == Square(1 if side == west else 8, home)
      unattacked: >
        all(not attacked(Square(5 + n * side.right, home), king_at[player], king_at[player])
          for n in 0..2)
    do: |
      let before = quiet
      carry(Square(1 if side == west else 8, home), Square(5 + side.right, home))
      quiet = before
      carry(Square(5, home), Square(5 + 2 * side.right, home))
steps:
  carry(from, to): |
    quiet = 0 if kind[from] == pawn or kind[to] != none else quiet + 1
    if kind[from] == king:
      king_at[player] = to
    kind[to] = kind[from]
    owner[to] = player
    moved[from] = true
    moved[to] = true
    clear kind[from], owner[from], passed
flow: |
  turns:
    if not can(player, move) and not can(player, promote):
      if attacked(king_at[player], king_at[player], king_at[player]):
        lose player
      draw
    let men = count(s for s in Square if kind[s] != none)
    if quiet == 100 or men == 2 or (men == 3 and any(k in [knight, bishop] for k in kind)):
      draw
    ask player to move or promote or castle
