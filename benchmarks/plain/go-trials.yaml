# Go that tries each doubtful move on a second board, with a flood fill written out as a loop.
format: 1
name: Go
players: 2
parameters:
  size: {type: 2..19, default: 9}
  komi: {type: 0..100, default: 7, about: White gets this and half a point more.}
components:
  Point: {grid: [size, size]}
  Colour: [vacant, black, white]
state:
  goban: Colour per Point
  earlier: {type: Colour per Point, about: The position before the last move.}
  trial: Colour per Point
  reaches: bool per Point
  spreading: bool
  playable: bool per Point
  passed: 0..2
  half_points: 0..2 * size * size + 201 per Player
define:
  colour(p): black if p == 1 else white
  mine: colour(player)
  theirs: colour(next(player))
steps:
  spread(board, through, target): |
    for p in Point:
      reaches[p] = board[p] == target
    spreading = true
    while spreading:
      spreading = false
      for p in Point:
        if board[p] == through and not reaches[p] and any(reaches[q] for q in neighbours(p)):
          reaches[p] = true
          spreading = true
  sweep(board, stones): |
    spread(board, stones, vacant)
    for p in Point if board[p] == stones and not reaches[p]:
      board[p] = vacant
  mark_playable: |
    clear playable
    for p in Point if goban[p] == vacant:
      if any(goban[q] == vacant for q in neighbours(p)):
        playable[p] = true
      else:
        trial = goban
        trial[p] = mine
        sweep(trial, theirs)
        sweep(trial, mine)
        playable[p] = trial[p] == mine and trial != earlier
  reckon: |
    for player in Player:
      spread(goban, vacant, mine)
      half_points[player] = 2 * count(p for p in Point if reaches[p])
      # neutral points reach both colours, and count for neither
      trial = vacant
      for p in Point if reaches[p]:
        trial[p] = mine
      spread(goban, vacant, theirs)
      half_points[player] -= 2 * count(p for p in Point if reaches[p] and trial[p] == mine)
    half_points[2] += 2 * komi + 1
actions:
  put:
    text: "{player} puts a stone on {point}."
    choose:
      point: p for p in Point if playable[p]
    do: |
      earlier = goban
      goban[point] = mine
      sweep(goban, theirs)
      passed = 0
  pass:
    text: "{player} passes."
    do: |
      earlier = goban
      passed += 1
flow: |
  for turn in 1..2 * size * size:
    let player = Player(2 - turn % 2)
    mark_playable
    ask player to put or pass
    if passed == 2:
      break
  reckon
result: half_points[player]
