"""A small game, and ways to read it after an edit."""

from interpreter.diagnostics import RulesError, Source
from interpreter.limits import Limits
from interpreter.read import rules_from_sources
from interpreter.read.nodes import plain

GAME = """\
format: 1
name: Käse
players: 2..4
parameters:
  goal: {type: 1..30, default: 21, try: [5, 9]}
components:
  Answer: [yes, no, on]
  Seat: {ring: 3, try: [4]}
state:
  sticks: 0..goal
define:
  left(n): sticks - n
setup:
  constraints:
    some: sticks > 0
actions:
  pick:
    choose: {number: 1..3}
    require:
      enough:
        rule: number <= sticks
        because: Too few.
    do: |
      sticks -= number
      if sticks == 0:
        win player
  pass:
events:
  done: All gone.
flow: |
  turns:
    ask player to pick
words:
  de:
    because: {enough: Zu wenige.}
    texts: {done: Alle weg.}
"""
DEFAULTS = Limits()


def read(*texts, limits=DEFAULTS):
    return rules_from_sources([Source(f"{n}.yaml", text) for n, text in enumerate(texts)], limits)


def edited(old, new):
    assert GAME.count(old) == 1
    return GAME.replace(old, new)


def meaning(rules, *variants):
    document, diagnostics = rules.resolve(variants)
    assert rules.diagnostics == diagnostics == []
    return plain(document)


def mistakes(*texts, limits=DEFAULTS):
    try:
        return read(*texts, limits=limits).diagnostics
    except RulesError as problem:
        return problem.diagnostics


def pointed_at(span):
    return span.source_line[span.column - 1 :]
