# Go in functions with loops: liberties are added to a list that lacks them.
format: 1
name: Go
players: 2
parameters:
  size: {type: 2..19, default: 9}
  komi_halves: {type: 0..100, default: 15, about: Komi in half points. 15 is 7.5.}
components:
  Point: {grid: [size, size]}
state:
  board: optional Player per Point
  ko: optional Point
  passes: 0..2
  moves: 0..2 * size * size
define:
  group(start): connected(board, start)
  liberties(start):
    do: |
      let libs: list of Point
      for c in group(start):
        for n in neighbours(c):
          if board[n] == none and n not in libs:
            add n to libs
      return count(libs)
  is_suicide(at, p):
    do: |
      for n in neighbours(at):
        if board[n] == none:
          return false
        if board[n] == p and liberties(n) > 1:
          return false
        if board[n] != p and liberties(n) == 1:
          return false
      return true
  owner_of(at):
    do: |
      if board[at] != none:
        return board[at]
      let touches: bool per Player
      for c in group(at):
        for n in neighbours(c):
          if board[n] != none:
            touches[board[n]] = true
      if touches[1] and not touches[2]:
        return 1
      if touches[2] and not touches[1]:
        return 2
      return none
  half_points(p):
    do: |
      let total = 0
      for c in Point:
        if owner_of(c) == p:
          total += 2
      if p == 2:
        total += komi_halves
      return total
actions:
  play:
    choose: {at: Point}
    require:
      free: board[at] == none
      not_ko: at != ko
      no_suicide: not is_suicide(at, player)
    do: |
      board[at] = player
      let captured: list of Point
      for n in neighbours(at):
        if board[n] == next(player) and liberties(n) == 0:
          let dead = group(n)
          for c in dead:
            board[c] = none
            add c to captured
      ko = none
      if count(captured) == 1 and count(group(at)) == 1 and liberties(at) == 1:
        ko = captured[1]
      passes = 0
  pass:
    do: |
      passes += 1
      ko = none
flow: |
  turns until passes == 2 or moves == 2 * size * size:
    ask player to play or pass
    moves += 1
result:
  score: half_points(player)
