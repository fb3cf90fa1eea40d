"""How to write what rulebooks say in other words. These are hints for code that cannot be read."""

from __future__ import annotations

import re

LONGEST = 300  # characters of a line
# The word at which reading stopped, what its line looks like, and the hint.
_IDIOMS = (
    ("times", r"^repeat (.+) times:", r"write `repeat \1:`"),
    (r"\w+", r"^for (?:each|every|all) (\w+) in", r"write `for \1 in ...`"),
    (r"\w+", r"^deal (.+) \w+ from (.+) to (\S+)$", r"write `deal \1 from \2 to \3`"),
    (r"\w+", r"^deal .* to (?:each|every|all) ", "deal to each in a loop: `for p in Player:`"),
    (r"\w+", r"^draw (\w+) from (\S+)", r"write `deal \1 from \2 to ...`"),
    (r"\w+", r"^(?:re)?fill (\S+) from (\S+)", r"write `deal up to ... from \2 to \1`"),
    (",", r"^ask .* to |^\S+ may ", "put `or` between the actions"),
    ("twice|[0-9]+", r"^ask .* (twice|times)$", "put the `ask` under `repeat 2:`, or the like"),
    (",", r"(\w+)\[(\w+), *(\w+)\]", r"each index has its own brackets: `\1[\2][\3]`"),
    ("by", r"(sorted|best)\((\S+) by", r"name each value: `\1(x for x in \2 by ...)`"),
    ("except|but", r"(\S+) (?:except|but) (\S+)", r"write `x for x in \1 if x != \2`"),
    ("of", r"^([0-9]+) of (\S+)$", r"to choose several, write `subsets(\2, \1)`"),
    (
        r"\w+",
        r"^([0-9]+) ([A-Z]\w*)$",
        r"write `pile of \1 \2`, or `list of \1 \2` to keep an order",
    ),
    (r"\w+", r"^(?:most|fewest) (\w+)$", r"write a number for each `player`, as in `\1[player]`"),
    (
        "",
        r"^(\S+) if (?!.* else )",
        r"add `else ...`; or to pick some, write `x for x in \1 if ...`",
    ),
    (r"[-+]", r"^([-+])([0-9]+) (\w+)$", r"say what changes, as in `\3[player] \1= \2`"),
)


def hint(word: str, line: str) -> str:
    """Empty if the line is like none that is known."""
    for stop, pattern, advice in _IDIOMS if len(line) <= LONGEST else ():
        if re.fullmatch(stop, word) and (found := re.search(pattern, line.strip())):
            return found.expand(advice)
    return ""
