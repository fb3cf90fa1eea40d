"""Time and memory for a rule file, a board and a record, each of usual size and ten times that."""

import tempfile
from pathlib import Path

from _process import RULESRUN, measure


def rule_file(folder: Path, size: int) -> list[str]:
    """About 400 lines for each unit of size."""
    numbers = range(50 * size)
    lines = ["format: 1", "name: Large", "players: 2", "state:"]
    lines += [f"  v{i}: 0..9 per Player" for i in numbers] + ["actions:"]
    for i in numbers:
        lines += [f"  a{i}:", "    choose: {n: 1..3}", "    require:"]
        lines += [f"      room: all(v{i}[p] + n <= 9 for p in Player)", "    do: |"]
        lines += [f"      v{i}[player] += n"]
    lines += ["flow: |", *(f"  ask 1 to a{i}" for i in numbers)]
    (path := folder / "large.yaml").write_text("\n".join(lines))
    return ["check", str(path)]


def board(folder: Path, size: int) -> list[str]:
    """A hundred decisions on 64 cells for each unit of size."""
    path = folder / "board.yaml"
    path.write_text(f"""
format: 1
name: Board
players: 2
components: {{Cell: {{grid: [8, {8 * size}]}}}}
state: {{board: 0..9 per Cell}}
actions:
  mark:
    choose: {{cell: Cell}}
    require: {{open: "any(board[c] < 9 for c in neighbours(cell))"}}
    do: board[cell] = (board[cell] + 1) % 10
flow: |
  repeat 100: ask 1 to mark
""")
    return [str(path), "--seed", "1", "--json"]


def record(folder: Path, size: int) -> list[str]:
    """Some 5,000 moves for each unit of size."""
    rules, saved = folder / "long.yaml", folder / f"long{size}.json"
    rules.write_text(f"""
format: 1
name: Long
players: 2
state: {{n: 1..6}}
actions: {{roll: n = chance 1..6}}
flow: |
  repeat {2500 * size}: ask 1 to roll
""")
    measure(*RULESRUN, str(rules), "--seed", "1", "--json", "--record", str(saved))
    return ["replay", str(saved), "--json"]


print(f"{'':<12}{'CPU s':>8}{'at 10x':>8}{'ratio':>7}{'MB':>6}{'at 10x':>8}")
with tempfile.TemporaryDirectory() as scratch:
    for job in (rule_file, board, record):
        (time, memory), (time10, memory10) = (
            min(measure(*RULESRUN, *command) for _ in range(3))
            for command in (job(Path(scratch), size) for size in (1, 10))
        )
        name = job.__name__.replace("_", " ")
        times = f"{time:>8.2f}{time10:>8.2f}{time10 / time:>7.1f}"
        print(f"{name:<12}{times}{memory:>6.0f}{memory10:>8.0f}")
