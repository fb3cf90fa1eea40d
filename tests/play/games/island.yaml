format: 1
name: Island
players: 2
components:
  Good: [wood, clay]
  Kind: [tool, spell]
  Card:
    texts: [text]
    items:
      axe: {kind: tool, cost: {wood: 2, clay: 1}, fame: 3, copies: 1, text: "Chop <b>twice</b>."}
      saw: {kind: tool, cost: {wood: 1}, fame: 0, copies: 1}
      curse: {kind: spell, cost: {clay: 4}, fame: 7, copies: 1, text: A secret.}
  Town:
    items:
      alder: {column: 1, row: 1}
      birk: {column: 3, row: 1}
      crag: {column: 2, row: 2}
    links: [[alder, birk, 3], [birk, crag, 0], [birk, crag, 5]]
    link: Road
state:
  shop: {type: pile of Card, start: card for card in Card if card != curse for n in 1..card.copies}
  box: {type: pile of Card, start: [curse], seen_by: nobody}
  owner: optional Player per Road
  mayor: optional Player per Town
  at: Town per Player
  fame: 0..99 per Player
view:
  toll: 2 * road.length for road in Road
actions:
  buy:
    choose: {card: shop}
    do: fame[player] += card.fame
  build:
    choose: {road: Road}
    do: owner[road] = player
  rule:
    choose: {town: Town}
    do: mayor[town] = player
flow: |
  ask 1 to buy
  ask 1 to build
  ask 1 to rule
  ask 1 to buy
table:
  show:
    owner: {with: [length, toll], pawns: at}
    mayor: {as: map}
  looks:
    tool: {glyph: 🔨, colour: peru}
words:
  de:
    names:
      axe: {word: Axt, text: Hacke zweimal.}
      cost: Kosten
      wood: Holz
      clay: Lehm
      alder: Erle
