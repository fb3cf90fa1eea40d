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
