"""Exact values, against published ones and against other ways of working them out."""

import itertools
import random
from fractions import Fraction

import numpy
import pytest
from solvable_games import game_of, run

from interpreter import Limits, RulesError, load
from interpreter.analysis.solve import solve
from interpreter.analysis.solve.size import too_large
from interpreter.diagnostics import Fault, OptionError


def test_random_tictactoe(capsys):
    found = run(capsys, "solve", "tictactoe.yaml", "--play", "random", "--json")
    assert (found["positions"], found["draws"]) == (5478, "8/63")
    assert found["wins"] == ["737/1260", "121/420"]


def test_best_tictactoe_is_a_draw(capsys):
    shown = run(capsys, "solve", "tictactoe.yaml", "--play", "best")
    assert shown.startswith("With best play, it is a draw.")
    assert "9 Player 1: mark" in shown


def test_the_second_seat_wins_nim_and_the_line_shows_it():
    game = load("nim.yaml")
    found, state = solve(game, best=True), game.start()
    for actor, move in found.line:
        assert state.actor == actor
        state.play(move)
    assert (found.wins, state.winners) == ([0, 1], [1])


def test_random_kuhn_poker_is_worth_an_eighth():
    assert solve(load("kuhnpoker.yaml")).scores == [Fraction(1, 8), Fraction(-1, 8)]


@pytest.mark.parametrize("best", [False, True])
def test_pig_agrees_with_value_iteration(best):
    target = 9
    places = [(i, j, k) for i in range(target) for j in range(target) for k in range(target - i)]
    wins = dict.fromkeys(places, 0.5)
    for _ in range(150):
        for i, j, k in reversed(places):
            onward = sum(wins.get((i, j, k + die), 1) for die in range(2, 7))
            options = (onward + 1 - wins[j, i, 0]) / 6, 1 - wins[j, i + k, 0]
            wins[i, j, k] = max(options) if best else sum(options) / 2
    found = solve(load("pig.yaml", parameters={"target": target}), best)
    assert float(found.wins[0]) == pytest.approx(wins[0, 0, 0], abs=1e-9)
    assert sum(found.wins) == 1


MAZE = """
    parameters:
      kinds: {type: list of 1..3, default: [1]}
      lefts: {type: list of 1..9, default: [1]}
      rights: {type: list of 1..9, default: [1]}
    state:
      room: {type: 1..9, start: 1}
    actions:
      left: room = lefts[room]
      right: room = rights[room]
    flow: |
      while room <= 6:
        if kinds[room] == 3:
          let ahead = chance [lefts[room], lefts[room], rights[room]]
          room = ahead
        else:
          ask Player(kinds[room]) to left or right
      if room < 9:
        win Player(room - 6)
"""


def maze_odds(lefts, rights, to_left):
    """Where play from the first room has got to after very many steps."""
    steps = numpy.diag([0.0] * 6 + [1.0] * 3)
    for room, share in enumerate(to_left):
        steps[room, lefts[room] - 1] += share
        steps[room, rights[room] - 1] += 1 - share
    return numpy.linalg.matrix_power(steps, 2**14)[0]


@pytest.mark.deep
def test_mazes_with_circles_agree_with_trying_every_strategy():
    endless = uncertain = 0
    for seed in range(120):
        picker = random.Random(seed)
        kinds = picker.choices([1, 2, 3], k=6)
        lefts, rights = (picker.choices(range(1, n), k=6) for n in (7, 10))
        lists = {"kinds": str(kinds), "lefts": str(lefts), "rights": str(rights)}
        game = game_of(MAZE, parameters=lists)

        found = solve(game)
        odds = maze_odds(lefts, rights, [2 / 3 if kind == 3 else 1 / 2 for kind in kinds])
        expected = [*odds[6:], sum(odds[:6])]
        assert [*found.wins, found.draws, found.endless] == pytest.approx(expected, abs=1e-6)

        worst = {}
        for plan in itertools.product(*([2 / 3] if kind == 3 else [0, 1] for kind in kinds)):
            odds = maze_odds(lefts, rights, plan)
            own = tuple(way for way, kind in zip(plan, kinds, strict=True) if kind == 1)
            worst[own] = min(worst.get(own, 1), odds[6] - odds[7])
        found = solve(game, best=True)
        merit = found.wins[0] - found.wins[1]
        assert merit == pytest.approx(max(worst.values()), abs=1e-6), seed
        endless += found.endless > 0
        uncertain += merit.denominator > 1
    assert endless > 10 and uncertain > 10


