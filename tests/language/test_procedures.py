"""A rule that is used many times is checked once, and means what it would if written out."""

import pytest
from tiny import load_text, text_of

from interpreter import Fault, Limits, RulesError, simulate

SMALL = Limits(operations=9_000)
STATE = "{n: 0..99999999, row: list of 3 0..9, hand: {type: 0..9 per Player, seen_by: owner}}"


def doubling(levels, signature, first, second, last, flow):
    steps = "".join(
        f"\n  s{i}({signature}): |\n    s{i + 1}({first})\n    s{i + 1}({second})"
        for i in range(levels)
    )
    steps += f"\n  s{levels}({signature}): {last}"
    return text_of(flow, steps=steps, state=STATE, measures="{total: n}", actions="{go: n += 1}")


@pytest.mark.parametrize(
    ("parts", "total"),
    [
        (("", "", "", "n += 1", "s0()"), 2**12),
        (("", "", "", "ask player to go", "let player = Player(2)\ns0()"), 2**12),
        (("k", "k", "k + 1", "n += k", "s0(0)"), 12 * 2**11),
        (("k", "2 * k", "2 * k + 1", "n += k", "s0(0)"), sum(range(2**12))),
        (("k", "2 * k", "2 * k + 1", "n += k", "s0(hand[1])"), sum(range(2**12))),
        (("player", "player", "next(player)", "n += player.number", "s0(Player(1))"), 3 * 2**11),
        (("p", "p", "p", "n += count(p)", "row = [1, 2]\ns0(row)"), 2 * 2**12),
        (
            (
                "c",
                "(x for x in c)",
                "(x for x in c if x > 1)",
                "n += sum(c)",
                "row = [1, 2]\ns0(row)",
            ),
            2 * 2**12 + 1,
        ),
    ],
)
def test_steps_that_each_use_the_next_twice(parts, total):
    game = load_text(doubling(12, *parts), limits=SMALL)
    for engine in ("reference", "native"):
        assert simulate(game, games=1, engine=engine).measures.total.mean == total
    assert load_text(doubling(40, *parts), limits=Limits(operations=40_000)).players == 2


def test_a_runaway_of_calls_is_a_located_fault():
    game = load_text(doubling(60, "", "", "", "n = 1", "s0()"), limits=Limits(loop_steps=50_000))
    with pytest.raises(Fault, match=r"tiny\.yaml:\d+:\d+: error: .*loop steps"):
        game.start()


def definitions(levels, use):
    defines = "".join(f"\n  d{i}(x): {use.replace('d(', f'd{i + 1}(')}" for i in range(levels))
    return {"define": f"{defines}\n  d{levels}(x): x", "state": STATE}


@pytest.mark.parametrize(
    ("use", "total"),
    [
        ("d(x) + d(x)", 3 * 2**12),
        ("d(x) + d(x + 1)", 3 * 2**12 + 12 * 2**11),
        ("max(d(x), d(1))", 3),
    ],
)
def test_definitions_that_each_use_the_next_twice(use, total):
    flow, measures = "hand = 3\nn = d0(hand[1])", "{total: n}"
    game = load_text(text_of(flow, **definitions(12, use), measures=measures))
    for engine in ("reference", "native"):
        assert simulate(game, games=1, engine=engine).measures.total.mean == total
    assert load_text(text_of(flow, **definitions(30, use))).players == 2


def test_a_large_definition_still_knows_whose_secrets_it_reads():
    large = definitions(9, "d(x) + d(x)")
    large["define"] += "\n  own(p): d0(hand[p]) + d0(hand[p]) + " + " + ".join(["hand[p]"] * 90)
    view = "{a: own(player), b: own(player)%s}"
    assert load_text(text_of(**large, view=view % "")).start().view(0)["view"] == {"a": 0, "b": 0}
    with pytest.raises(RulesError, match="a view cannot read `hand`"):
        load_text(text_of(**large, view=view % ", c: own(next(player))"))


def test_constants_that_a_step_needs_stay_constants_however_many_there_are():
    calls = "\n".join(f"pay({seat})" for seat in range(1, 31))
    text = text_of(calls, players=30, steps="{pay(k): 'hand[k] = k % 4'}")
    state = load_text(text).start()
    assert [state.view(seat)["state"]["hand"][seat] for seat in range(30)] == [
        k % 4 for k in range(1, 31)
    ]


@pytest.mark.deep
def test_a_flat_chain_of_elifs_is_not_nesting():
    arms = "".join(f"elif k == {i}:\n  n = {2 * i}\n  ask 1 to go\n" for i in range(1, 501))
    flow = f"let k = chance 0..500\nif k == 0:\n  n = 0\n{arms}"
    game = load_text(text_of(flow, state=STATE, actions="{go: stop}", measures="{total: n}"))
    (state := game.start()).play("chance 499")
    assert state.view(0)["state"]["n"] == 998
    assert simulate(game, games=50) == simulate(game, games=50, engine="reference")


@pytest.mark.parametrize(
    ("value", "total"),
    [
        ("".join(f"{2 * i} if k == {i} else " for i in range(150)) + "0", 2 * 149),
        (" + ".join(["k"] * 150), 150 * 149),
    ],
    ids=["choices", "sums"],
)
def test_a_chain_with_a_term_for_each_of_150_cards(value, total):
    text = text_of(f"let k = chance [149, 149]\nn = {value}", state=STATE, measures="{total: n}")
    for engine in ("reference", "native"):
        assert simulate(load_text(text), games=1, engine=engine).measures.total.mean == total


@pytest.mark.deep
def test_a_deck_builder_with_an_effect_for_each_of_120_cards():
    effects = ["draw_cards(player, {k})", "attack(next(player), c{j})", "ask player to drop"]
    chosen = (effects[i % 3].format(k=i % 4, j=i // 2) for i in range(120))
    arms = "\n    " + "\n    el".join(f"if card == c{i}: {each}" for i, each in enumerate(chosen))
    text = f"""\
format: 1
players: 2
components: {{Card: [{", ".join(f"c{i}" for i in range(120))}]}}
state:
  deck: {{type: pile of 200 Card per Player, start: Card, seen_by: nobody}}
  hand: {{type: pile of 200 Card per Player, seen_by: owner}}
actions:
  play: {{choose: {{card: "hand[player]"}}, do: resolve(card)}}
  drop: {{choose: {{card: "hand[player]"}}, do: "move card from hand[player] to deck[player]"}}
steps:
  draw_cards(p, n): deal n from deck[p] to hand[p]
  attack(victim, junk): |
    add junk to deck[victim]
    draw_cards(victim, 1)
    ask victim to drop
  resolve(card): |{arms}
flow: |
  repeat 3:
    for p in Player:
      draw_cards(p, 2)
      ask p to play
result: count(hand[player])
"""
    game = load_text(text, limits=Limits(operations=10_000))
    result = simulate(game, games=30)
    assert result.finished == 30 and result == simulate(game, games=30, engine="reference")
