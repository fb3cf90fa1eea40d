# Go that tries each point twice with `after`: for suicide, and for ko by `position`.
format: 1
name: Go
about: Surround more of the board than your opponent. Black is player 1.
players: 2

parameters:
  size: {type: 2..19, default: 9}
  komi:
    about: White gets this many points, and a half more.
    type: 0..20
    default: 7

components:
  Point: {grid: [size, size]}

state:
  board: optional Player per Point
  passes: 0..2
  moves: 0..2 * size * size
  before_last_move:
    about: The board as it was before the opponent's last move.
    type: Position

define:
  opponent: next(player)
  group(p): connected(board, p)
  has_liberty(p): any(board[n] == none for stone in group(p) for n in neighbours(stone))
  reaches(p, who): any(board[n] == who for q in connected(board, p) for n in neighbours(q))
  stones(who): count(p for p in Point if board[p] == who)
  territory(who): count(p for p in Point if board[p] == none and reaches(p, who) and not reaches(p, next(who)))
  area(who): stones(who) + territory(who)

actions:
  play:
    text: "{player} plays at {point}."
    choose:
      point: Point
    require:
      vacant:
        rule: board[point] == none
        because: There is a stone there already.
      no_suicide:
        rule: after(has_liberty(point))
        because: Your own group would have no liberty.
      ko:
        rule: after(position(board)) != before_last_move
        because: You may not retake the ko at once.
    do: |
      before_last_move = position(board)
      board[point] = player
      for n in neighbours(point):
        if board[n] == opponent and not has_liberty(n):
          for stone in group(n):
            board[stone] = none
      passes = 0
  pass:
    text: "{player} passes."
    do: |
      before_last_move = position(board)
      passes += 1

flow: |
  turns until passes == 2 or moves == 2 * size * size:
    ask player to play or pass
    moves += 1

result:
  about: Counted in half points, because there are no fractions.
  assumed: All stones on the board at the end are alive.
  score: 2 * area(player) + (2 * komi + 1 if player == 2 else 0)
