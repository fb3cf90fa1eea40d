# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Go
about: >
  Place stones to surround more of the board than your opponent. A group with no free point beside
  it is captured. After two passes in a row, each player scores their stones and the empty points
  that only they enclose. Black begins, and White gets seven and a half points to make up for it.
players: 2

parameters:
  size: {type: 2..19, default: 9}
  komi: {type: 0..99, default: 7, about: "White's extra points, without the half that wins a tie."}

components:
  Point: {grid: [size, size]}
  Stone: {ring: [black, white]}

state:
  board: optional Stone per Point
  ko: {type: optional Point, about: Where a single stone may not be taken back at once.}
  passes: {type: 0..2, about: Passes in a row.}
  history: list of 2 * size * size Position

define:
  ours: Stone(player.number)
  theirs: next(ours)
  group(point): connected(board, point)
  borders(point, stone): any(board[n] == stone for p in group(point) for n in neighbours(p))
  has_liberty(point): borders(point, none)
  is_territory(point): board[point] == none and borders(point, ours) and not borders(point, theirs)
  area: count(p for p in Point if board[p] == ours or is_territory(p))

actions:
  place:
    text: "{player} places a stone on {point}."
    choose: {point: Point}
    require:
      free: {rule: "board[point] == none", because: A stone already lies there.}
      no_ko: {rule: point != ko, because: That ko cannot be taken back at once.}
      no_suicide:
        rule: any(board[n] == none for n in neighbours(point)) or after(has_liberty(point))
        because: Your stone would have no liberty.
    do: |
      let is_enclosed = all(board[n] == theirs for n in neighbours(point))
      let captured: list of size * size Point
      board[point] = ours
      for n in neighbours(point):
        if board[n] == theirs and not has_liberty(n):
          for p in group(n):
            clear board[p]
            add p to captured
      ko = first(captured) if is_enclosed and count(captured) == 1 else none
      passes = 0
  pass:
    text: "{player} passes."
    do: |
      passes += 1
      clear ko

flow:
  about: Bringing back an earlier position draws. A game has at most two moves for each point.
  do: |
    turns until passes == 2 or count(history) == 2 * size * size:
      add position(board) to history
      ask player to place or pass
      if passes == 0 and position(board) in history:
        draw

result:
  score: area + (komi if ours == white else 0)
  ties: ours == white

scenarios:
  a group with no liberty is captured:
    play: [place a2, place a1, place b2, place b1, place c1]
    expect: board[a1] == none and board[b1] == none
  no suicide:
    play: [place a2, pass, place b1]
    illegal: place a1
  a ko is not taken back at once:
    play: [place a2, place b2, place b1, place c1, pass, place a1, illegal: place b1,
           place e5, place e6, place b1]
    expect: board[a1] == none
  stones and enclosed points count:
    set: {size: 3}
    play: [place b1, pass, place b2, place c2, place b3, pass, pass]
    scores: [6, 8]
    winners: [2]
  the half point decides a tie:
    set: {size: 3, komi: 0}
    play: [place a1, place c3, pass, pass]
    scores: [1, 1]
    winners: [2]
  a position that comes back is a draw:
    set: {size: 2}
    play: [place a1, place b2, place b1, place a2, place a1, place b1, over: false, place a1]
    winners: []

table:
  colour: "#a8793a"
  show:
    board: {piece: disc, ground: lines}
    ko: {as: nothing}
    passes: {as: nothing}
  looks:
    black: {glyph: ●, colour: "#26221f"}
    white: {glyph: ○, colour: ivory}
