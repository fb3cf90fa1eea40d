format: 1
name: Paths on a map
players: 2
components:
  # a -1- b -1- c -1- a is a triangle; c -5- d twice over; a -9- d; e stands alone.
  Town:
    items: [a, b, c, d, e]
    links: [[a, b, 1], [b, c, 1], [c, a, 1], [c, d, 5], [c, d, 4], [a, d, 9]]
    link: Road
  Room:
    items: 1..4
    links: [[1, 2], [2, 3], [4, 3]]
state:
  owner: {type: optional Player per Road, start: [1, 1, 1, 1, none, 2]}
  home: {type: Town, start: b}
  open: {type: list of 3 Road, start: [a_d, a_b]}
define:
  roads(p): road for road in Road if owner[road] == p
actions:
  claim:
    choose: {road: links(d)}
    require:
      joins_home: after(home in reachable(d, roads(player)))
      leaves_the_rival_a_way: after(distance(home, d, roads(next(player))) != none)
    do: owner[road] = player
flow: |
  home = a
  ask 2 to claim
  owner = [1, 1, 1, 1, none, 2]
  home = b
measures:
  next_door: neighbours(c) == [a, b, d] and neighbours(home, roads(2)) == [] and empty(neighbours(e))
  at_a_town: links(d) == [c_d, c_d_2, a_d]
  joined: reachable(home) == [a, b, c, d] and reachable(d, roads(2)) == [a, d] and reachable(e) == [e]
  by_a_list: reachable(home, open) == [a, b, d] and neighbours(a, open) == [b, d]
  by_towns: reachable(home, t for t in Town if t != c and t != a) == [b]
  in_steps: distance(home, d) == 2 and distance(home, home) == 0 and distance(home, e) == none
  to_the_nearest: distance(home, [d, e]) == 2 and distance(home, [d, c]) == 1
  by_length: distance(home, d, r for r in Road by r.length) == 5
  on_own_roads: distance(home, d, r for r in roads(1) by r.length) == 6
  by_a_list_s_lengths: distance(home, d, r for r in open by r.length) == 10
  one_way: reachable(d, r.to for here in Town for r in links(here) if r.from == here) == [d]
  round_the_triangle_and_out: longest(r for r in roads(1) by r.length) == 8 and longest(roads(1)) == 4
  cut_by_a_rival: longest(roads(1), t for t in Town if t != c) == 3
  every_road_once: longest(r for r in Road by r.length) == 21 and longest(r for r in Road if false) == 0
  numbered: distance(Room(1), 4) == 3 and neighbours(link_1_2.to) == [1, 3]
bots:
  near:
    default: true
    prefers: {claim: "-distance(road.from, home)"}
