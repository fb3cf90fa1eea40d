"""A native `State` shows the same as a reference one, after every move."""

from pathlib import Path

import pytest
from agreement import written
from both_states import same_steps
from random_richer_rules import component_rule_file, richer_rule_file
from random_rules import rule_file

import interpreter
from interpreter.lower import procedures
from interpreter.native import emitter

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("rules/**/*.yaml"), *ROOT.glob("tests/language/*.yaml")])
QUICK = {"connectfour", "kuhnpoker", "race", "sealed", "teams"}


def deep_unless(quick, *values, **more):
    return pytest.param(*values, marks=() if quick else pytest.mark.deep, **more)


@pytest.mark.parametrize("path", [deep_unless(p.stem in QUICK, p, id=p.stem) for p in FILES])
def test_bundled_games_and_each_feature_of_the_language(path):
    same_steps(interpreter.load(path), most=120)


@pytest.mark.parametrize("seed", [deep_unless(seed < 1, seed) for seed in range(5)])
@pytest.mark.parametrize("write", [rule_file, richer_rule_file, component_rule_file])
def test_generated_rule_files(tmp_path, monkeypatch, write, seed):
    if seed == 3:
        monkeypatch.setattr(procedures, "INLINE_DEPTH", 0)
        monkeypatch.setattr(emitter, "INLINE_SIZE", 0)
    loop_steps = 1_500 if seed == 4 else 100_000
    same_steps(written(tmp_path, write(seed), game_moves=30, loop_steps=loop_steps), games=3)
