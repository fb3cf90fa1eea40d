"""Writes a rule file from a seed. It is well typed, and makes no sense as a game.

The shapes that the native engine treats specially (masks, rays, products, lines) come up often,
beside ones that only just miss them. A `risky` file also holds rules that can fault.
"""

from __future__ import annotations

import json
import random

GRIDS = [(3, 3), (4, 3), (2, 2), (5, 5), (7, 6), (8, 8), (1, 7), (9, 1), (4, 4), (9, 8), (6, 2)]
DIRECTIONS = ["north", "east", "south", "west", "north_east", "south_west", "south_east"]
HUGE = 2**62


def rule_file(seed: int) -> str:
    return json.dumps(Writer(seed).document(), indent=1)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.risky = seed % 3 == 0
        self.players = self.pick(1, 2, 2, 2, 3, 4)
        self.grid = self.pick(*GRIDS)
        self.names: list[tuple[str, str]] = []  # (type, name) of what is in scope
        self.made = 0
        self.in_bot = False
        self.steps: dict[str, str] = {}
        self.definitions: dict[str, str] = {}

    def pick(self, *options):
        return self.random.choice(options)

    def form(self, depth: int, leaves: list[str], others: list[str], risks: list[str]) -> str:
        """Fills in a template. A hole names the method that fills it, and its arguments."""
        forms = others if depth > 0 and self.random.random() < 0.8 else leaves
        if risks and self.risky and depth > 0 and self.random.random() < 0.04:
            forms = risks
        return self.fill(self.pick(*forms), depth - 1)

    def fill(self, template: str, depth: int) -> str:
        text, *holes = template.split("{")
        for hole in holes:
            kind, rest = hole.split("}")
            function, *arguments = kind.split()
            text += getattr(self, function)(depth, *arguments) + rest
        return text

    def named(self, kind: str) -> list[str]:
        """The names of that type, weighted towards the innermost."""
        found = [name for each, name in self.names if each == kind]
        return found + found[-1:] * 6

    def fresh(self, kind: str) -> str:
        self.made += 1
        self.names.append((kind, f"{kind}{self.made}"))
        return self.names[-1][1]

    def loop(self, depth: int, element: str, over: str = "") -> str:
        """The inside of a comprehension, whose values have the type `element`."""
        outer, clauses = list(self.names), ""
        for _ in range(self.pick(1, 1, 1, 2)):
            kind = over or self.pick("cell", "cell", "cell", "number", "way", "seat", "suit")
            source = getattr(self, f"{kind}s")(depth - 1)
            clauses += f" for {self.fresh(kind)} in {source}"
            for _ in range(self.pick(0, 1, 1, 2)):
                clauses += f" {self.pick('if', 'if', 'if', 'while')} {self.truth(depth)}"
        value = self.named(element)[-1] if over == element else getattr(self, element)(depth)
        self.names = outer
        return value + clauses

    def cell(self, depth: int) -> str:
        return self.form(
            depth - 1,
            [*self.named("cell"), "spot", "Cell.last"],
            ["({cell} if {truth} else {cell})", *self.named("cell")],
            ["step({cell}, {way})", "first({loop cell cell})", "Cell({number}, 1 + small)"],
        )

    def cells(self, depth: int) -> str:
        near = ["ray({cell}, {way})", "neighbours({cell})", "neighbours({cell}, {ways})"]
        return self.form(
            max(depth, 1),
            ["Cell"],
            ["Cell", "Cell", "ray({cell}, {way})", *near, "connected({board}, {cell})"],
            [],
        )

    def board(self, depth: int) -> str:
        return self.pick("owner", "owner", "height", "label")

    def way(self, depth: int) -> str:
        leaves = [*self.named("way"), self.pick(*DIRECTIONS)]
        return self.form(depth, leaves, ["opposite({way})", *leaves], [])

    def ways(self, depth: int) -> str:
        sides = "(d for d in Direction if d.up == (1 if {seat} == Player.first else -1))"
        return self.fill(self.pick("Direction", "orthogonal", "diagonal", sides), 0)

    def seat(self, depth: int) -> str:
        leaves = [*self.named("seat"), "Player.first", "leader"]
        return self.form(depth, leaves, ["next({seat})", *leaves], ["owner[{cell}]"])

    def seats(self, depth: int) -> str:
        return "Player"

    def suit(self, depth: int) -> str:
        leaves = [*self.named("suit"), "trump", "moon"]
        return self.form(depth, leaves, ["next({suit}, {number})", *leaves], ["last(trail)"])

    def suits(self, depth: int) -> str:
        return self.pick("Suit", "Suit", "trail", "bag", "unique(bag)")

    def numbers(self, depth: int) -> str:
        dynamic = ["small..({number} % 7)", "({number} % 5)..9", "cards", "hand[{seat}]"]
        return self.fill(self.pick("(1..3)", "(-2..9)", "(0..70)", *(f"({d})" for d in dynamic)), 1)

    def number(self, depth: int) -> str:
        leaves = ["small", "wide", "height[{cell}]", "label[{cell}]", "{cell}.row", "{cell}.column"]
        return self.form(
            depth,
            [*self.named("number"), *leaves, str(self.random.randint(0, 4)), "{suit}.worth"],
            [
                *(f"({{number}} {op} {{number}})" for op in "+-*"),
                "({number} // -3)",
                "({number} % (small + 1))",
                "({number} // (small - 4))",
                "({number} % (small - 4))",
                "max({number}, {number})",
                "abs({number})",
                "({number} if {truth} else {number})",
                "count({loop cell cell})",
                "count({loop seat})",
                "sum({loop number})",
                "line({board}, {cell})",
                "points[{seat}]",
                "{way}.right",
                "count(bag)",
                *self.uses(self.definitions) * 2,
            ],
            ["({number} // {number})", f"({{number}} * {HUGE})", "min({loop number})"],
        )

    def truth(self, depth: int) -> str:
        holder = ["owner[{cell}] == none", "owner[{cell}] == {seat}", "owner[{cell}] != {seat}"]
        plain = ["flag", "height[{cell}] < 2", "label[{cell}] > small", "{cell}.column == small"]
        others = [
            *(f"{{number}} {op} {{number}}" for op in ("==", "!=", "<", ">=")),
            *holder,
            "{truth} and {truth}",
            "{truth} or {truth}",
            "not {truth}",
            "any({loop truth})",
            "all({loop truth})",
            "distinct({loop number})",
            "same({loop suit})",
            "first({loop seat}) == {seat}",
            "{pick_one}({loop number}) == {number}",
            "last({loop cell cell}) == {cell}",
            "line({board}, {cell}) {pick_order} {pick_length}",
            "{cell} in {cells}",
            "{suit} in {suits}",
            "{number} in cards",
            "{number} in hand[{seat}]",
            "any(n > {number} for n in hand[{seat}])",
            "seen[{seat}][{cell}]",
            "any(first(owner[c] for c in ray({cell}, d) if owner[c] != {seat}) == {seat}"
            " for d in {ways})",
            "step({cell}, {way}) != none",
            "{cell}.row == {cell}.column",
            "sometimes(40)" if self.in_bot else "fits(seal[{suit}], {number} % 3)",
            "flag" if self.in_bot else "fits(rank[{suit}], {suit})",
        ]
        risks = ["owner[step({cell}, {way})] == none", "trail[small + {number}] == moon"]
        return f"({self.form(depth, holder + plain, others, risks)})"

    def pick_one(self, depth: int) -> str:
        return self.pick("min", "max", "first", "last")

    def pick_order(self, depth: int) -> str:
        return self.pick(">=", ">", "<", "<=", "==")

    def pick_length(self, depth: int) -> str:
        return self.pick("2", "3", "4")

    def statements(self, depth: int, count: int) -> list[str]:
        outer = list(self.names)
        lines = [line for _ in range(count) for line in self.statement(depth)]
        self.names = outer
        return lines

    def statement(self, depth: int) -> list[str]:
        if depth and self.random.random() < 0.3:
            outer = list(self.names)
            head = self.fill(self.pick("if {truth}:", "if {truth}:", "repeat small:", ""), 2)
            if not head:
                source = self.fill("({loop cell cell})", 1)
                head = f"for {self.fresh('cell')} in {source}:"
            body = self.statements(depth - 1, self.pick(1, 1, 2))
            self.names = outer
            lines = [head, *(f"  {line}" for line in body)]
            for _ in range(self.pick(0, 0, 1, 3) if head.startswith("if") else 0):
                lines.append(self.fill(self.pick("elif {truth}:", "elif (chance 0..2) == 0:"), 1))
                lines += [f"  {line}" for line in self.statements(0, 1)]
            return lines
        forms = [
            *["owner[{cell}] = {seat}"] * 4,
            "owner[{cell}] = none",
            "height[{cell}] = {number} % 3",
            "label[{cell}] = {number} % 12",
            "small = {number} % 4",
            "wide = {number} % 601 - 300",
            "points[{seat}] = {number} % 5000",
            "flag = {truth}",
            "leader = {seat}",
            "spot = chance Cell",
            "trump = chance [sun, sun, moon, star]",
            "if count(bag) < 6:\n  add {suit} to bag",
            "if not empty(bag) and count(trail) < 5:\n  add take bag to trail",
            "if not empty(cards):\n  wide = take cards",
            "shuffle trail",
            "seen[{seat}][{cell}] = {truth}",
            "if not empty(cards):\n  deal 1 from cards to hand[{seat}]",
            "while wide > 0 and {truth}:\n  wide = wide // 2",
            "height = {number} % 3",
            "clear owner",
            "small = chance (1 + height[c] for c in Cell)",
            "rotate owner, label by {number}",
            "seal[{suit}] = {number} % 3",
            "rank[{suit}] = {suit}",
            "clear seal",
            "clear rank[{suit}]",
            "tell news({cell}, {number} % 9) to {seat}",
            "if {truth} and wide % 7 == 0:\n  win {seat}",
            *self.uses(self.steps) * 3,
        ]
        risks = [
            "small += {number}",
            "remove {suit} from bag",
            "add {suit} to trail",
            "spot = chance ({loop cell cell})",
        ]
        return self.form(3, forms, forms, risks * 2).split("\n")

    def uses(self, rules: dict[str, str]) -> list[str]:
        """Templates that use each of the rules so far, unless a bot would."""
        heads = [] if self.in_bot else rules
        return [head.replace("at, k", "{cell}, {number} % 5") for head in heads]

    def rules(self) -> None:
        """Definitions and steps, each of which may use those before it."""
        self.names = [("cell", "at"), ("number", "k")]
        for i in range(3):
            self.definitions[f"worth{i}(at, k)"] = self.fill("({number} + {number}) % 50", 2)
        for i in range(3):
            lines = self.statements(1, 2)
            more = self.pick("ask leader to rest", "if {truth}:\n  stop", "spot = chance Cell")
            lines += [self.fill(more, 1), "label[at] = k"]
            self.steps[f"work{i}(at, k)"] = "\n".join(lines)

    def action(self) -> dict:
        self.names = [("seat", "player")]
        choose = {}
        for _ in range(self.pick(0, 1, 1, 2, 2)):
            kind = self.pick("cell", "cell", "cell", "number", "suit", "way")
            source = self.pick(f"{{{kind}s}}", f"{{loop {kind} {kind}}}")
            if ("cell" in dict(self.names)) and kind == "cell":
                source = self.pick(f"neighbours({self.names[-1][1]}, {{ways}})", source)
                source = source if self.names[-1][0] == "cell" else "{cells}"
            domain = self.fill(source, 1)
            choose[self.fresh(kind)] = domain
        self.arguments = self.names[1:]
        require = {f"rule{i}": self.truth(self.pick(0, 1, 2)) for i in range(self.pick(0, 1, 1, 2))}
        return {"choose": choose, "require": require, "do": "\n".join(self.statements(2, 3))}

    def document(self) -> dict:
        self.rules()
        actions, prefers = {}, {}
        for name in ("one", "two", "three"):
            actions[name] = self.action()
            self.in_bot = True
            prefers[name] = self.fill("{number} + (liking if {truth} else 0)", 1)
            self.in_bot = False
        actions["rest"] = {"do": "flag = not flag"}
        self.names = [("seat", "player")]
        asks = [
            "ask player to one or two or three or rest",
            "ask player to one otherwise two or rest",
            "ask player to three otherwise rest",
            "if can(next(player), two):\n    ask next(player) to two\n  ask player to one or rest",
            "ask everyone at once to two or rest",
            "race everyone to one or rest or wait until flag\n  flag = false",
            *["ask player to one or three"] * self.risky,
        ]
        turn = [self.pick(*asks), *self.statements(1, 1), "if flag and small == 1:\n    again"]
        flow = f"turns until clock == {self.pick(4, 7)}:\n  clock += 1\n  " + "\n  ".join(turn)
        score = self.number(1)
        self.names = []
        setup = "arrange seal, rank\ncards = 1..14\nadd Suit to bag\n"
        setup += "for p in Player:\n  deal 3 from cards to hand[p]\n"
        scatter = (
            "for c in Cell if (c.number * (wide + 301)) % 7 < 4:\n"
            "  owner[c] = Player(1 + (c.number * wide // 11) % players)\n"
            "  seen[owner[c]][c] = c.number * wide % 3 > 0\n"
            "  height[c] = (c.number * wide // 5) % 3\n"
            "  label[c] = (c.number * wide // 3) % 12"
        )
        setup += "let drawn = chance 0..600\nwide = drawn - 300\n"
        return {
            "format": 1,
            "name": "Generated",
            "players": self.players,
            "components": {
                "Cell": {self.pick("grid", "grid", "hex"): list(self.grid)},
                "Suit": {
                    "ring": {"sun": {"worth": 3}, "moon": {"worth": -1}, "star": {"worth": 0}}
                },
            },
            "state": {
                "owner": "optional Player per Cell",
                "height": "0..2 per Cell",
                "label": "0..11 per Cell",
                "points": "0..5000 per Player",
                "small": "0..3",
                "wide": "-300..300",
                "clock": "0..9",
                "flag": "bool",
                "spot": "Cell",
                "leader": "Player",
                "trump": "Suit",
                "bag": "pile of 6 Suit",
                "trail": "list of 5 Suit",
                "cards": "pile of 1..14",
                "hand": "pile of 1..14 per Player",
                "seen": "bool per Cell per Player",
                "seal": "0..2 per Suit",
                "rank": "Suit per Suit",
            },
            "setup": {
                "constraints": {"sealed": "sum(seal) in [2, 3]", "ranked": "distinct(rank)"},
                "do": setup + scatter,
            },
            "events": {"news": {"with": {"place": "Cell", "size": "0..8"}, "text": "News."}},
            "define": self.definitions,
            "steps": self.steps,
            "actions": actions,
            "flow": flow,
            "result": {"score": score, "best": self.pick("highest", "lowest")},
            "measures": {
                "told": "times(news)",
                **{f"number{i}": self.number(3) for i in range(2)},
                **{f"cells{i}": self.fill("sum({sieved})", 2) for i in range(3)},
            },
            "bots": {
                "keen": {
                    "memory": {"liking": "0..8"},
                    "notices": {"news": "if sometimes(70):\n  liking = size"},
                    "prefers": prefers,
                    "pace": "1 + liking",
                }
            },
        }

    def sieved(self, depth: int) -> str:
        """A fingerprint of the cells that pass a test."""
        name = self.fresh("cell")
        text = f"{name}.number * {name}.number for {name} in Cell if {self.truth(depth)}"
        self.names.pop()
        return text
