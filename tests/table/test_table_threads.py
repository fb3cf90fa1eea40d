"""The order and the threads in which tables' jobs are done."""

import asyncio
import threading

import pytest

from interpreter.table import threads


def lane():
    return threads.Lane(lambda: None)


async def test_a_quick_job_stays_in_the_loops_thread():
    assert await lane().do(threading.get_ident) == threading.get_ident()


@pytest.mark.parametrize("patience", [0.01])
async def test_the_loop_leaves_each_slow_job_behind_and_a_lane_keeps_its_order(patience):
    gate, done, lanes = threading.Event(), [], [lane() for _ in range(3)]
    slow = [each.do(gate.wait) for each in lanes]
    later = lanes[0].do(lambda: done.append("later"))
    try:
        await lane().do(lambda: done.append("other"))
    finally:
        gate.set()
    assert await asyncio.gather(*slow, later) == [True, True, True, None]
    assert done == ["other", "later"]


async def test_a_job_that_raises_does_not_block_its_lane():
    failed, after = (one := lane()).do(lambda: 1 / 0), one.do(lambda: 2)
    assert await after == 2
    assert isinstance(failed.exception(), ZeroDivisionError)


@pytest.mark.parametrize(("longest", "first"), [(60, "job"), (-1, "put off")])
async def test_what_is_put_off_follows_the_jobs_unless_it_is_overdue(monkeypatch, longest, first):
    monkeypatch.setattr(threads, "LONGEST_PUT_OFF", longest)
    order, all_done = [], asyncio.Event()
    threads.at_leisure(lambda: order.append("put off"))
    threads.Lane(lambda: order.append("job")).do(lambda: None)
    threads.at_leisure(all_done.set)
    await all_done.wait()
    assert order[0] == first and len(order) == 2
