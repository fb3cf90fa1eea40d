"""The `search` bot as one of the bots."""

import json
import subprocess
import sys
import warnings

import pytest
from seats import GAMES, choice, load, written

import interpreter
from interpreter.diagnostics import OptionError
from interpreter.game import EngineNotice
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.play.trials import Ban, trial

# A sure narrow win, or a large score and a loss. `rich` pays only if `spend 2` follows it.
CHOICES = """
state:
  points: 0..99 per Player
  purse: {type: pile of 3 1..3, start: [1, 2, 3]}
actions:
  modest: points = [2, 1]
  greedy: points = [50, 51]
  rich: ask player to spend
  spend:
    choose: {coins: "subsets(purse, 1..2)"}
    do: points = [60 if 2 in coins else 0, 70]
flow: ask 1 to modest or greedy or rich
result: {score: "points[player]"}
"""

MILLIONS = """
components:
  Card: {ring: 24}
state:
  deck: {type: pile of Card, start: Card, seen_by: nobody}
  hand: {type: pile of Card per Player, seen_by: owner}
  kept: 0..24 per Player
actions:
  keep:
    choose: {cards: "subsets(Card, 0..9)"}
    do: kept[player] = count(c for c in cards if c in hand[player])
flow: |
  for p in Player:
    deal 4 from deck to hand[p]
  for p in Player:
    ask p to keep
result: {score: "kept[player]"}
"""

# To be `bold` pays only if the other slips, which nobody who thinks would do.
SEALED = """
components:
  Plan: [safe, bold, slip]
state:
  plan: Plan per Player
actions:
  commit: {choose: {chosen: Plan}, do: "plan[player] = chosen"}
flow: ask everyone at once to commit
result:
  score: >
    2 if plan[player] == safe
    else 30 if [plan[player], plan[next(player)]] == [bold, slip] else 0
"""

# Only a bot that listens gains by the hint.
HINTED = """
parameters:
  is_told: {type: bool, default: false, assumed: A guess., try: [true]}
state:
  number: {type: 1..4, seen_by: nobody}
  right: 0..1
actions:
  guess: {choose: {n: 1..4}, do: right = 1 if n == number else 0}
events:
  hint: {with: {n: 1..4}, text: "{n}"}
flow: |
  number = chance 1..4
  if is_told:
    tell hint(number)
  ask 1 to guess
  if right == 1:
    win 1
  lose 1
variants:
  blind: {set: {is_told: false}}
  told: {set: {is_told: true}}
"""

# The draw is so wide that no simulation gets beyond it in the tree.
RITUAL = """
state:
  points: 0..8
actions:
  work: points = 3
  begin: |
    let noise = chance 1..500
    points = 8
    repeat 4: ask player to chant
  chant: {choose: {word: 1..2}, do: points = points if word == 2 else points // 3}
flow: ask 1 to work or begin
result: {score: points}
"""

SEASONS = """
state:
  points: 0..99
  seeds: 0..8
actions:
  sow: seeds += 1
  sell: points += 5
flow: |
  repeat 8:
    points += 2 * seeds
    ask 1 to sow or sell
result: {score: points}
"""


def finished(lineup, number=0):
    match = Match(lineup, 1, number)
    match.finish()
    return match


@pytest.fixture(scope="module")
def choices(tmp_path_factory):
    return written(tmp_path_factory.mktemp("choices"), CHOICES, 2)


def first_move(game, bot, ban=None):
    return trial(Lineup(game, [bot, "random"]), 1, 0, ban, noting=True).decisions[0].taken.text


def test_it_plays_for_its_goal(choices):
    assert first_move(choices, "search") == "modest"
    assert first_move(choices, "search:goal=score") == "rich"


def test_it_keeps_to_a_ban_and_sees_it_coming(choices):
    assert first_move(choices, "search", Ban(0, "modest")) != "modest"
    assert first_move(choices, "search:goal=score", Ban(0, "spend", 0, 2)) == "greedy"
    assert first_move(choices, "search:goal=score", Ban(0, "spend", 0, 3)) == "rich"
    assert first_move(choices, "search:goal=score", Ban(0, "spend")) == "rich"  # it has no other


def test_its_rollouts_keep_to_a_ban(tmp_path):
    """The draw is so wide that no simulation gets beyond it in the tree."""
    text = CHOICES.replace("rich: ask", "rich: |\n    let n = chance 1..500\n    ask")
    game = written(tmp_path, text.replace("[50, 51]", "[9, 51]"), 2)
    bot = "search:goal=score:simulations=90"
    assert first_move(game, bot) == "rich"
    assert first_move(game, bot, Ban(0, "spend", 0, 2)) == "greedy"


@pytest.fixture(scope="module")
def ritual(tmp_path_factory):
    return written(tmp_path_factory.mktemp("ritual"), RITUAL)


