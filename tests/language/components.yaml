format: 1
name: Items, attributes, rings and products
players: 3
components:
  Sign:
    items:
      rock: {beats: scissors, weight: 3, hard: true}
      paper: {beats: rock}
      scissors: {beats: paper, weight: 1}
  Stuff: [paper, glass]
  Season: {ring: [spring, summer, autumn, winter]}
  Hour: {ring: 12}
  Card: {parts: {suit: Stuff, rank: 2..4}}
  Town:
    items: {a: {roads: [b, c]}, b: {roads: [a]}, c: {}}
  颜色: [红, 绿]
state:
  sign: Sign
  season: {type: Season, start: winter}
  hour: {type: Hour, start: 11}
  card: {type: Card, start: glass.3}
  town: Town
  grün: {type: 颜色, start: 绿}
  three: {type: 0..9, start: 3}
flow: draw
measures:
  attributes: sign.beats == scissors and sign.beats.beats == paper and sign.weight == 3
  missing_attributes: Sign.paper.weight == none and not scissors.hard and sign.hard
  context_settles_a_name: paper != sign and card.suit != paper
  rings_wrap: next(season) == spring and previous(season, 5) == autumn and next(hour, three) == 2
  others_end: next(sign, three) == none and previous(sign) == none and next(sign) == paper
  numbering: season.number == 4 and Season(three) == autumn and Season.last == season
  products: card == Card(glass, three) and card.rank == 3 and card.number == 5
  order: season > summer and card < glass.4
  lists_as_attributes: town.roads == [b, c] and empty(c.roads) and a in b.roads
  any_script: grün == 绿
  seats: players == 3 and next(Player(three)) == 1 and count(everyone) == 3
