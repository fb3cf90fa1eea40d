# Types and layouts that no bundled game has.
format: 1
name: Every layout
players: 3
components:
  Town: {ring: [north, east, south, west, harbour]}
  Good: [wool, salt, iron]
  Shelf: [upper, lower]
  Bin: {parts: {shelf: Shelf, good: Good}}
  Sea: {grid: [3, 2]}
  Cart: [small, large]
state:
  market: {type: optional Good per Town, start: [wool, salt, iron, salt, wool]}
  mayor: optional Player per Town
  carts: Town per Cart per Player
  stock: {type: 0..9 per Bin, start: 2}
  open: {type: bool per Shelf, start: [true, false]}
  ships: {type: bool per Sea per Player, seen_by: owner}
  route: list of 9 Good
  debts: 0..9 per Player per Good
  trust: bool per Player per Player
  vault: {type: pile of 2 Good per Shelf, seen_by: nobody}
view:
  wealth: sum(stock)
actions:
  drive:
    choose: {cart: Cart, town: Town}
    do: |
      carts[player][cart] = town
      mayor[town] = player
      if count(route) < 9:
        add market[town] to route
  sail:
    choose: {sea: Sea}
    do: ships[player][sea] = true
  trade:
    choose: {partner: Player, gladly: bool, coins: 1..99}
    do: trust[player][partner] = gladly and coins > 1
flow: |
  turns:
    ask player to drive or sail or trade
table:
  show:
    market: {with: mayor, pawns: carts}
    route: {as: ring}
  looks:
    wool: {glyph: 🐑}
