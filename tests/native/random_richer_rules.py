"""Adds to the generated rule files: functions, `after`, offers, subsets, teams and the like.

These make a program several times larger, so they have seeds of their own.
"""

from __future__ import annotations

import json

from random_rules import Writer

TIES = {"ties": ["points[player] % 2", "player == leader"]}
TEAMS = {"team": "first(s for s in Suit if s.worth > (player.number + wide) % 5 - 2)"}
FUNCTION = """\
let tally: 0..2 per Cell = height
let rest = {number} % 30
for near in neighbours(at) if {truth}:
  tally[near] = k % 3
  if tally[near] == label[near]:
    return rest
while rest > 1:
  rest = rest // 2
  if {truth}:
    break
return sum(tally) + rest"""
HALVINGS = """\
let found: list of 6 0..39
let rest = n
while rest > 0:
  add rest to found
  rest = rest // 2
return found"""
NUDGE = """\
owner[at] = leader
height[at] = {triable} % 3
wide = {triable} % 601 - 300
for near in neighbours(at) if owner[near] != none and k == 1:
  for joined in connected(owner, near):
    label[joined] = k
if count(bag) < 6:
  add trump to bag
if k > 2:
  nudge(at, k - 1)"""
NUMBERS = [
    "((small - 2) ** ({number} % 4))",
    "2 ** small",
    "copies({suit}, trail)",
    "copies(position(owner, wide, bag), history)",
    "(position({board}, {number}) % 7)",
    "best(n for n in 0..5 by [n % (small + 1), -n])",
    "ledger",
]
STATEMENTS = [
    "if count(trail) > small:\n  trump = take trail[small + 1]",
    "if count(history) < 6:\n  add position(owner, wide, bag) to history",
    "ledger = {number} % 7",
    "nudge({cell}, {number} % 5)",
]
OFFERS = [
    "player may shove or pay(2)",
    "player may pay(small + 1) or shove up to 2 times else: flag = true",
    "player may shove while wide % 3 == 0",
    "ask everyone at once to pay(3) or decline",
]


PATHS = [
    "count(reachable({cell}, {loop cell cell}))",
    "sum(c.number for c in reachable({cell}, {cells}))",
    "count(neighbours({cell}, {loop cell cell}))",
    "count(reachable({cell}, step(here, {way}) for here in Cell if height[here] != small))",
    "(1 if {cell} in reachable({cell}, c for c in Cell if owner[c] != {seat}) else 0)",
    "(1 if distance({cell}, {cells}, {loop cell cell}) == small else 0)",
    "distance({cell}, {cell}, c for c in Cell by label[c])",
    "distance({cell}, {cell})",
    "(1 if step({cell}, {number} % 3, small - 2) == {cell} else 0)",
    "(distance({suit}, {suit}, r for r in Link by r.length + small) % 5)",
    "longest((r for r in Link if r.length != small by r.length), {suits})",
    "count(reachable({suit}, links({suit})))",
    "{suit}.luck",
    "sum({suit}.cost * small - stock)",
    "(1 if stock >= {suit}.cost or bag >= {suit}.cost else 0)",
]
CARDS = [
    "{suit}.effect({number} % 3)",
    "if stock >= trump.cost:\n  stock -= trump.cost",
    "stock = (stock + {suit}.cost) % 9",
    "deal up to {number} % 3 from cards to hand[{seat}]",
    "if bag >= trump.cost:\n  remove trump.cost from bag\nelse:\n  bag = {suit}.cost",
]


def component_rule_file(seed: int) -> str:
    return json.dumps(ComponentWriter(seed).document(), indent=1)


def richer_rule_file(seed: int) -> str:
    return json.dumps(RicherWriter(seed).document(), indent=1)


