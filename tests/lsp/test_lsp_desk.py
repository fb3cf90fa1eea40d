import threading
import traceback
from pathlib import Path

import pytest

import interpreter
from interpreter.limits import Overtaken, giving_way
from interpreter.lsp.desk import Desk
from interpreter.lsp.texts import Open, Texts


def order_of_work(urgent):
    """An edit arrives in the middle of a job."""
    done, begun, edited = [], threading.Event(), threading.Event()
    desk, texts = Desk(done.append), Texts({"game": Open("game", "one\ntwo")}, None)

    def job():
        begun.set()
        edited.wait(20)
        done.append(texts.line("game", 1))
        return "answer"

    answer = desk.ask(job, urgent)
    begun.wait(20)
    desk.check(["check"])
    edited.set()
    assert answer.result(20) == "answer"
    desk.ask(list, urgent=False).result(20)
    return done


def test_colours_give_way_to_a_check_and_are_then_finished():
    assert order_of_work(urgent=False) == ["check", "two"]


def test_what_someone_waits_for_is_finished_first():
    assert order_of_work(urgent=True) == ["two", "check"]


@pytest.mark.parametrize("stage", ["tree", "schemas", "parser", "scope", "flatten"])
def test_a_load_can_be_broken_off_at_each_stage_and_done_again(tmp_path, stage):
    (path := tmp_path / "game.yaml").write_text(
        f"format: 1\nname: {stage}\nplayers: 2\nflow: win 2  # {stage}\n"
    )

    def is_overtaken():
        return Path(traceback.extract_stack(limit=3)[0].filename).stem == stage

    with pytest.raises(Overtaken), giving_way(is_overtaken):
        interpreter.load(path)
    assert interpreter.load(path).start().winners == [1]
