"""The bot `search`: beside OpenSpiel's IS-MCTS, against weaker bots, and how long it thinks.

All but `report` is on one core, in CPU time, with seats rotated.

    python benchmarks/search.py [leduc] [strength] [waiting]
    python benchmarks/search.py [ladder] [practice] [report]    # only if named: they take minutes
"""

from __future__ import annotations

import random
import statistics
import sys
import time
from collections.abc import Iterator

import pyspiel
from _process import RULESRUN, measure
from playouts import row

import interpreter
from interpreter.analysis.statistics.estimates import rate
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match

SIMULATIONS = 300
HANDS = 10_000
EXPLORATION = 2  # OpenSpiel's `uct_c`, as in its own examples
# For two players: the games against `random`, and those against a tenth of the simulations.
MODERN = {
    "deckbuilder": (20, 90),
    "draft": (40, 60),
    "routes": (20, 80),
    "suitors": (200, 1500),
    "tiles": (20, 20),
    "workers": (40, 600),
}
PRACTISED = {"deckbuilder": 60, "draft": 200, "routes": 40, "workers": 200}
LONG = {"deckbuilder": 4, "routes": 4, "tiles": 4, "hearts": 4, "hexherbei": 2, "chess": 2}


def thinking(match: Match) -> Iterator[float]:
    """Plays to the end, and gives the seconds of each search."""
    while not match.state.over:
        searches, began = match.searches(), time.process_time()
        move = match.pick()
        seconds = time.process_time() - began
        if match.searches() != searches:
            yield seconds
        match.play(move)


def lineup(name: str, bot: str, others: str, players: int = 2) -> Lineup:
    made = Lineup(interpreter.load(f"{name}.yaml", players), [bot, *[others] * (players - 1)])
    made.outside[0].compile()
    return made


def with_error(values: list[float]) -> str:
    """The mean, and half the width of its 95% interval."""
    mean, error = statistics.mean(values), 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{mean:.2f}±{error:.2f}"


def leduc() -> bool:
    """The two take turns, a hand each, so that both meet the same load."""
    ours = lineup("leducpoker", f"search:simulations={SIMULATIONS}:goal=score", "random")
    game, luck = pyspiel.load_game("leduc_poker"), random.Random(1)
    evaluator, best = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType
    peer = pyspiel.ISMCTSBot(
        1, evaluator, EXPLORATION, SIMULATIONS, -1, best.MAX_VISIT_COUNT, False, False
    )
    chips, seconds = ([], []), ([], [])
    for hand in range(HANDS):
        match, seat = Match(ours, 1, hand, rotate=True), hand % 2
        seconds[0].extend(thinking(match))
        chips[0].append(match.state.scores[seat])
        state = game.new_initial_state()
        while not state.is_terminal():
            action = luck.choice(state.legal_actions())  # each card is as likely as another
            if state.current_player() == seat:
                began = time.process_time()
                action = peer.step(state)
                seconds[1].append(time.process_time() - began)
            state.apply_action(action)
        chips[1].append(state.returns()[seat])
    mine, theirs = (SIMULATIONS / statistics.mean(each) for each in seconds)
    row("Leduc poker", "search", "OpenSpiel", "ratio", "floor")
    row("chips a hand", *(with_error(each) for each in chips))
    row("simulations a second", f"{mine:,.0f}", f"{theirs:,.0f}", f"{mine / theirs:.1f}x", "3x")
    return mine >= 3 * theirs and sum(chips[0]) >= sum(chips[1])


def duel(name: str, bot: str, other: str, games: int, floor: float) -> bool:
    """A shared win or a draw counts half."""
    seated, wins, lost = lineup(name, bot, other), [], 0
    began = time.process_time()
    for number in range(games):
        match = Match(seated, 1, number, rotate=True)
        match.finish()
        winners, lost = match.state.winners or [0, 1], lost + match.searches()[1]
        wins.append((number % 2 in winners) / len(winners))
    seconds = (time.process_time() - began) / games
    share = rate(int(sum(wins)), games)
    interval = f"{share.low:.0%} to {share.high:.0%}"
    row(name, f"{sum(wins):g} of {games}", interval, f"{floor:.0%}", str(lost), f"{seconds:.2f}")
    return statistics.mean(wins) > floor


def duels(simulations: int, other: str, column: int, floor: float) -> bool:
    row(f"{simulations} : {other[-15:]}", "won", "interval", "floor", "lost track", "s a game")
    bot = f"search:simulations={simulations}"
    passed = [duel(name, bot, other, n[column], floor) for name, n in MODERN.items()]
    return all(passed)


def strength() -> bool:
    return duels(SIMULATIONS, "random", 0, 0.75)


def ladder() -> bool:
    return duels(10 * SIMULATIONS, f"search:simulations={SIMULATIONS}", 1, 0.5)


def practice() -> bool:
    """What it gains at the budget of a slow game's `balance`. It has no floor."""
    plain = "search:simulations=30"
    row("practised : not", "won", "interval", "floor", "lost track", "s a game")
    for name, games in PRACTISED.items():
        duel(name, f"{plain}:practice=50000", plain, games, 0)
    return True


def waiting() -> bool:
    """One game each, at the default setting. It has no floor."""
    row("ms for a decision", "moves", "median", "last tenth", "longest", "lost track")
    for name, players in LONG.items():
        match = Match(lineup(name, "search", "random", players), 1)
        times = [1000 * each for each in thinking(match)]
        late = times[-len(times) // 10 :]
        figures = statistics.median(times), statistics.median(late), max(times)
        lost = match.searches()[1]
        row(name, str(match.state.length), *(f"{each:.0f}" for each in figures), str(lost))
    return True


def report() -> bool:
    """The whole `balance` command on two workers, which need two quiet cores. It has no floor."""
    began = time.perf_counter()
    cpu, peak = measure(*RULESRUN, "balance", "deckbuilder.yaml", "--workers=2")
    row("balance", "wall s", "CPU s", "MB")
    row("deckbuilder", *(f"{each:.0f}" for each in (time.perf_counter() - began, cpu, peak)))
    return True


def main(names: list[str]) -> int:
    parts = {part.__name__: part for part in (leduc, strength, waiting, ladder, practice, report)}
    passed = [parts[name]() for name in names or ["leduc", "strength", "waiting"]]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
