format: 1
name: Stocking piles
players: 2
components:
  Coin: [copper, silver, gold]
  House:
    items: {hut: {cost: {copper: 2, gold: 1}}}
state:
  purse: {type: pile of Coin per Player, start: {copper: 3, gold: 1}}
  bank: pile of 9 Coin
  row: {type: list of 9 Coin, start: {gold: 1, copper: 2}}
  taken: list of 9 Coin
  up: {type: 0..3, start: 2}
flow: |
  move hut.cost from purse[1] to bank
  add {silver: up, gold: -up} to bank
  purse[2] = {silver: up + 1}
  deal up from row to taken
  deal up to 5 from row to taken
  deal up to up from row to taken
  deal up to up from purse[2] to purse[1]
measures:
  paid_and_added: bank == [copper, copper, silver, silver, gold]
  a_list_is_in_the_items_order: taken == [gold, copper, copper] and empty(row)
  no_more_than_asked: purse[1] == [copper, silver, silver] and purse[2] == [silver]
