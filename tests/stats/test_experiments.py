"""Sweeps and round robins: each part is what `simulate` gives for it alone."""

import csv
import gc
import json
import weakref
from importlib import import_module
from pathlib import Path

import pytest
from small_games import DIE, TROUBLE, agrees, game_of, run

from interpreter import load, simulate
from interpreter.analysis.workers import Plan
from interpreter.native.llvm import jit

series = import_module("interpreter.analysis.simulation.series")

# Everyone names a number, and the highest wins. `any` names each as often as the others.
HIGHEST = """
format: 1
name: Highest
players: 1..3
state:
  said: 0..4 per Player
actions:
  name: {choose: {number: 1..4}, do: "said[player] = number"}
flow: |
  for p in Player:
    ask p to name
result: said[player]
bots:
  fixed:
    parameters:
      pick: {type: 1..4, default: 2}
      mood: {type: [plain, contrary], default: plain}
    prefers:
      name: 1 if (number == pick) == (mood == plain) else 0
  any: {prefers: {name: 1}}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("die", DIE), ("highest", HIGHEST), ("trouble", TROUBLE)):
        Path(f"{name}.yaml").write_text(text)


def answer(capsys, arguments):
    status, shown, said = run(capsys, "simulate", *arguments.split(), "--json")
    assert status == 0, said
    return json.loads(shown)


def test_a_long_sweep_gives_each_value_its_own_result(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("RULESRUN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(series, "AT_ONCE", 3)
    texts, translate = [], jit._translate
    monkeypatch.setattr(jit, "_translate", lambda *given: texts.append(given) or translate(*given))
    runs = answer(capsys, "die.yaml --sweep edge=41..46 --games 200")["sweep"]
    assert len(texts) == 1
    for edge, each in zip(range(41, 47), runs, strict=True):
        alone = simulate(load("die.yaml", parameters={"edge": edge}), 200, engine="reference")
        assert each == {"value": str(edge), **alone}


@pytest.mark.deep
@pytest.mark.parametrize(
    ("file", "name", "values"),
    [
        ("deckbuilder.yaml", "Card.trapeze.cost", [0, 3, 9]),
        ("kleinemagier.yaml", "track_length", [20, 31, 52]),
        ("pig.yaml", "target", [1, 20, 100]),
    ],
)
def test_sweeps_of_bundled_games(capsys, file, name, values):
    runs = answer(capsys, f"{file} --sweep {name}={','.join(map(str, values))} --games 300")[
        "sweep"
    ]
    for value, each in zip(values, runs, strict=True):
        assert each == {"value": str(value), **simulate(load(file, parameters={name: value}), 300)}


def test_a_series_lets_go_of_its_games(monkeypatch):
    monkeypatch.setattr(series, "AT_ONCE", 2)
    monkeypatch.setattr(gc, "collect", lambda collect=gc.collect: collect(1))  # quick in a big heap
    plan, games = Plan(games=1), weakref.WeakSet()

    def job(edge):
        made = plan.job(game_of(DIE, parameters={"edge": str(edge)}))
        games.add(made.lineup.game)
        return made

    gc.disable()
    try:
        alive = series.series(range(41, 47), job, lambda *_: len(games), plan)
    finally:
        gc.enable()
    assert alive[2:] == [2, 2, 2, 2]


def test_a_late_wrong_value_is_refused_before_play(capsys):
    status, shown, said = run(
        capsys, "simulate", "die.yaml", "--sweep=edge=80..100", "--games=9999999999999"
    )
    assert (status, shown) == (2, "") and "cannot be `100`" in said


def test_a_bots_parameter_beside_a_yardstick(capsys):
    found = answer(
        capsys, "highest.yaml --bots fixed,fixed:pick=3 --sweep fixed:pick=2..4 --games 9"
    )
    assert found["parameter"] == "fixed:pick"
    assert [(x["bots"], [w["mean"] for w in x["wins"]]) for x in found["sweep"]] == [
        (["fixed:pick=2", "fixed:pick=3"], [0, 1]),
        (["fixed:pick=3", "fixed:pick=3"], [1, 1]),
        (["fixed:pick=4", "fixed:pick=3"], [1, 0]),
    ]


def test_a_swept_bot_keeps_one_line_in_the_report(capsys):
    flags = "--bots=fixed:pick=1,fixed:mood=plain", "--sweep=fixed:mood=plain,contrary", "--rotate"
    shown = " ".join(run(capsys, "simulate", "highest.yaml", *flags)[1].split())
    assert shown.startswith(
        "Changing “mood of fixed” from plain to contrary raises the share of games for"
        " “fixed (pick=1)” from 0.00% to 100.00%."
    )


@pytest.mark.parametrize("bot", ["mcts", pytest.param("search", marks=pytest.mark.deep)])
def test_the_budget_of_a_built_in_bot(capsys, bot):
    flags = f"--bots {bot},fixed:pick=4 --sweep {bot}:simulations=1,200 --games 8 --workers 1"
    few, many = answer(capsys, f"highest.yaml {flags}")["sweep"]
    assert many["bots"][0] == f"{bot}:simulations=200"
    assert few["wins"][0]["mean"] < many["wins"][0]["mean"] == 1


def test_a_round_robin_for_two(capsys):
    found = answer(capsys, "highest.yaml --bots fixed,any,fixed:pick=4 --round-robin --games 2000")
    best, middle, last = found["standings"]
    assert [x["bot"] for x in found["standings"]] == ["fixed:pick=4", "any", "fixed"]
    assert (found["players"], best["finished"], best["wins"]["mean"]) == (2, 4000, 1)
    assert agrees(middle["against"]["fixed"], 3 / 4)
    assert agrees(middle["against"]["fixed:pick=4"], 1 / 4)
    assert agrees(last["against"]["any"], 1 / 2) and agrees(last["wins"], 1 / 4)
    assert [match["seed"] for match in found["matches"]] == [1, 2, 3]
    alone = simulate(load("highest.yaml", 2), 2000, 3, ["any", "fixed:pick=4"], rotate=True)
    assert found["matches"][2] == alone


def test_with_more_seats_each_meets_copies_of_the_other(capsys):
    flags = "highest.yaml --bots fixed,any --round-robin --players 3 --games 3000"
    first, second = answer(capsys, flags)["standings"]
    assert first["bot"] == "any" and agrees(first["against"]["fixed"], 3 / 4)
    assert agrees(second["against"]["any"], 1 / 2 * 1 / 2)
    rows = csv.DictReader(run(capsys, "simulate", *flags.split(), "--csv")[1].splitlines())
    assert {row["bots"] for row in rows} == {"fixed,any,any", "any,fixed,fixed"}


@pytest.mark.parametrize(
    ("language", "start"),
    [("en", "any wins most"), ("de", "any gewinnt am häufigsten"), ("fr", "any gagne le plus")],
)
def test_the_report_of_a_round_robin(capsys, language, start):
    flags = "--bots=fixed,any", "--round-robin", f"--lang={language}", "--html=out.html"
    status, shown, _ = run(capsys, "simulate", "highest.yaml", *flags)
    assert status == 0 and shown.startswith(start)
    assert Path("out.html").read_text("utf-8").count("<table") == 2


def test_a_round_robin_with_faults_or_no_finished_game(capsys):
    Path("trouble.yaml").write_text(TROUBLE + "bots: {lazy: {prefers: {idle: 1}}}")
    command = "simulate", "trouble.yaml", "--bots=lazy,random", "--round-robin", "--games=99"
    status, shown, said = run(capsys, *command, "--limit=game_moves=9")
    assert status == 1 and "trouble.yaml:11:" in shown and "replay trouble-fault.json" in said
    status, shown, _ = run(capsys, *command, "--limit=game_moves=1")
    assert status == 0 and "did not end" in shown.splitlines()[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--sweep pick=1,2", "sweep `fixed:pick`"),
        ("--sweep fixed.pick=1,2", "sweep `fixed:pick`"),
        ("--sweep simulations=1,2 --bots mcts", "sweep `mcts:simulations`"),
        ("--sweep fixed:pik=1,2", "did you mean `pick`"),
        ("--sweep fixd:pick=1,2 --bots fixed", "did you mean `fixed`"),
        ("--sweep fixed:pick=4,5", "cannot be `5`"),
        ("--sweep fixed:pick=1,2 --bots fixed:pick=3", "both set and swept"),
        ("--sweep :pick=1,2", "BOT:NAME"),
        ("--round-robin", "from 2 to 30 bots"),
        ("--round-robin --bots any,fixed,any", "`any` is named again"),
        ("--round-robin --bots any,fixed --players 1", "needs two seats"),
        ("--round-robin --bots any,fixed,fixd", "did you mean `fixed`"),
        ("--round-robin --bots any,fixed --sweep players=2,3", "choose one of"),
    ],
)
def test_wrong_command_lines(capsys, arguments, message):
    status, shown, said = run(capsys, "simulate", "highest.yaml", *arguments.split())
    assert (status, shown) == (2, "") and message in said
