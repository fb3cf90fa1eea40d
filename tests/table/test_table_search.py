"""The bot `search` in a seat at the table."""

import asyncio

import pytest
from table_helpers import table

from interpreter.table.live import HERE


@pytest.mark.deep
async def test_it_answers_each_move_and_blocks_a_row():
    client = await table("tictactoe", HERE, "search:simulations=2000")

    async def answered(square):
        assert await client.move(f"mark {square}") is None
        marks = [*client.state["board"].values()].count(0)
        async with asyncio.timeout(120):
            while [*client.state["board"].values()].count(1) < marks:
                await asyncio.sleep(0.02)
        return {square for square, seat in client.state["board"].items() if seat == 1}

    assert await answered("a1") == {"b2"}  # any other answer to a corner loses
    assert await answered("b1") == {"b2", "c1"}
