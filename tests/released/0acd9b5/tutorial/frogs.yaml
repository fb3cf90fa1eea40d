format: 1
name: Frog Race
players: 2..4

state:
  pad:
    about: Where each frog sits. The bank is 0.
    type: 0..12 per Player
    cite: The pond

flow:
  cite: Winning
  do: |
    turns:
      ask player to hop or leap
      if pad[player] == 12:
        win player

actions:
  hop:
    cite: Hopping
    text: "{player} hops {pads}."
    choose:
      pads: 1..2
    do: pad[player] = min(pad[player] + pads, 12)
    assumed: A frog that would pass the goal stops on it.
    require:
      free:
        rule: pad[player] + pads not in pad
        because: Another frog sits there.
  leap:
    cite: Leaping
    text: "{player} leaps."
    do: |
      let die = chance 1..6
      tell rolled(die)
      if die == 1:
        fall_in(player)
      else:
        pad[player] = min(pad[player] + die, 12)

steps:
  fall_in(frog):
    cite: Leaping
    do: |
      pad[frog] = 0
      tell splash

events:
  rolled:
    with: {die: 1..6}
    text: The die shows {die}.
  splash: Splash!

scenarios:
  no hopping on to another frog:
    cite: Hopping
    play: [hop 2]
    legal: hop 1
    illegal: hop 2
  falling in:
    cite: Leaping
    given: pad = [7, 3]
    play: [leap, chance 1]
    expect: pad[1] == 0
  the first at the goal wins:
    cite: Winning
    given: pad = [9, 11]
    play: [leap, chance 5]
    winners: [1]
