format: 1
name: Moving things between piles and lists
players: 2
components:
  Card: [ace, king, queen, jack]
state:
  deck: {type: list of 8 Card, start: [ace, king, queen, jack, king]}
  hand: pile of 8 Card per Player
  top: optional Card
  mixed: {type: list of 6 Card, start: [ace, ace, king, queen]}
  bag: {type: pile of Card, start: Card}
  drawn: list of Card
  spare: list of 8 Card
  copy: list of 8 Card
flow: |
  top = take deck
  remove king from deck
  add [ace, ace] to deck
  deal 2 from deck to hand[1]
  move ace from hand[1] to hand[2]
  move (c for c in deck if c != queen) from deck to spare
  let before = spare
  move spare to hand[2]
  copy = before
  shuffle mixed
  deal 3 from bag to drawn
measures:
  take_gives_the_top: top == king
  what_is_left: deck == [queen] and empty(spare)
  hands: hand[1] == [ace] and hand[2] == [ace, ace, jack]
  let_copies: copy == [ace, jack]
  shuffle_keeps_all: count(mixed) == 4 and count(c for c in mixed if c == ace) == 2 and queen in mixed
  dealing_takes_without_putting_back: distinct(drawn) and count(bag) == 1 and first(bag) not in drawn
