"""A small game that has a name in every kind of place, with an edition, a sheet and a catalogue."""

GAME = """\
format: 1
name: Market
players: 2
parameters:
  goal: {type: 1..30, default: 9, about: Points that *win*., cite: The End}
components:
  Card:
    sheet: cards.csv
    steps: [effect]
  Tool:
    items: {axe: {cost: 1, weight: 2}, farm: {cost: 3, weight: 9}}
state:
  coins:
    type: 0..99 per Player
    start: 9
    about: What each has to spend.
    cite: Money
  held: optional Tool per Player
define:
  price(thing, rebate): max(0, thing.cost - rebate)
actions:
  buy:
    choose: {card: Card}
    require:
      affordable: {rule: "price(card, 0) <= coins[player]", because: Too dear.}
    text: "🛒 {player} buys {card, select, farm {a farm} other {{card}}} for {card.cost}."
    do: |
      let due = price(card, 0)  # in coins
      coins[player] -= due
      tell paid(due)
      card.effect()
  borrow:
    choose: {tool: Tool}
    require: {cheap: tool.cost < 9}
    do: held[player] = tool
events:
  paid: {with: {amount: 0..99}, text: "{amount, plural, one {# coin} other {# coins}} paid."}
flow: |
  turns:
    ask player to buy or borrow
    if coins[player] < goal:
      win player
measures:
  held: count(p for p in Player if held[p] == farm)
bots:
  miser:
    prefers: {buy: 0 - card.cost}
variants:
  rich:
    set: {goal: 3, Card.farm.cost: 1}
    state:
      coins: {type: 0..99 per Player, start: 50}
    remove: [actions.buy.require.affordable]
words:
  de:
    names:
      coins: Münzen
      held: {word: Werkzeug, gender: n}
    texts: {paid: "{amount} bezahlt."}
    because: {buy.affordable: Zu teuer.}
table:
  show: {coins: {piece: counters}}
  looks: {farm: {glyph: 🚜}}
scenarios:
  a farm costs two:
    variants: [rich]
    given: coins[1] = 5
    play: [buy farm]
    expect: coins[1] == 4
    told: {everyone: paid 1}
    sees: {2: "coins[1]"}
  tools are lent:
    play: [borrow farm]
    illegal: [buy black_market]
"""
EDITION = """\
extends: market.yaml
add:
  invariants: {solvent: "all(coins[p] >= 0 for p in Player)"}
actions:
  buy:
    require: {affordable: "card.cost < coins[player]"}
"""
CARDS = """\
Name,Cost,Effect
farm,2,
Black Market,20,"let gain = 1
coins[player] += min(gain, this.cost)"
"""
CATALOGUE = """\
msgctxt "names.coins"
msgid "coins"
msgstr "pièces"

msgctxt "names.held"
msgid "held"
msgstr "outil"

msgctxt "names.black_market"
msgid "Black Market"
msgstr "Marché noir"

msgctxt "state.coins.about"
msgid "What each has to spend."
msgstr "Ce que chacun peut dépenser."

msgctxt "events.paid.text"
msgid ""
"{amount, plural, one {# coin} "
"other {# coins}} paid."
msgstr "\\"Payé\\" : {amount}."
"""
FILES = {"market.yaml": GAME, "deluxe.yaml": EDITION, "cards.csv": CARDS, "market.fr.po": CATALOGUE}


def lay_out(editor, game=GAME, newline="\n"):
    """Only the game is open."""
    for name, text in FILES.items():
        editor.save(name, text.replace("\n", newline))
    editor.type("market.yaml", game.replace("\n", newline))
