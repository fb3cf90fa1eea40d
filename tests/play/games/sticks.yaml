format: 1
name: Sticks
players: 2..3
parameters:
  heap: {type: 1..30, default: 7, assumed: Nobody said how many., try: [4]}
state:
  sticks: {type: 0..heap, start: heap}
actions:
  pick:
    choose: {number: 1..3}
    require:
      enough: {rule: number <= sticks, because: There are not so many left.}
    do: |
      sticks -= number
      if sticks == 0:
        win player
flow: |
  turns:
    ask player to pick
variants:
  misere:
    about: The last stick loses.
    actions:
      pick:
        choose: {number: 1..3}
        require: {enough: number <= sticks}
        do: |
          sticks -= number
          if sticks == 0:
            lose player