class RicherWriter(Writer):
    may_try = False

    def now(self, chance: float) -> bool:
        return self.random.random() < chance

    def number(self, depth: int) -> str:
        if depth <= 0 or not self.now(0.25):
            return super().number(depth)
        tried = ["after(nudge({cell}, {number} % 5), {triable})"] * self.may_try
        return self.fill(self.pick(*NUMBERS, *tried), depth - 1)

    def triable(self, depth: int) -> str:
        """A number that an `after` can work out, which rules `fits` out."""
        text = self.number(depth)
        uses_fits = "fits(" in text or any(head[:6] in text for head in self.definitions)
        return self.triable(depth) if uses_fits else text

    def numbers(self, depth: int) -> str:
        more = "(cards + [small])", "sorted(n for n in cards by [n % 3, -n])", "halvings(wide % 40)"
        return self.pick(*more) if self.now(0.4) else super().numbers(depth)

    def suits(self, depth: int) -> str:
        more = "sorted(trail)", "(trail + bag)"
        return self.pick(*more) if self.now(0.3) else super().suits(depth)

    def statement(self, depth: int) -> list[str]:
        if not self.now(0.15):
            return super().statement(depth)
        risks = ["remove trail[2]", "wide = wide ** small"] * self.risky
        return self.fill(self.pick(*STATEMENTS * 3, *risks), 2).split("\n")

    def rules(self) -> None:
        self.names = [("cell", "at"), ("number", "k")]
        self.nudge = {"depth": 3 - self.risky, "do": self.fill(NUDGE, 1)}
        self.definitions["worth3(at, k)"] = {"do": self.fill(FUNCTION, 1)}
        self.may_try = True
        super().rules()

    def document(self) -> dict:
        game = super().document()
        self.names = [("seat", "player")]
        pool = self.pick("bag", "trail", "trail + bag")
        game["actions"]["shove"] = {
            "choose": {"at": self.fill("({loop cell cell})", 1)},
            "require": {"gains": self.fill("after({triable} + wide) % 3 != small", 1)},
            "do": "nudge(at, small)\nif not empty(trail):\n  trump = take trail",
        }
        game["actions"]["pay(most)"] = {
            "choose": {"some": f"subsets({pool}, small // 2..most)"},
            "require": {"odd": self.fill("(sum(s.worth for s in some) + {number}) % 3 != 0", 1)},
            "do": "for s in some:\n  ledger = (2 * ledger + s.number) % 7",
        }
        game["flow"] += f"\n  {self.pick(*OFFERS)}"
        game["state"]["ledger"] = {"type": "0..6", "internal": True}
        game["state"]["history"] = "list of 6 Position"
        game["define"]["halvings(n)"] = {"do": HALVINGS}
        game["steps"]["nudge(at, k)"] = self.nudge
        game["result"] |= self.pick(TIES, TEAMS, TIES | TEAMS)
        game["measures"]["won"] = "p in winners for p in Player if points[p] % 2 == 0"
        game["bots"]["keen"]["prefers"] |= {"pay": "copies(moon, some)", "shove": "after(wide)"}
        return game


class ComponentWriter(Writer):
    """Suits carry code, amounts and a value that is found in play, and are the places of a map."""

    def number(self, depth: int) -> str:
        if depth <= 0 or self.random.random() > 0.3:
            return super().number(depth)
        return self.fill(self.pick(*PATHS), depth - 1)

    def statement(self, depth: int) -> list[str]:
        if self.random.random() > 0.2:
            return super().statement(depth)
        risks = ["stock -= {suit}.cost"] * self.risky
        return self.fill(self.pick(*CARDS * 2, *risks), 1).split("\n")

    def document(self) -> dict:
        game = super().document()
        self.names = [("suit", "this"), ("number", "k")]
        sun, moon, star = (suit := game["components"]["Suit"])["ring"].values()
        again = self.fill("if k > 0:\n  repeat 2: {suit}.effect(k - 1)", 1)
        sun |= {"effect": f"{again}\nspot = chance Cell", "cost": {"sun": 1, "star": 2}, "luck": 2}
        moon |= {"effect": self.fill("wide = {number} % 300\nask leader to rest", 1)}
        moon |= {"cost": {"moon": 1}, "luck": "this.worth * wide"}
        star |= {"luck": "count(bag)", "bonus": "small = (small + this.worth + 1) % 4"}
        suit["steps"] = {"effect(k)": {"depth": 3 - self.risky}, "bonus": {}}
        suit["links"] = [["sun", "moon", 1], ["moon", "star", 2], ["star", "sun", 3]] * 2
        game["state"]["stock"] = {"type": "0..8 per Suit", "start": {"sun": 2, "star": 5}}
        game["actions"]["one"]["require"]["tried"] = "after(trump.bonus(), small != 3)"
        game["flow"] += "\n  trump.effect(small % 3)"
        game["flow"] += "\n  stock += {moon: 1 if stock[moon] < 8 else 0}"
        return game
