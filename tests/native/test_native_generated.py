"""Generated rule files play the same on both engines, faults included."""

import pytest
from agreement import same_moves, same_totals, seated, written
from random_board_rules import board_rule_file
from random_richer_rules import component_rule_file, richer_rule_file
from random_rules import rule_file

from interpreter.lower import procedures
from interpreter.native.llvm import jit
from interpreter.native.writers import emitter

GAMES = 6


def generated(folder, seed, loop_steps=100_000, write=rule_file):
    """A file that is quick enough for the reference engine."""
    game = written(folder, write(seed), game_moves=60, loop_steps=loop_steps)
    return seated(game, *(["keen", "random"] if seed % 2 else []))


def seeds(quick, in_all):
    deep = (pytest.param(seed, marks=pytest.mark.deep) for seed in range(quick, in_all))
    return pytest.mark.parametrize("seed", [*range(quick), *deep])


@seeds(4, 12)
def test_the_same_moves_and_faults(tmp_path, seed):
    same_moves(generated(tmp_path, seed), GAMES, rotate=seed % 4 == 1)


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(12, 20))
def test_the_same_totals_when_games_follow_one_another(tmp_path, seed):
    same_totals(generated(tmp_path, seed), GAMES, rotate=seed % 4 == 1)


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(20, 26))
def test_the_plain_code_that_huge_programs_get(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(emitter, "OPTIMISING_LINES", 0)
    monkeypatch.setattr(jit, "OPTIMISED_LINES", 0)
    if seed % 2:
        monkeypatch.setattr(jit, "TIDIED_LINES", 0)
    same_moves(generated(tmp_path, seed), GAMES)


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(26, 32))
def test_with_nothing_written_out(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(procedures, "INLINE_DEPTH", 0)
    monkeypatch.setattr(emitter, "INLINE_SIZE", 0)
    same_moves(generated(tmp_path, seed), GAMES)


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(32, 38))
def test_with_so_few_loop_steps_that_games_run_out(tmp_path, seed):
    same_moves(generated(tmp_path, seed, loop_steps=400), GAMES)


@pytest.mark.parametrize("seed", [1, 4])
def test_a_processor_without_pdep(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(jit, "can_deposit", lambda: False)
    same_moves(generated(tmp_path, seed), GAMES)


@seeds(2, 6)
def test_functions_trials_offers_subsets_and_teams(tmp_path, monkeypatch, seed):
    if seed == 5:
        monkeypatch.setattr(emitter, "INLINE_SIZE", 0)
    game = generated(tmp_path, seed, 1_500 if seed == 4 else 100_000, richer_rule_file)
    same_moves(game, GAMES, rotate=seed == 1)


@seeds(1, 3)
def test_code_on_items_amounts_and_paths(tmp_path, seed):
    game = generated(tmp_path, seed, 1_500 if seed == 2 else 100_000, component_rule_file)
    same_moves(game, GAMES)


@seeds(2, 20)
def test_large_boards(tmp_path, seed):
    same_moves(generated(tmp_path, seed, write=board_rule_file), 3)
