"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
import time

import pytest
from balance_games import TOSS
from small_games import DIE, run

from interpreter import load, simulate
from interpreter.analysis.workers import cluster as clusters

distributed = pytest.importorskip("distributed")

DOUBTED = DIE.replace("default: 30", "default: 30, assumed: A guess., try: [31, 60]")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, started = tmp_path_factory.mktemp("dask"), []

    def start(role, *flags):
        local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *local.split(), *flags]
        with (folder / "log").open("ab") as log:
            started.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))

    try:
        start("scheduler", "--port=0", "--scheduler-file=where.json")
        for _ in range(2):
            flags = "--no-nanny --nthreads=1 --scheduler-file=where.json --local-directory=."
            start("worker", *flags.split())
        deadline = time.monotonic() + 120
        while not (folder / "where.json").exists():
            assert time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(0.1)
        with distributed.Client(scheduler_file=folder / "where.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def tasks_done(client):
    return sorted(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("command", ["simulate", "audit"])
def test_figures_equal_the_local_ones(cluster, command, tmp_path, capsys):
    client, _ = cluster
    (tmp_path / "die.yaml").write_text(DOUBTED)
    arguments = command, tmp_path / "die.yaml", "--games=3000", "--json"
    before = sum(tasks_done(client))
    status, remote, _ = run(capsys, *arguments, "--cluster", client.scheduler.address)
    assert (status, remote) == run(capsys, *arguments)[:2]
    assert json.loads(remote)["games"] == 3000
    assert sum(tasks_done(client)) > before and min(tasks_done(client)) > 0


@pytest.mark.deep
def test_a_study_of_balance_equals_the_local_one(cluster, tmp_path, capsys):
    client, _ = cluster
    (tmp_path / "toss.yaml").write_text(TOSS)
    arguments = "balance", tmp_path / "toss.yaml", "--games=300", "--json", "--workers=1"
    before = sum(tasks_done(client))
    status, remote, _ = run(capsys, *arguments, "--cluster", client.scheduler.address)
    assert (status, remote) == run(capsys, *arguments)[:2]
    assert json.loads(remote)["games"] == 300 and sum(tasks_done(client)) > before


@pytest.mark.deep
def test_search_plays_the_same_games_there(cluster):
    game, bots = load("kuhnpoker.yaml"), "search:simulations=20,random"
    remote = simulate(game, 200, bots=bots, cluster=cluster[0].scheduler.address)
    assert remote == simulate(game, 200, bots=bots, workers=1) and remote.searches >= 200


def test_games_go_on_from_a_position(cluster):
    game = load("pig.yaml", parameters={"target": 20})
    state = game.start()
    for move in ("roll", "chance 6", "roll"):
        state.play(move)
    remote = simulate(game, 2000, start=state, cluster=cluster[0].scheduler.address)
    assert remote == simulate(game, 2000, start=state) != simulate(game, 2000)


def test_a_killed_worker_changes_nothing(cluster):
    client, workers = cluster
    game, played_at_kill = load("pig.yaml"), []

    def progress(played, planned):
        if played > 500 and not played_at_kill:
            played_at_kill.append(played)
            workers[0].kill()

    remote = simulate(game, 200_000, cluster=client.scheduler.address, progress=progress)
    assert remote == simulate(game, 200_000)
    assert played_at_kill[0] < 100_000 and len(client.nthreads()) == 1


def test_nobody_answers(monkeypatch, capsys):
    monkeypatch.setattr(clusters, "PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        status, _, said = run(capsys, "simulate", "pig.yaml", "--cluster", address)
    assert status == 2 and f"no Dask scheduler answers at `{address}`" in said


def test_a_missing_extra_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, said = run(capsys, "audit", "pig.yaml", "--cluster", "unused")
    assert status == 2 and 'pip install ".[cluster]"' in said
