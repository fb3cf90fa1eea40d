"""Records: making, keeping, replaying and refusing them."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

import interpreter
from interpreter.play import record_files, records
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.read import Trial, data_folder

GAMES, CORPUS = Path(__file__).parent / "games", Path(__file__).parent / "corpus"
SCHEMA = json.loads((data_folder("schemas") / "record.schema.json").read_text("utf-8"))
EDITION = json.loads((CORPUS / "edition.json").read_text("utf-8"))


def replayed(record, **limits):
    record = record_files.from_json(record_files.to_json(record))
    return [*records.replay(record, record.game(interpreter.Limits(**limits)))][-1]


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.json")), ids=lambda path: path.stem)
def test_the_corpus_still_replays(rulesrun, path):
    """These files are never made again: every later release must read them as they are."""
    data = json.loads(path.read_text("utf-8"))
    jsonschema.validate(data, SCHEMA)
    status, output, errors = rulesrun("replay", path, "--json")
    if fault := data["result"].get("fault"):
        assert (status, errors.partition(": ")[0]) == (1, fault.partition(": ")[0])
    else:
        result = json.loads(output)
        assert (status, result["moves"]) == (0, len(data["moves"]))
        assert result["status"] == data["result"]["status"]
        assert result["winners"] == data["result"].get("winners", [])


def test_a_record_outlives_its_rule_files(rulesrun, tmp_path):
    files = [tmp_path / name for name in ("hoelzchen.yaml", "sticks.yaml")]
    for file in files:
        file.write_bytes((GAMES / file.name).read_bytes())
    saved, options = tmp_path / "game.json", ("--variant", "misere", "--players", 3)
    _, story, _ = rulesrun(files[0], *options, "--set", "heap=9", "--record", saved)
    for file in files:
        file.unlink()
    assert rulesrun("replay", saved) == (0, story, "")
    assert "share the win" in story
    assert str(tmp_path) not in saved.read_text()
    jsonschema.validate(json.loads(saved.read_text()), SCHEMA)


def test_resuming_goes_on_with_the_same_dice_and_the_same_memories(rulesrun, tmp_path):
    lineup = Lineup(interpreter.load("kleinemagier"))
    whole, match = records.of_seed(lineup, 5), Match(lineup, 5)
    for _ in range(20):
        match.play(match.pick())
    record_files.save(records.of_match(match), half := tmp_path / "half.json")
    assert "unfinished" in rulesrun("replay", half)[1]
    rulesrun("replay", half, "--bots", "child", "--record", half)
    assert record_files.load(half).moves == whole.moves


def test_a_trial_is_kept():
    game = interpreter.load(GAMES / "sticks.yaml").changed(trial=Trial(("parameters", "heap"), 0))
    assert replayed(records.make(game, ["pick 3", "pick 1"])).winners == [1]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("setup: n = 1 // n", "zero"),
        ("invariants: {small: n < 1}", "`small`"),
        ("measures: {ratio: 1 // (1 - n)}", "zero"),
        ("bots: {b: {default: true, prefers: {go: 1 // n}}}", "zero"),
        ("bots: {b: {default: true, memory: {m: 0..0}, notices: {go: m += 1}}}", "outside"),
    ],
)
def test_every_kind_of_fault_replays(tmp_path, rules, message):
    start = "format: 1\nplayers: 1\nstate: {n: 0..1}\nactions: {go: n = 1}\nflow: ask 1 to go\n"
    (path := tmp_path / "faulty.yaml").write_text(start + rules)
    game = interpreter.load(path)
    if "invariants" in rules:
        record = records.make(game, ["go"], faulted=True)
    else:
        record = records.of_seed(Lineup(game), 1)
    assert record.result.status == "faulted"
    with pytest.raises(interpreter.Fault, match=message):
        replayed(record)


def test_a_record_may_lower_a_limit_and_never_raise_one(tmp_path):
    short = interpreter.load(GAMES / "sticks.yaml", limits=interpreter.Limits(game_moves=2))
    assert replayed(records.make(short, ["pick 1", "pick 1"])).truncated

    rules = "format: 1\nplayers: 1\nevents: {ping: Ping.}\nflow: |\n  repeat 5000: tell ping\n"
    (path := tmp_path / "loud.yaml").write_text(rules)
    record = records.make(interpreter.load(path, limits=interpreter.Limits(events=9000)), [])
    with pytest.raises(records.RecordError, match="--limit events=9000"):
        replayed(record)
    assert replayed(record, events=9000).over


def test_the_limit_on_moves():
    text, limits = json.dumps(EDITION), interpreter.Limits
    assert len(record_files.from_json(text, limits=limits(game_moves=2)).moves) == 2
    with pytest.raises(records.RecordError, match="more than 1 moves"):
        record_files.from_json(text, limits=limits(game_moves=1))


def edited(**changes):
    return json.dumps(EDITION | changes)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no record"),
        ("format: 1\nname: Rules", "no record"),
        ("[1]", "no record"),
        (edited()[:-40], "cut short"),
        ("[" * 100_000, "too deep"),
        ('{"record": 1, "record": 1}', "twice"),
        (edited(record=2, anything="new"), "install a newer"),
        (edited(bots="os:system"), "no key called `bots`"),
        (edited(moves=["pick 2", 3]), "move 2 is not text"),
        (edited(moves=["pick 3", "pick 3"]), "move 2, `pick 3`, is not legal. There are not so"),
        (edited(moves=["pick 2", "pick 3", "pick 1"]), "The game is over"),
        (edited(moves=["pick 2"]), "lead to an unfinished game"),
        (edited(moves=["\x1b[2J"]), "\\x1b[2J"),
        (edited(result={"status": "finished", "winners": [0], "scores": [1, 0]}), "winners [1]"),
        (edited(result={"status": "faulted"}), "says a faulted game"),
        (edited(options={"players": 9}), "2 to 3 players"),
        (edited(options={"players": 2, "limits": {"fun": 1}}), "no limit is called `fun`"),
        (edited(options={"players": 2, "variants": ["x"] * 9999}), "far too much"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_record_is_refused_with_the_reason(rulesrun, tmp_path, text, reason):
    (path := tmp_path / "game.json").write_text(text)
    status, output, errors = rulesrun("replay", path)
    assert (status, output) == (1, "")
    assert errors.startswith(f"{path}: error: ")
    assert reason in errors


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_an_editor_saved_again(rulesrun, tmp_path, encoding):
    text = json.dumps(EDITION, ensure_ascii=False, indent=4)
    (path := tmp_path / "game.json").write_text(text, encoding, newline="\r\n")
    assert "Player 2 wins." in rulesrun("replay", path)[1]


def test_a_record_reads_no_file(rulesrun, tmp_path, monkeypatch):
    monkeypatch.chdir(GAMES)  # where the file that it extends does lie
    (path := tmp_path / "game.json").write_text(edited(rules=EDITION["rules"][:1]))
    status, _, errors = rulesrun("replay", path)
    assert (status, "`sticks.yaml` is missing" in errors) == (1, True)


def test_a_record_seats_only_the_rule_files_bots():
    seating = {"seats": ["os:system", "human"], "seed": "1", "game": 0}
    record = record_files.from_json(edited(seating=seating))
    assert records.seats(record, record.game()) == ["random", "human"]


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "game.json").write_text(old := '{"record": 1}')
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"game\.json"):
        record_files.save(record_files.from_json(edited()), path)
    assert (path.read_text(), os.listdir(tmp_path)) == (old, ["game.json"])
