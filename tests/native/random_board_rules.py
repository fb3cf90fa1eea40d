"""Generated rule files with large boards, and the shapes of chess, Go and Quoridor."""

from __future__ import annotations

import json

from random_rules import Writer

GRIDS = [(9, 9), (10, 7), (13, 5), (12, 11), (8, 8), (5, 4), (17, 16), (65, 1), (3, 22), (1, 9)]


def board_rule_file(seed: int) -> str:
    return json.dumps(BoardWriter(seed).document(), indent=1)


class BoardWriter(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.grid = GRIDS[seed % len(GRIDS)]
        self.functions: dict[str, dict] = {}

    def sometimes(self, forms: list[str], depth: int) -> str | None:
        is_due = depth > 0 and self.random.random() < 0.4
        return self.fill(self.pick(*forms), min(depth, 2) - 1) if is_due else None

    def test(self, depth: int, *names: str) -> str:
        """A test of these cells."""
        outer = list(self.names)
        self.names += [("cell", name) for name in names]
        text = self.truth(depth)
        self.names = outer
        return text

    def cells(self, depth: int) -> str:
        self.made += 1
        a, b, d = (f"{letter}{self.made}" for letter in "abd")
        forms = [
            f"({b} for {a} in neighbours({{cell}}) for {b} in neighbours({a}, diagonal))",
            f"({a} for {d} in {{ways}} for {a} in ray({{cell}}, {d}) while {{test {a}}})",
            f"({b} for {a} in connected({{board}}, {{cell}}) for {b} in neighbours({a}))",
            "reachable({cell}, {paths})",
            *(f"{name}({{cell}})" for name in self.functions if not self.in_bot),
        ]
        return self.sometimes(forms, depth + 1) or super().cells(depth)

    def paths(self, depth: int) -> str:
        self.made += 1
        a, b = f"a{self.made}", f"b{self.made}"
        forms = [
            f"{a} for {a} in Cell if {{test {a}}}",
            f"{b} for {a} in Cell for {b} in neighbours({a}, {{ways}}) if {{test {a} {b}}}",
            f"step({a}, {{way}}) for {a} in Cell",
        ]
        return self.fill(self.pick(*forms), 0)

    def truth(self, depth: int) -> str:
        self.made += 1
        a, b = f"a{self.made}", f"b{self.made}"
        near, seen = (
            self.cell(0),
            f"first({a} for {a} in ray(spot, {self.way(0)}) if height[{a}] > 0)",
        )
        forms = [
            f"(owner[{near}] != none and owner[{near}].number == 1 + small % 2)",
            f"(owner[{near}] == none or points[owner[{near}]] > {{number}})",
            f"({seen} != none and label[{seen}] > {{number}})",
            f"any({{test {b}}} for {a} in connected(owner, {{cell}}) for {b} in neighbours({a}))",
            f"any({{test {a}}} for {a} in {{cells}})",
            f"(count({a} for {a} in {{cells}} if {{test {a}}}) == 0)",
            "(distance({cell}, {cell}, {paths}) == {number})",
            f"(distance({{cell}}, ({a} for {a} in Cell if {{test {a}}}), {{paths}}) != none)",
            "(step({cell}, {way}, 2) == {cell})",
            "(abs({cell}.row - {cell}.row) * abs({cell}.column - spot.column) == 2)",
            "({truth} if label[spot] > 5 else {truth})",
            "({cell} in {cells})",
            "({truth} or after(drop({cell}), {truth}))" if not self.in_bot else "flag",
        ]
        return self.sometimes(forms, depth) or super().truth(depth)

    def rules(self) -> None:
        self.names = [("cell", "at")]
        bodies = [
            "if {truth}:\n  return {cells}\nreturn {cells} + neighbours(at)",
            "let found: list of 600 Cell\nfor s in {cells}:\n  if {test s}:\n    add s to found\n"
            "  if {test s}:\n    break\nadd {cells} to found\nreturn found",
            "let found: list of 600 Cell\nfor d in {ways}:\n  for s in ray(at, d):\n"
            "    add s to found\n    if {test s}:\n      break\nreturn found",
        ]
        for i in range(2):
            self.functions[f"near{i}"] = {"do": self.fill(self.pick(*bodies), 0)}
        super().rules()

    def document(self) -> dict:
        document = super().document()
        document["define"] |= {f"{name}(at)": body for name, body in self.functions.items()}
        document["steps"]["drop(at)"] = (
            "owner[at] = leader\nclock = 0\nlabel[at] = 11 - label[at]\n"
            "for n in neighbours(at):\n  if height[n] == small:\n    clear owner[n]"
        )
        return document
