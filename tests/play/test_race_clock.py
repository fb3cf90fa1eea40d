"""The clock that the terminal and the table share. Time is only a number here."""

import pytest

import interpreter
from interpreter.play.clock import RaceClock
from interpreter.play.lineup import Lineup
from interpreter.play.timeline import Timeline, told_to

RULES = """\
format: 1
name: Bells
players: 2
events:
  rang: {text: Dong.}
  flashed: {text: Flash., fleeting: true}
actions:
  tap: {}
  flash: tell flashed
  whisper: tell rang to player
  ring:
    choose: {times: 1..12}
    do: |
      repeat times:
        tell rang
flow: race Player to tap or flash or whisper or ring until false
bots:
  steady: {pace: 10}
  frantic: {pace: 1000}
"""


@pytest.fixture
def race(tmp_path):
    (path := tmp_path / "bells.yaml").write_text(RULES)
    return lambda bot="steady": Timeline(Lineup(interpreter.load(path), ["human", bot]), seed=1)


def act(timeline, clock, move, now):
    clock.admit(timeline, 0, now)
    told = list(timeline.act([timeline.racers()[0], timeline.legal(0, move)]))
    clock.after(0, told_to(None, told), now)


@pytest.mark.parametrize(("bot", "least", "most"), [("steady", 0.6, 1.4), ("frantic", 0.3, 0.3)])
def test_a_bot_acts_at_its_pace_but_never_within_the_gap(race, bot, least, most):
    timeline, clock, now = race(bot), RaceClock(seed=1), 0.0
    for _ in range(50):
        due, seat = clock.next_bot(timeline, now)
        assert (seat, least - 1e-9 <= due - now <= most + 1e-9) == (1, True)
        clock.after(seat, [], now := due)


def test_a_person_keeps_the_gap_and_a_refusal_does_not_prolong_it(race):
    timeline, clock = race(), RaceClock()
    act(timeline, clock, "tap", 0)
    with pytest.raises(interpreter.IllegalMove, match="Not so fast"):
        act(timeline, clock, "flash", 0.29)
    act(timeline, clock, "flash", 0.31)
    assert len(timeline.acts) == 2


@pytest.mark.parametrize(("times", "seconds"), [(1, 1.5), (4, 2.5), (12, 4)])
@pytest.mark.parametrize("speed", [1, 2])
def test_a_lasting_event_halts_people_and_bots(race, times, seconds, speed):
    timeline, clock, end = race(), RaceClock(speed), seconds * speed
    clock.next_bot(timeline, 0)
    act(timeline, clock, f"ring {times}", 0)  # the move itself is a sentence too
    with pytest.raises(interpreter.IllegalMove, match="waits a moment"):
        act(timeline, clock, "tap", end - 0.01)
    assert clock.next_bot(timeline, 0)[0] >= end + 0.6 * speed
    act(timeline, clock, "tap", end)


@pytest.mark.parametrize("move", ["tap", "flash", "whisper"])
def test_a_bare_move_a_fleeting_event_and_a_secret_halt_nobody(race, move):
    timeline, clock = race(), RaceClock()
    act(timeline, clock, move, 0)
    act(timeline, clock, "tap", 0.31)
    assert clock.halts == 0


def test_a_persons_moves_do_not_put_a_bot_off_but_a_break_does(race):
    timeline, clock = race(), RaceClock()
    due, _ = clock.next_bot(timeline, 0)
    act(timeline, clock, "tap", 0.5)
    assert clock.next_bot(timeline, 0.5) == (due, 1)
    assert clock.next_bot(timeline, 60)[0] >= 60.6


def test_undo_in_a_race_goes_back_to_before_the_seat_was_picked(race):
    timeline = race()
    act(timeline, RaceClock(), "ring 1", 0)
    timeline.back(timeline.humans)
    assert (sorted(timeline.racers()), timeline.histories[None]) == ([0, 1], [])
