format: 1
name: A `per` variable is picked from by its index, however it is reached
players: 2
components:
  Side: [left, right]
state:
  tracks: {type: 0..9 per 0..2 per Player, start: [[1, 2, 3], [4, 5, 6]]}
  spare: {type: 0..9 per 0..2, start: [7, 8, 9]}
  mine: {type: 0..9 per Side, start: [1, 2]}
  yours: {type: 0..9 per Side, start: [3, 4]}
  hands: pile of 2 Side per Player
  bag: {type: pile of Side, start: [left, right]}
  swapped: bool
  copied: 0..9
  still_a_pile: bool
define:
  leader: best(p for p in Player by sum(tracks[p]))
  track(p): tracks[p]
  hand(p): hands[p]
flow: |
  add left to hand(leader)
  let either = spare if swapped else tracks[1]
  either[0] += 4
  copied = either[0]
  let kept = s for s in bag if not swapped
  still_a_pile = kept == [right, left]
measures:
  through_a_definition: track(leader)[1] == 5
  changed_through_a_definition: hands[2] == [left]
  through_a_condition: (spare if swapped else tracks[1])[1] == 2
  by_item: (yours if swapped else mine)[right] == 2
  through_a_let: copied == 5 and tracks[1][0] == 1
  piles_stay_unordered: still_a_pile and (bag if not swapped else hands[1]) == [right, left]
