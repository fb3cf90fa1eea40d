format: 1
name: Functions
players: 2
components:
  Cell: {grid: [4, 3]}
  Colour: [red, green, blue]
state:
  wall: bool per Cell
  picked: 0..30
  bag: {type: pile of 5 Colour, start: [blue, red, blue]}
define:
  gcd(a, b):
    do: |
      let high = a
      let low = b
      while low != 0:
        let rest = high % low
        high = low
        low = rest
      return high
  distance(from, goal):
    about: A search with a queue, round the walls.
    do: |
      let far: optional 0..12 per Cell
      let queue: list of Cell = [from]
      far[from] = 0
      let done = 0
      while done < count(queue):
        done += 1
        let here = queue[done]
        if here == goal:
          return far[here]
        for near in neighbours(here) if far[near] == none and not wall[near]:
          far[near] = far[here] + 1
          add near to queue
      return none
  divisors(n):
    do: |
      if n == 0:
        return []
      let found: list of 30 1..30
      for k in 1..n if n % k == 0:
        add k to found
      return found
  colour_of(n):
    do: |
      if n < 0:
        return red
      elif n == 0:
        return green
      else:
        return(blue)
  without(cards, card):
    do: |
      let rest = cards
      remove card from rest
      return rest
view:
  way: distance(a1, c1)
actions:
  pick:
    choose: {n: divisors(12 + picked)}
    require: {coprime: "gcd(n, 4) == 1 and n > 1"}
    do: picked = n
flow: |
  wall[b1] = true
  wall[b2] = true
  ask 1 to pick
result: gcd(picked * 4, 18)
measures:
  only_3_is_legal: picked == 3
  euclid: gcd(1071, 462) == 21 and gcd(gcd(picked * 8, 36), 8) == 4
  round_the_wall: distance(a1, c1) == 6
  no_way: distance(a1, b1) == none
  a_collection: divisors(picked * 4) == [1, 2, 3, 4, 6, 12] and empty(divisors(picked - 3))
  within_itself: count(a * b for a in divisors(picked * 2) for b in divisors(a)) == 9
  branches: colour_of(-picked) == red and colour_of(0) == green and colour_of(picked) == blue
  on_a_copy: without(bag, blue) == [blue, red] and count(bag) == 3
  sifted: unique(12 // k for k in divisors(picked * 4) if k != 2) == [1, 2, 3, 4, 12]
bots:
  small:
    default: true
    prefers: {pick: "-gcd(n, 6)"}
