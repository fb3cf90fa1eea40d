# Scenarios of other readings. In the bundled file, every user's edition would inherit them.
extends: hexherbei.yaml
scenarios:
  read the other way, the tiles still show after a wrong call, but not after a right one:
    cite: Discover Clues
    set: {shake_after_wrong_call: false}
    given: |
      forest = Piece
      showing = [fox, bee]
    play:
      - seat 1
      - call
      - expect: showing[2] == bee
      - seat 2
      - call
    expect: position[2] == 1 and showing[1] == none
  read the other way, it takes you to just behind the next seat:
    cite: The Magic Mile
    players: 3
    set: {mile_follows_next_seat: true}
    given: |
      forest = Piece
      position = [1, 6, 4]
      showing[1] = moon
    play: [seat 1, call]
    expect: position[1] == 5
  counted the other way, the seventh find wins:
    cite: End of the Game
    set: {clearings_to_archway: 7}
    given: |
      forest = Piece
      position = [6, 5]
      showing[1] = wolf
    play: [seat 1, call]
    winners: [1]
