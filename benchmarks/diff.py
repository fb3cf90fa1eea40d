"""The Master Magician `diff` from a cold start, beside checking the same file."""

import time
from statistics import median

from _process import RULESRUN, measure

ROUNDS = 3
DIFF = [*RULESRUN, "diff", "kleinemagier.yaml", "master-magician-en"]
COMMANDS = {
    "check kleinemagier.yaml": [*RULESRUN, "check", "kleinemagier.yaml"],
    "English against German, by_colour": [*DIFF, "master-magician-de", "--bots", "by_colour"],
    "English against German, child": [*DIFF, "master-magician-de"],
    "English against strict English, child": [*DIFF, "master-magician-en-strict"],
}


def timed(command):
    began = time.perf_counter()
    return *measure(*command), time.perf_counter() - began


measure(*COMMANDS["English against German, child"])  # compiles the bytecode
runs = [[timed(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
rows = [[*map(median, zip(*column, strict=True))] for column in zip(*runs, strict=True)]
print(f"{'':<40}{'CPU s':>7}{'ratio':>7}{'MB':>6}{'wall s':>8}   (under 10 s)")
for name, (seconds, megabytes, wall) in zip(COMMANDS, rows, strict=True):
    print(f"{name:<40}{seconds:>7.2f}{seconds / rows[0][0]:>7.1f}{megabytes:>6.0f}{wall:>8.1f}")
