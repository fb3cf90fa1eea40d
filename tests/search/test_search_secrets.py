"""The `search` bot knows all that its seat has seen, and nothing else."""

from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from seats import after, choice, experience, load, random_moves, written

import interpreter
from interpreter import CHANCE
from interpreter.native.planning import mind
from interpreter.play.resampling import NoHistory, Resampler

GUESSING = """
state:
  number: {type: 1..8, seen_by: nobody}
actions:
  guess:
    choose: {n: 1..8}
    do: |
      if n == number:
        win 1
      lose 1
events:
  hint: {with: {rest: 0..7}, text: "{rest}"}
flow: |
  number = chance 1..8
  tell hint(number % MODULUS)
  ask 1 to guess
"""

# Whoever is told the product cannot work the factors out, and can only try them.
NEEDLE = """
state:
  key: {type: 0..99999999999, seen_by: nobody}
  got: bool
actions:
  go: {choose: {n: 1..2}, do: got = n == 2}
events:
  lock: {with: {code: 0..999999936}, text: "{code}"}
flow: |
  repeat 6:
    key = (key * 7919 + (chance 1..200) ** 3) % 999999937
  tell lock(key * key % 999999937)
  ask 1 to go
  if got:
    win 1
  lose 1
"""


@pytest.fixture(scope="module")
def smuggler():
    return load("smuggler")


@pytest.fixture(scope="module")
def information_sets(smuggler):
    """For each thing that the seat to move can know: the games so far that give it, with odds."""
    found, waiting = defaultdict(dict), [((), Fraction(1))]
    while waiting:
        moves, odds = waiting.pop()
        state = after(smuggler, moves)
        if not state.over and state.actor != CHANCE:
            found[state.actor, experience(smuggler, moves, state.actor)][moves] = odds
        steps = state.odds() or {move: Fraction(1, len(state.moves())) for move in state.moves()}
        waiting += [((*moves, move), odds * share) for move, share in steps.items()]
    return found


@pytest.mark.parametrize("practice", [0, pytest.param(50, marks=pytest.mark.deep)])
def test_games_that_its_seat_cannot_tell_apart_give_the_same_move(
    smuggler, information_sets, practice
):
    """After long practice its habits would decide alone, and no peek could show."""
    varies = 0
    for games in information_sets.values():
        some = [*games][:: 1 + len(games) // 5]
        chosen = [{choice(smuggler, x, seed, 9, None, practice) for x in some} for seed in range(2)]
        assert [len(each) for each in chosen] == [1, 1]
        varies += chosen[0] != chosen[1]
    assert varies  # so the moves could have differed
    assert any(len({*map(len, games)}) > 1 for games in information_sets.values())


def test_samples_come_by_their_odds(smuggler, information_sets):
    for (seat, _), games in information_sets.items():
        resampler, total = Resampler(smuggler, seat, [*games][-1]), sum(games.values())
        drawn = Counter(tuple(resampler.sample(seed)) for seed in range(1500))
        assert drawn.keys() <= games.keys()
        off = sum(abs(drawn[moves] / 1500 - odds / total) for moves, odds in games.items()) / 2
        assert off < 0.8 * (len(games) / 1500) ** 0.5 + 0.02  # twice what noise would give


@pytest.mark.parametrize(("modulus", "share"), [(1, 1 / 8), (4, 1 / 2)])
def test_it_guesses_a_number_as_well_as_its_hint_allows(tmp_path, modulus, share):
    game = written(tmp_path, GUESSING.replace("MODULUS", str(modulus)))
    result = interpreter.simulate(game, games=800, bots="search:simulations=64", workers=1, seed=1)
    assert result.wins[0].mean == pytest.approx(share, abs=3 * (share * (1 - share) / 800) ** 0.5)
    assert (result.searches, result.lost_searches) == (800, 0)


def test_it_finds_the_animals_of_kleine_magier():
    bots = "search:simulations=300,goal=score"
    result = interpreter.simulate(load("kleinemagier"), games=6, bots=bots, workers=1, seed=1)
    assert result.measures.percent_found.mean >= 90


def test_its_move_does_not_depend_on_when_it_was_asked_before_or_on_its_memory(monkeypatch):
    game = load("fugitive")
    moves = random_moves(game, 3, 44)[:-1]
    asked_often = mind.Mind(game.runner, 1, 7, 1500)
    answers = [asked_often.best(moves[:end]) for end in range(1, len(moves) + 1, 2)]
    assert len(answers) == 22
    assert asked_often.best(moves[:5]) == answers[2]  # as after an undo
    roomy = mind.Mind(game.runner, 1, 7, 20_000)
    monkeypatch.setattr(mind, "HISTORY_WORDS", 1000)
    cramped = mind.Mind(game.runner, 1, 7, 20_000)
    assert cramped.best(moves) == roomy.best(moves)
    assert cramped._history_words > 1000


@pytest.mark.deep
def test_it_plays_on_and_says_so_when_no_guess_fits(tmp_path, monkeypatch):
    from interpreter.analysis.simulation.summary import Simulation
    from interpreter.report.simulation import lost_searches

    game = written(tmp_path, NEEDLE)
    result = interpreter.simulate(game, games=2, bots="search:simulations=20", workers=1, seed=1)
    assert (result.searches, result.lost_searches, result.wins[0].mean) == (2, 2, 1)
    assert "In 2 of 2 decisions" in lost_searches(game.words, Simulation(**result))
    monkeypatch.setattr(mind, "SAMPLERS_RESCUE", mind.RESCUE)
    with pytest.raises(NoHistory):
        Resampler(game, 0, random_moves(game, 0, 6)).sample(0)


@pytest.mark.deep
def test_a_sampler_goes_on_where_a_bot_would_lose_track():
    game = load("hexherbei", 4)
    moves = random_moves(game, 4, 260)
    sample = Resampler(game, 0, moves).sample(4)
    assert sample != moves and experience(game, sample, 0) == experience(game, moves, 0)


@pytest.mark.deep
@pytest.mark.parametrize(
    ("name", "players", "length"),
    [
        ("codebreaker", 1, 30),
        ("fishing", 3, 85),
        ("fleet", 2, 60),
        ("fugitive", 2, 35),
        ("inquiry", 4, 45),
        ("mines", 1, 28),
        ("ranks", 2, 50),
        ("deckbuilder", 2, 150),
        ("draft", 3, 50),
        ("hearts", 4, 100),
        ("hexherbei", 2, 150),
        ("traitors", 5, 60),
    ],
)
def test_a_sample_shows_the_seat_the_same_and_gives_the_same_move(name, players, length):
    game = load(name, players)
    moves = random_moves(game, 1, length)
    while (state := after(game, moves)).actor in (None, CHANCE) or len(state.moves()) < 2:
        moves = moves[:-1]
    resampler = Resampler(game, state.actor, moves)
    samples = [resampler.sample(seed) for seed in range(2)]
    for sample in samples:
        assert experience(game, sample, state.actor) == experience(game, moves, state.actor)
        assert choice(game, sample, 5) == choice(game, moves, 5)
    assert name == "codebreaker" or [*moves] not in samples