def scores(game, bot, ban=None):
    lineup = Lineup(game, f"search:goal=score:{bot}")
    return [trial(lineup, 1, number, ban).scores[0] for number in range(5)]


def test_practice_finds_what_pays_only_if_it_is_followed_up(ritual):
    """Chanted at random, the ritual brings (8 + 4 * 2) / 16 points. Work brings 3."""
    assert scores(ritual, "simulations=4:practice=0") != [8] * 5
    assert scores(ritual, "simulations=4:practice=20000") == [8] * 5


def test_its_habits_keep_to_a_ban(ritual):
    assert scores(ritual, "simulations=400:practice=20000", Ban(0, "chant", 0, 2)) == [3] * 5


def test_habits_tell_early_from_late(tmp_path):
    """A seed pays 2 in each later round, and selling 5 at once: so sow until three are left."""
    game = written(tmp_path, SEASONS)
    assert scores(game, "simulations=1:practice=20000") == [2 * (7 + 6 + 5 + 4 + 3) + 3 * 5] * 5


def test_one_seed_gives_one_game_and_thinking_leaves_the_draws_alone():
    game = load("smuggler")
    lineups = [Lineup(game, bots) for bots in ("search", "search:simulations=3", "random")]
    for number in range(6):
        games = [finished(lineup, number).history for lineup in lineups]
        assert games[0] == finished(lineups[0], number).history
        assert len({tuple(move for move in each if move.name == "chance") for each in games}) == 1


def test_it_takes_a_win_and_blocks_a_loss_where_nothing_is_secret():
    game = load("tictactoe")
    for squares, best in (("a1 a2 b1 b2", "c1"), ("a1 b2 b1", "c1")):
        state = game.start()
        for square in squares.split():
            state.play(next(move for move in state.moves() if move.text.endswith(square)))
        assert choice(game, state.history(), 0, 500).text.endswith(best)


@pytest.mark.deep
def test_it_seals_the_same_move_whether_it_is_asked_first_or_last(tmp_path):
    """Or `balance` would find a seat ahead in a game whose seats are alike."""
    lineup = Lineup(written(tmp_path, SEALED, 2), "search:goal=score:simulations=4000")
    for number in range(3):
        assert [move.text for move in finished(lineup, number).history] == ["commit bold"] * 2


def test_a_rule_file_keeps_its_own_bot_of_that_name(tmp_path):
    game = written(tmp_path, CHOICES + "bots:\n  search: {prefers: {greedy: 1}}\n", 2)
    assert first_move(game, "search") == "greedy"


@pytest.mark.parametrize(
    ("bot", "said"),
    [
        ("search:depth=3", "no parameter `depth`"),
        ("search:simulations=0", "from 1 to 1,000,000,000, and not `0`"),
        ("search:simulations=many", "and not `many`"),
        ("search:practice=-1", "`practice` is a number of games from 0 to"),
        ("search:goal=fun", "`win` or `score`, and not `fun`"),
        ("search:goal=score", "no `score`"),
        ("serach", "`search`"),
    ],
)
def test_a_bad_setting_is_refused(bot, said):
    with pytest.raises(OptionError, match=said):
        Lineup(load("fugitive"), bot)


@pytest.mark.deep
def test_it_follows_and_makes_moves_among_millions(tmp_path):
    game = written(tmp_path, MILLIONS, 2)
    for number in range(3):
        match = finished(Lineup(game, ["random", "search:goal=score"]), number)
        assert match.searches() == (1, 0)
        assert match.state.scores[1] >= 3  # at random it would keep 1.4


@pytest.mark.deep
def test_workers_play_the_same_games_with_no_notice():
    game, bots = load("smuggler"), "search:simulations=20,random"
    with warnings.catch_warnings():
        warnings.simplefilter("error", EngineNotice)
        alone, shared = (
            interpreter.simulate(game, games=300, bots=bots, seed=2, workers=n) for n in (1, 2)
        )
    assert alone == shared


@pytest.mark.deep
def test_the_commands_take_it(tmp_path):
    def run(*arguments):
        main = "from interpreter.cli import main; main()"
        command = [sys.executable, "-c", main, *map(str, arguments), "--json", "--seed=1"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    file, bots = GAMES / "smuggler.yaml", "--bots=search:simulations=20"
    assert run(file, bots)["status"] == "finished"
    assert run("simulate", file, bots, "--games=50", "--workers=1")["searches"] >= 100

    written(tmp_path, HINTED)
    file, options = tmp_path / "game.yaml", (bots, "--games=60", "--workers=1")
    compared = run("diff", file, "blind", "told", *options)
    assert compared["a"]["wins"][0]["mean"] < 0.5 and compared["b"]["wins"][0]["mean"] == 1
    assert run("audit", file, *options)["findings"][0]["verdict"] == "matters"
