"""The two promises: what was written against a release works, and what was stored opens.

Each folder here was made by the commit that it is named after, and is never changed.
"""

import json
import runpy
from pathlib import Path

import observe
import pytest

HERE = Path(__file__).parent
BUNDLED = HERE.parents[1] / "rules"
RELEASES = sorted(path.parent for path in HERE.glob("*/games.json"))


def pinned(name):
    return [
        pytest.param(release, key, value, id=f"{release.name}-{key}")
        for release in RELEASES
        for key, value in json.loads((release / f"{name}.json").read_text("utf-8")).items()
    ]


def files(pattern):
    found = sorted(HERE.glob(pattern))
    assert found
    return [pytest.param(path, id=str(path.relative_to(HERE))) for path in found]


def plays_as_pinned(path, expected, engine):
    for options, game in expected["seeded"].items():
        assert observe.seeded_game(path, options).items() >= game.items()
    assert observe.simulation(path, engine) == expected["simulation"]
    assert observe.adapted(path) == expected["adapted"]


@pytest.mark.deep
@pytest.mark.parametrize(("release", "name", "expected"), pinned("games"))
def test_a_released_rule_file_means_what_it_meant(release, name, expected):
    plays_as_pinned(release / "rules" / name, expected, "native")


@pytest.mark.parametrize(("release", "name", "expected"), pinned("games"))
def test_a_bundled_game_stays_what_editions_extend(release, name, expected):
    assert set(observe.names(BUNDLED / name)) >= set(expected["names"])
    plays_as_pinned(BUNDLED / name, expected, "reference")


@pytest.mark.parametrize("path", files("*/**/*.yaml"))
def test_a_released_rule_file_passes_its_scenarios(path):
    status, result = observe.rulesrun("test", path, "--games", 0)
    assert (status, result["failed"]) == (0, 0)


@pytest.mark.parametrize("path", files("*/records/*.json"))
def test_a_released_record_replays(path):
    record = json.loads(path.read_text("utf-8"))
    status, result = observe.rulesrun("replay", path)
    assert (status, result["moves"]) == (0, len(record["moves"]))
    assert result["winners"] == record["result"].get("winners", [])
    assert result["scores"] == record["result"]["scores"]


@pytest.mark.parametrize(("release", "command", "expected"), pinned("answers"))
def test_json_keeps_its_keys(release, command, expected):
    found = observe.answered(command, release / "rules")
    assert found["exit"] == expected["exit"]
    assert set(expected["keys"]) - set(found["keys"]) == set()


@pytest.mark.parametrize("path", files("*/program.py"))
def test_a_program_written_against_a_release_runs(path):
    assert runpy.run_path(str(path))["spiel"].num_players() == 2


def test_a_record_of_a_measure_that_was_a_fault_replays():
    status, result = observe.rulesrun("replay", HERE / "0acd9b5/measure-of-none.json")
    assert (status, result["status"], result["moves"]) == (0, "finished", 1)
