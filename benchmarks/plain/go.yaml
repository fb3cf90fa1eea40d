# Go with no `after` and no functions, and with no care for speed. It leaves repetition out.
format: 1
name: Go
players: 2
parameters:
  size: {type: 2..19, default: 9}
components:
  Point: {grid: [size, size]}
state:
  board: optional Player per Point
  ko: optional Point
  passes: 0..2
  moves: 0..722
define:
  breathes_without(stone, point): >
    any(board[n] == none and n != point for s in connected(board, stone) for n in neighbours(s))
  touches(point, p): any(board[n] == p for s in connected(board, point) for n in neighbours(s))
actions:
  place:
    choose: {point: Point}
    require:
      free: board[point] == none
      no_ko: point != ko
      lives: >
        any(board[n] == none
          or (board[n] == player and breathes_without(n, point))
          or (board[n] == next(player) and not breathes_without(n, point))
          for n in neighbours(point))
    do: |
      let alone = all(board[n] == next(player) for n in neighbours(point))
      let taken = 0
      board[point] = player
      clear ko
      for n in neighbours(point):
        if board[n] == next(player) and not breathes_without(n, point):
          for s in connected(board, n):
            board[s] = none
            taken += 1
            ko = s
      if not (alone and taken == 1):
        clear ko
      passes = 0
  pass:
    do: |
      passes += 1
      clear ko
flow: |
  turns until passes == 2 or moves == 2 * size * size:
    ask player to place or pass
    moves += 1
result:
  score: >
    2 * count(p for p in Point if board[p] == player
      or (board[p] == none and touches(p, player) and not touches(p, next(player))))
    + (15 if player == 2 else 0)
