"""A deck builder with 50 and with 500 kinds of card, each with its own code, from a sheet.

Fails if loading, compiling or memory grows faster than the sheet, or if `check` on the large game
takes more than five times as long as on Nim. The default limits must do for four players.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from _process import RULESRUN, measure

NIM = Path(__file__).parents[1] / "rules" / "classics" / "nim.yaml"
SIZES, ROUNDS, MOST_TIMES_NIM = (50, 500), 5, 5
RULES = """\
format: 1
name: Deck builder
players: 2..4
components:
  Kind: [plain, doubler]
  Card:
    sheet: cards.csv
    texts: [text]
    steps: {effect: {depth: 4}, attack: {}}
state:
  supply: {type: pile of Card, start: Card, seen_by: nobody}
  market: list of 6 Card
  deck: {type: pile of 99 Card per Player, start: [card_1, card_1, card_1], seen_by: nobody}
  hand: {type: pile of 99 Card per Player, seen_by: owner}
  played: pile of 99 Card per Player
  coins: 0..9999 per Player
  points: -9999..9999 per Player
  round: 0..10
steps:
  draw(number): |
    repeat number:
      if empty(deck[player]):
        move played[player] to deck[player]
      if not empty(deck[player]):
        deal 1 from deck[player] to hand[player]
  assail(card): |
    for player in (rival for rival in Player if rival != player):
      card.attack()
actions:
  play:
    choose: {card: "hand[player]"}
    do: |
      move card from hand[player] to played[player]
      card.effect()
  double:
    choose: {card: "hand[player]"}
    require: {only_once: card.kind == plain}
    do: |
      move card from hand[player] to played[player]
      repeat 2: card.effect()
  gain(limit):
    choose: {card: market}
    require: {affordable: card.cost <= limit}
    do: move card from market to played[player]
  trash:
    choose: {cards: "subsets(hand[player], 0..2)"}
    do: remove cards from hand[player]
flow: |
  repeat 10:
    round += 1
    for player in Player:
      deal min(6 - count(market), count(supply)) from supply to market
      draw(3)
      player may play up to 3 times
      player may gain(coins[player] + 2)
      coins[player] = 0
      move hand[player] to played[player]
result: points[player]
"""
# Of every 25 cards, one plays a card twice, two attack, and four ask. `n` makes each differ.
EFFECTS = [
    *[("coins[player] += {n}", "")] * 5,
    *[("draw({few})\ncoins[player] += this.cost + {n}", "")] * 5,
    *[("points[player] += {n} + count(played[player]) // {few}", "")] * 4,
    *[("if coins[player] > {n}:\n  points[player] += {few}\nelse:\n  draw(1)", "")] * 3,
    ("points[player] += chance 1..{n}", ""),
    *[("coins[player] += {n}\nassail(this)", "points[player] -= {n}")] * 2,
    *[("player may gain({n})", "")] * 3,
    ("coins[player] += {n}\nplayer may trash", ""),
    ("coins[player] += {n}\nplayer may double", ""),
]
STAGES = """
import json, os, sys, tempfile, time
empty = tempfile.TemporaryDirectory()
os.environ["RULESRUN_CACHE"] = empty.name  # so that the game is really compiled
import interpreter
from interpreter import native
from interpreter.play.lineup import Lineup
native.compile(Lineup(interpreter.load(sys.argv[1])).game.program).run(1, 0, 1)  # warms up
start = time.process_time()
players = 2 if sys.argv[2] == sys.argv[1] else 4
program = Lineup(interpreter.load(sys.argv[2], players=players)).game.program
loaded = time.process_time()
compiled = native.compile(program)
assert compiled.run(1, 0, 1).finished == 1
print(json.dumps([loaded - start, time.process_time() - loaded]))
"""


def write_game(folder: Path, kinds: int) -> str:
    folder.mkdir()
    with (folder / "cards.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Name", "Cost", "Kind", "Effect", "Attack", "Text"])
        for i in range(kinds):
            code = [each.format(n=2 + i, few=1 + i % 3) for each in EFFECTS[i % 25]]
            kind = "doubler" if "double" in code[0] else "plain"
            sheet.writerow([f"Card {i + 1}", 1 + i % 7, kind, *code, f"The text of card {i + 1}."])
    (folder / "game.yaml").write_text(RULES)
    return str(folder / "game.yaml")


def stages(game: str) -> list[float]:
    """The CPU seconds of loading and of compiling, for four players."""
    return json.loads(subprocess.check_output([sys.executable, "-c", STAGES, str(NIM), game]))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        games = [write_game(Path(folder, str(size)), size) for size in SIZES]
        files = [str(NIM), *games]
        rounds = [[measure(*RULESRUN, "check", each) for each in files] for _ in range(ROUNDS)]
        nim, *checks = (min(runs) for runs in zip(*rounds, strict=True))
        one_count = *RULESRUN, "check", games[1], "--players", "4"
        single = min(measure(*one_count)[0] for _ in range(ROUNDS))
        staged = [[*map(min, zip(stages(each), stages(each), strict=True))] for each in games]
        bare, *peaks = (measure("-c", STAGES, str(NIM), each)[1] for each in files)
    print(f"check on Nim: {nim[0]:.2f} s, {nim[1]:.0f} MB; compiled, {bare:.0f} MB")
    for size, (seconds, megabytes), (loading, compiling), peak in zip(
        SIZES, checks, staged, peaks, strict=True
    ):
        print(
            f"{size} kinds: check {seconds:.2f} s ({seconds / nim[0]:.1f} times Nim),"
            f" {megabytes:.0f} MB; loading {loading:.2f} s; compiling {compiling:.2f} s;"
            f" {peak - bare:.0f} MB more than Nim"
        )
    print(
        f"check --players 4 on {SIZES[1]} kinds: {single:.2f} s ({single / nim[0]:.1f} times Nim)"
    )
    small, large = ([*times, peak - bare] for times, peak in zip(staged, peaks, strict=True))
    growth = [after / before for before, after in zip(small, large, strict=True)]
    print("growth: loading {:.1f} times, compiling {:.1f}, memory {:.1f}".format(*growth))
    is_linear = max(growth) <= SIZES[1] / SIZES[0]
    return 0 if is_linear and checks[1][0] <= MOST_TIMES_NIM * nim[0] else 1


if __name__ == "__main__":
    sys.exit(main())
