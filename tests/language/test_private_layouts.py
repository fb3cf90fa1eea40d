"""`fits` reads just the entries that the constraints tie together."""

import pytest
from tiny import load_text, text_of

from interpreter import IllegalMove, RulesError

OWN = "all(distinct(ships[p]) for p in Player)"
SHARED = "distinct(c for p in Player for c in ships[p])"


def placing(rule, bots="{}"):
    return text_of(
        state="{ships: {type: Cell per Colour per Player, seen_by: owner}}",
        actions="""
  place:
    choose: {ship: Colour, at: Cell}
    require: {room: 'fits(ships[player][ship], at)'}
    do: ships[player][ship] = at""",
        setup=f"""
  constraints:
    apart: {{rule: '{rule}', because: Ships keep apart.}}
  do: 'repeat 2: ask 1 to place'""",
        bots=bots,
    )


@pytest.mark.parametrize(("rule", "is_secret"), [(OWN, False), (SHARED, True)])
def test_a_seat_s_own_layout_is_no_secret_from_it(rule, is_secret):
    game = load_text(placing(rule))
    assert bool(game.warnings) == is_secret
    state = game.start()
    state.play("place red a1")
    with pytest.raises(IllegalMove) as refusal:
        state.play("place green a1")
    assert ("Ships keep apart." in str(refusal.value)) != is_secret


def test_a_bot_may_ask_what_fits_its_own_layout_only():
    bots = "{b: {prefers: {place: '1 if fits(ships[%s][green], at) else 0'}}}"
    assert load_text(placing(OWN, bots % "player")).warnings == []
    for rule, whose in ((OWN, "next(player)"), (SHARED, "player")):
        with pytest.raises(RulesError, match="a bot cannot read `ships`"):
            load_text(placing(rule, bots % whose))


def test_a_secret_two_constraints_away_is_still_read():
    text = text_of(
        state="{x: 0..2, y: 0..2, z: {type: 0..2, seen_by: nobody}}",
        setup="{constraints: {near: x == y, far: y == z}}",
        view="{hint: 'fits(x, 1)'}",
    )
    with pytest.raises(RulesError, match="a view cannot read `z`"):
        load_text(text)


def test_a_loop_over_what_fits_is_settled_when_it_begins():
    text = text_of(
        "draw",
        state="{x: 0..2, y: 0..2, n: 0..3}",
        setup="""
  constraints: {alike: x == y}
  do: |
    for k in 0..2 if fits(x, k):
      y = k
      n += 1
    x = y""",
    )
    assert load_text(text).start().view(0)["state"] == {"x": 2, "y": 2, "n": 3}


def test_a_bot_knows_its_own_seat_by_another_name():
    bots = "{b: {memory: {m: 0..3}, notices: {e: 'note(player)'}}}"
    sections = {"events": "{e: {}}", "steps": "{note(p): 'let mine = hand[p]'}", "bots": bots}
    assert load_text(text_of("tell e", **sections)).warnings == []
