format: 1
name: Amounts
players: 2
components:
  Terrain: [wood, clay, ore, sea]
  Resource: [wood, clay, ore]
  House:
    items:
      hut: {cost: {wood: 2, clay: 1}}
      keep: {cost: {wood: 1, ore: 9}}
      tent: {}
state:
  stock: {type: 0..9 per Resource per Player, start: {wood: 5, clay: 2}}
  bank: 0..30 per Resource
  cards: {type: pile of 5 Resource, start: [wood, wood, clay]}
define:
  discounted(house):
    do: |
      let price = house.cost
      price[wood] = 0
      return price
steps:
  pay(price): |
    stock[player] -= price
    bank += price
actions:
  build:
    choose: {house: House}
    require:
      affordable: stock[player] >= house.cost
      real: sum(house.cost) > 0
    do: pay(house.cost)
flow: |
  while can(1, build):
    ask 1 to build
  stock[2] += {ore: stock[2][clay] + 1, wood: -1}
  bank += bank
measures:
  two_huts: stock[1] == [1, 0, 0]
  doubled: bank == 4 * hut.cost and bank // 2 == [4, 2, 0]
  a_literal: "stock[2] == {wood: 4, clay: 2, ore: 3}"
  entries: hut.cost[wood] == 2 and hut.cost[ore] == 0 and sum(tent.cost) == 0
  every_entry: stock[1] <= stock[2] and not stock[2] >= keep.cost and not stock[2] <= keep.cost
  sums: hut.cost + keep.cost - stock[1] == [2, 1, 9]
  lacking: max(0, keep.cost - stock[2]) == [0, 0, 6] and min(hut.cost, keep.cost) == [1, 0, 0]
  from_a_function: discounted(hut)[clay] == 1 and discounted(hut) <= hut.cost
  a_pile_counts: cards >= hut.cost and not cards >= keep.cost
