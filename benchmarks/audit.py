"""The whole `audit` command with its default budget and two workers, from a cold start.

The aim is in wall-clock time, which needs two quiet cores. On a busy machine, go by the CPU time:
one core alone would take that long.

    python benchmarks/audit.py
"""

import time

from _process import RULESRUN, measure

MOST_SECONDS = 60


def main() -> None:
    print(f"{'audit':<15}{'players':>8}{'wall s':>8}{'CPU s':>8}{'MB':>6}   (aim {MOST_SECONDS} s)")
    for name in ("kleinemagier", "hexherbei"):
        for players in (2, 4):
            flags = f"--players={players}", "--workers=2"
            began = time.perf_counter()
            cpu, peak = measure(*RULESRUN, "audit", f"{name}.yaml", *flags)
            wall = time.perf_counter() - began
            print(f"{name:<15}{players:>8}{wall:>8.1f}{cpu:>8.1f}{peak:>6.0f}", flush=True)


if __name__ == "__main__":
    main()
