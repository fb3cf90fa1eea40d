"""Mutates the code in our own rule files."""

import re
from contextlib import suppress
from pathlib import Path

import pytest

from interpreter import Limits, RulesError
from interpreter.diagnostics import Source, Span
from interpreter.engine.autoplay import Autoplay
from interpreter.game import Game, Options
from interpreter.play.lineup import Lineup
from interpreter.read import rules_from_sources
from interpreter.read.nodes import Text
from interpreter.syntax import tree
from interpreter.syntax.parser import parse

HERE = Path(__file__).parent
FILES = [*sorted(HERE.glob("*.yaml")), *sorted((HERE.parents[1] / "rules").rglob("*.yaml"))]
TOKEN = re.compile(r"\w+|[-+*/%=<>!.]+")
ODD = ["0", "-1", "99999999999", "none", "player", "everyone", "[]", "(1..0)", "true", "Player"]
LIMITS = Limits(loop_steps=300_000, operations=20_000, game_moves=25, diagram_steps=50_000)


def mutate(text, rng):
    for _ in range(rng.choice([1, 1, 2])):
        spots = [m for m in TOKEN.finditer(text) if text[m.end() : m.end() + 1] != ":"]
        spot = rng.choice(spots)
        alike = [m[0] for m in spots if m[0][0].isalnum() == spot[0][0].isalnum()]
        word = rng.choice([*rng.choices(alike, k=6), *rng.choices(ODD, k=2), ""])
        text = text[: spot.start()] + word + text[spot.end() :]
    return text


def try_out(text):
    """Whether it loads. Anything but a `RulesError` fails the test."""
    try:
        game = Game(rules_from_sources([Source("fuzz.yaml", text)]), Options(limits=LIMITS))
    except RulesError as problem:
        assert str(problem)
        return False
    with suppress(RulesError):
        game = Lineup(game).game
        auto = Autoplay(game.runner, game.words, 1)
        while not auto.state.over:
            auto.state.play(auto.pick())
            auto.state.key(), auto.state.events(0)
        auto.state.view(0)
    return True


@pytest.mark.fuzz(quick=60, share=5)
def test_mutated_code_never_crashes(inputs):
    texts = [
        re.split(r"^(?:words|table|scenarios):", p.read_text("utf-8"), flags=re.M)[0] for p in FILES
    ]
    assert {try_out(mutate(rng.choice(texts), rng)) for rng in inputs} == {True, False}


@pytest.mark.fuzz(quick=2000, share=18)
def test_the_parser_takes_any_characters(inputs):
    lines = [line for path in FILES for line in path.read_text("utf-8").split("\n")]
    parsed = set()
    for rng in inputs:
        start = rng.randrange(len(lines))
        text = "\n".join(lines[start : start + rng.choice([1, 1, 3])]).split(": ", 1)[-1].strip()
        for _ in range(rng.randrange(3)):
            at, odd = rng.randint(0, len(text)), rng.choice("()[]:.,-=#\n\t 09é\x1b\u0301²“")
            text = text[:at] + odd * rng.randrange(3) + text[at + rng.randrange(3) :]
        code = Text(text, Span(Source("fuzz", text), 1, 1))
        found = parse(code, rng.choice(["statements", "expression", "type_only"]))
        invalid = [each for each in found.walk() if isinstance(each, tree.Invalid)]
        mistakes = [str(each.mistake) for each in invalid if each.mistake]
        assert bool(mistakes) == bool(invalid) and all(m.startswith("fuzz:") for m in mistakes)
        parsed.add(not invalid)
    assert parsed == {True, False}
