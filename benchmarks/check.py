"""`rulesrun check` beside the time that Python takes to import the libraries it stands on."""

from statistics import median

from _process import RULESRUN, measure

ROUNDS = 9
COMMANDS = {
    "import lark, yaml, jsonschema, click": ["-c", "import lark, yaml, jsonschema, click"],
    "check hexherbei.yaml": [*RULESRUN, "check", "hexherbei.yaml"],
    "check kleinemagier.yaml": [*RULESRUN, "check", "kleinemagier.yaml"],
}

runs = [[measure(*command) for command in COMMANDS.values()] for _ in range(ROUNDS + 1)][1:]
times = [median(seconds for seconds, _ in column) for column in zip(*runs, strict=True)]
print(f"{'':<40}{'CPU s':>7}{'ratio':>7}{'MB':>6}   (at most 3 times, and 100 MB)")
for name, seconds, (_, megabytes) in zip(COMMANDS, times, runs[-1], strict=True):
    print(f"{name:<40}{seconds:>7.3f}{seconds / times[0]:>7.2f}{megabytes:>6.0f}")
