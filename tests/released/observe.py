"""What a user can observe of a release, through its commands and its documented Python alone.

`make pin RELEASE=<commit>` runs this file on that commit's code, to make the folder that
`test_released.py` holds every later version to. A folder is never made a second time.
"""

import contextlib
import hashlib
import io
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

import yaml

import interpreter
from interpreter.cli import main

SECTIONS = (
    "parameters components state define view actions steps events measures invariants bots variants"
)
OPENING = 40  # decisions played through the adapters

FAULTY = """\
format: 1
name: Faulty
players: 2
state: {n: 0..3}
actions: {go: {choose: {by: 1..3}, do: n += by}}
flow: |
  turns:
    ask player to go
"""
COMMANDS = [
    "list",
    "nim.yaml --watch --seed 1",
    "check misspelt.yaml",
    "test nim.yaml faulty.yaml --games 3 --records found",
    "explain kuhnpoker.yaml",
    "setups kleinemagier.yaml --examples 1",
    "solve tictactoe.yaml --play random",
    "solve kuhnpoker.yaml --play random",
    "simulate kleinemagier.yaml --games 20 --engine reference --workers 1",
    "simulate pig.yaml --games 20 --sweep target=5,10 --engine reference --workers 1",
    "simulate faulty.yaml --games 5 --engine reference --workers 1 --record fault.json",
    "replay played.json",
    "diff pig.yaml target=5 target=6 --games 80 --engine reference --workers 1",
    "diff kleinemagier.yaml master-magician-en master-magician-de --games 0",
    "audit kleinemagier.yaml --games 4 --bots random --engine reference --workers 1",
]


def rulesrun(*arguments):
    """The exit status, and what `--json` prints."""
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        try:
            main([*map(str, arguments), "--json"])
        except SystemExit as ended:
            return ended.code, json.loads(out.getvalue() or "null")


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def names(path):
    """All that an edition can refer to."""
    rules = yaml.load(path.read_text("utf-8"), yaml.BaseLoader)
    found = [f"{section}.{name}" for section in SECTIONS.split() for name in rules.get(section, ())]
    setup = rules.get("setup")
    if isinstance(setup, dict):
        found += [f"setup.constraints.{name}" for name in setup.get("constraints", ())]
    for name, action in rules["actions"].items():
        for part in ("choose", "require") if isinstance(action, dict) else ():
            found += [f"actions.{name}.{part}.{each}" for each in action.get(part, ())]
    return found


def seeded_games(path):
    """A game of each variant, and one with the most players."""
    rules = yaml.load(path.read_text("utf-8"), yaml.BaseLoader)
    ways = [f"--players {rules['players'].split('..')[-1]}"]
    return {way: seeded_game(path, way) for way in ways + _variants(rules)}


def _variants(rules):
    return [f"--variant {name}" for name in rules.get("variants", ())]


def seeded_game(path, options):
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "game.json")
        status, result = rulesrun(path, *options.split(), "--seed", 7, "--record", record)
        moves = json.loads(record.read_text("utf-8"))["moves"]
    return {"exit": status, **result, "digest": digest(moves)}


def simulation(path, engine):
    """The counts and means. Intervals are left out, since a better method is no break."""
    result = interpreter.simulate(interpreter.load(path), games=12, seed=5, engine=engine)
    return {
        **{key: result[key] for key in ("bots", "finished", "truncated", "faulted", "histograms")},
        **{key: [each["mean"] for each in result[key]] for key in ("wins", "scores")},
        **{key: result[key]["mean"] for key in ("draws", "shared_losses", "moves", "decisions")},
        "measures": {name: each["mean"] for name, each in result["measures"].items()},
    }


def adapted(path):
    """Every action's number, and what both adapters show in the opening of a seeded game."""
    game, picker = interpreter.load(path), random.Random(1)
    env = interpreter.adapters.pettingzoo.env(game)
    env.reset(seed=3)
    count = int(env.action_space("player_0").n)
    played, seen = [], []
    for _ in env.agent_iter(OPENING):
        observed, _, ended, truncated, _ = env.last()
        if ended or truncated:
            break
        legal = observed["action_mask"].nonzero()[0].tolist()
        played.append(legal[int(picker.random() * len(legal))])
        seen.append([legal, observed["observation"].tolist()])
        env.step(played[-1])
    state, spiel = interpreter.adapters.openspiel.game(game).new_initial_state(), []
    while not state.is_terminal() and len(spiel) < OPENING:
        legal = state.legal_actions()
        action = legal[int(picker.random() * len(legal))]
        spiel.append([legal, state.action_to_string(action)])
        state.apply_action(action)
    return {
        "count": count,
        "texts": digest([env.action_text(number) for number in range(count)]),
        "played": " / ".join(f"{number} {env.action_text(number)}" for number in played[:8]),
        "pettingzoo": digest(seen),
        "openspiel": digest(spiel),
    }


def keys(data, path=""):
    """Each key with its path and the kind of its value, such as `.wins[].mean: number`."""
    if isinstance(data, dict):
        return {path + ": object"}.union(*(keys(v, f"{path}.{k}") for k, v in data.items()))
    if isinstance(data, list):
        return {path + ": list"}.union(*(keys(each, f"{path}[]") for each in data))
    kinds = {bool: "bool", int: "number", float: "number", str: "text"}
    return {path + ": " + kinds.get(type(data), "null")}


def answered(command, rules):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(rules, "rules")
        Path("faulty.yaml").write_text(FAULTY)
        Path("misspelt.yaml").write_text(FAULTY.replace("n += by", "m += by"))
        rulesrun("nim.yaml", "--seed", 1, "--record", "played.json")
        status, data = rulesrun(*command.split())
    return {"exit": status, "keys": sorted(keys(data))}


def pin(checkout, folder):
    shutil.copytree(checkout / "rules", folder / "rules")
    shutil.copytree(checkout / "docs/tutorial", folder / "tutorial")
    (folder / "records").mkdir()
    games = {}
    for path in sorted((folder / "rules").rglob("*.yaml")):
        rulesrun(path, "--seed", 1, "--record", folder / "records" / f"{path.stem}.json")
        games[path.relative_to(folder / "rules").as_posix()] = {
            "names": names(path),
            "seeded": seeded_games(path),
            "simulation": simulation(path, "native"),
            "adapted": adapted(path),
        }
    answers = {command: answered(command, folder / "rules") for command in COMMANDS}
    for name, data in (("games", games), ("answers", answers)):
        (folder / f"{name}.json").write_text(json.dumps(data, indent=1) + "\n")


if __name__ == "__main__":
    checkout, folder = (Path(each).resolve() for each in sys.argv[1:])
    assert Path(interpreter.__file__).is_relative_to(checkout), "this is not the release's code"
    pin(checkout, folder)
