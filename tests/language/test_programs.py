"""Each rule file here shows one behaviour. Its measures are facts that hold after every game."""

import re
from pathlib import Path

import pytest
from tiny import load_text

import interpreter
from interpreter import native
from interpreter.engine import batch
from interpreter.play.lineup import Lineup

HERE = Path(__file__).parent
GAMES = 25


@pytest.mark.parametrize("path", sorted(HERE.glob("*.yaml")), ids=lambda path: path.stem)
def test_facts_hold_on_both_engines(path):
    program = Lineup(interpreter.load(path)).game.program
    totals = batch.run(program, 1, 0, GAMES)
    assert totals.finished == GAMES
    assert totals.measures
    assert [name for name, held in totals.measures.items() if held.total != GAMES] == []
    assert native.compile(program).run(1, 0, GAMES) == totals


def examples():
    for page in ("language.md", "rule-files.md"):
        text = (HERE.parents[1] / "docs" / page).read_text("utf-8")
        for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", text, re.S), 1):
            yield pytest.param(block, id=f"{page}-{number}")


@pytest.mark.parametrize("text", [*examples()])
def test_the_reference_s_examples_run(text):
    """In an example, too, a measure is a fact."""
    game = load_text(text)
    assert game.warnings == []
    for variants in [(), *((name,) for name in game.rules.variants)]:
        totals = batch.run(Lineup(game.changed(variants=variants)).game.program, 1, 0, GAMES)
        assert totals.finished == GAMES
        assert all(held.total == GAMES for held in totals.measures.values())
