"""Sealed moves, made in any order."""

from table_helpers import loaded, table

import interpreter
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby

ROUNDS = """\
format: 1
name: Two rounds that tell nothing
players: 3
state:
  digits: {type: 0..999999, seen_by: everyone}
actions:
  write:
    seen_by: owner
    choose: {digit: 1..9}
    do: digits = 10 * digits + digit
flow: |
  ask (p for p in everyone if p != last(everyone)) at once to write
  ask (p for p in everyone if p == last(everyone)) at once to write
  ask everyone at once to write
"""


async def test_a_later_seat_seals_first_and_only_it_learns_the_move():
    first = await table(Lobby(loaded("goofspiel"), seed=1), HERE, LINK)
    (second,) = await first.guests()
    assert [each.frame["view"]["actor"] for each in (first, second)] == [0, 1]
    before = first.frame
    assert await second.move("bid 7") is None
    assert (second.frame["sealed"]["move"], second.frame["seats"][0]["moves"]) == ("bid 7", [])
    assert first.frame == before | {"sealing": [0], "events": []}
    assert "cannot move" in await second.move("bid 8")
    await first.move("bid 2")
    assert (second.frame["sealed"], second.frame["sealing"]) == (None, [0, 1])
    assert [m for m in first.lobby.tables[0].timeline.moves if "bid" in m] == ["bid 2", "bid 7"]
    assert "7" in await second.move("bid 7")


async def test_a_round_ends_where_the_rules_end_it_and_runs_in_seat_order(tmp_path):
    (file := tmp_path / "rounds.yaml").write_text(ROUNDS)
    first = await table(Lobby(interpreter.load(file)), HERE, LINK, LINK)
    second, third = await first.guests()
    assert "cannot move" in await third.move("write 9")
    for client, digit in (second, 2), (first, 1), (third, 3), (third, 6), (first, 4), (second, 5):
        assert await client.move(f"write {digit}") is None
    assert first.state["digits"] == 123456


async def test_a_shared_screen_need_not_wait_for_a_guest():
    shared = await table(Lobby(loaded("goofspiel").changed(players=3)), LINK, HERE, HERE)
    for seat in (1, 2):
        await shared.say("look", seat=seat)
        assert shared.frame["sealed"] is None
        assert await shared.move(f"bid {seat}") is None
    assert shared.frame["sealing"] == [0]