def test_a_race_and_its_length():
    race = """
        actions:
          grab: |
            let luck = chance 1..player.number + 1
            if luck == 1:
              win player
        flow: race everyone to grab until false
    """
    found = solve(game_of(race))
    # Each try ends the game with chance (1/2 + 1/3) / 2, and takes two draws and a move.
    assert (found.wins, found.moves) == ([Fraction(3, 5), Fraction(2, 5)], Fraction(36, 5))


@pytest.mark.parametrize(("aim", "score"), [("highest", "17/4"), ("lowest", "11/4")])
def test_one_player_plays_for_the_score_and_does_not_dawdle(aim, score):
    solitaire = f"""
        state: {{die: 1..6, kept: bool}}
        actions:
          dawdle: kept = false
          keep: kept = true
          reroll: |
            die = chance 1..6
            kept = true
        flow: |
          die = chance 1..6
          while not kept:
            ask 1 to dawdle or keep or reroll
        result: {{score: die, best: {aim}}}
    """
    assert solve(game_of(solitaire, players=1), best=True).scores == [Fraction(score)]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("kuhnpoker.yaml", "secrets"),
        ("goofspiel.yaml", "secrets"),
        ("pig.yaml --players 3", "3 players"),
    ],
)
def test_games_without_best_play_are_refused(capsys, arguments, reason):
    said = run(capsys, "solve", *arguments.split(), "--play", "best", status=2)
    assert reason in said and "rulesrun simulate" in said


def test_partners_are_no_opponents():
    together = "actions: {agree: win everyone, argue: lose everyone}\nflow: ask 1 to agree or argue"
    with pytest.raises(OptionError, match="together"):
        solve(game_of(together), best=True)


def test_a_draw_that_hides_in_a_branch_is_a_secret():
    guessing = """
        state: {said: bool}
        actions:
          say: {choose: {heads: "[false, true]"}, do: said = heads}
        flow: |
          if chance [false, true]:
            ask 1 to say
            win 1 if said else 2
          else:
            ask 1 to say
            win 2 if said else 1
    """
    with pytest.raises(OptionError, match="secrets"):
        solve(game_of(guessing), best=True)
    assert solve(game_of(guessing)).wins == [Fraction(1, 2)] * 2


@pytest.mark.deep
@pytest.mark.parametrize("file", ["connectfour.yaml", "hexherbei.yaml"])
def test_a_hopeless_search_is_refused_from_a_sample(capsys, file):
    said = run(capsys, "solve", file, "--play", "random", status=1)
    assert "sample" in said and "rulesrun simulate" in said and f"{file}:" in said


def test_the_limit_of_positions_is_exact():
    counting = "state: {n: 0..99}\nactions: {up: n += 1}\nflow: |\n  while n < 99:\n    ask 1 to up"
    assert solve(game_of(counting, limits=Limits(positions=100))).positions == 100
    with pytest.raises(RulesError, match="more than 99 positions"):
        solve(game_of(counting, limits=Limits(positions=99)))


def test_a_sample_does_not_condemn_a_game_within_the_limit():
    assert not too_large(load("tictactoe.yaml").start(), 5478)
    assert too_large(load("tictactoe.yaml").start(), 1500)


def test_fractions_that_outgrow_all_use_are_refused():
    flips = """
        state: {n: 0..2500}
        flow: |
          while n < 2500:
            n += 1
            let luck = chance 1..10
            if luck == 1:
              win 1
    """
    with pytest.raises(RulesError, match="2,000 digits"):
        solve(game_of(flips))


def test_a_fault_in_any_position_is_reported():
    with pytest.raises(Fault, match=r"small\.yaml:5"):
        solve(
            game_of("state: {n: 0..2}\nactions: {up: n += 1}\nflow: |\n turns:\n  ask player to up")
        )
