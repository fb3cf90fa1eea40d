# yaml-language-server: $schema=../../schemas/rules.schema.json
format: 1
name: Amazons
about: >
  Move one of your amazons like a chess queen. From where she lands she shoots an arrow in the same
  way, which blocks its square for good. White begins. Who cannot move loses.
players: 2

components:
  Square: {grid: [10, 10]}
  Piece: [white, black, arrow]

state:
  board: optional Piece per Square
  active: {type: optional Square, about: Where the amazon stands who is moving or shooting.}

define:
  ours: white if player == 1 else black
  in_line: s for d in Direction for s in ray(active, d) while board[s] == none

setup: |
  for s in [a4, d1, g1, j4]:
    board[s] = white
  for s in [a7, d10, g10, j7]:
    board[s] = black

actions:
  lift:
    text: "{player} picks the amazon on {square}."
    choose: {square: "s for s in Square if board[s] == ours"}
    require:
      has_room:
        rule: any(board[s] == none for s in neighbours(square, Direction))
        because: That amazon is shut in.
    do: active = square
  land:
    text: "{player} moves her to {square}."
    choose: {square: in_line}
    do: |
      clear board[active]
      board[square] = ours
      active = square
  shoot:
    text: "{player} shoots an arrow to {square}."
    choose: {square: in_line}
    do: |
      board[square] = arrow
      clear active

flow: |
  turns:
    if not can(player, lift):
      lose player
    ask player to lift
    ask player to land
    ask player to shoot

scenarios:
  an amazon moves in a line and passes nothing:
    play: [illegal: lift a7, lift d1]
    legal: [land d9, land i6, land f1]
    illegal: [land d10, land h1, land e3]
  she may shoot at the square that she left:
    play: [lift d1, land d5, shoot d1]
    expect: board[d5] == white and board[d1] == arrow
    to_move: 2
  an arrow blocks the way:
    play: [lift d1, land d2, shoot d8, lift d10]
    legal: land d9
    illegal: [land d8, land d7]
  a player who cannot move loses:
    given: |
      board = arrow
      board[a1] = white
      board[j10] = black
      clear board[a2]
    play: [lift a1, land a2, shoot a1]
    winners: [1]

table:
  colour: "#3f5a4a"
  show:
    board: {piece: disc}
    active: {as: nothing}
  looks:
    white: {glyph: ♕, colour: ivory}
    black: {glyph: ♛, colour: "#94877a"}
    arrow: {glyph: ✕, colour: tomato}
