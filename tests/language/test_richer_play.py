"""What seats are offered, see and can learn, where a rule file's own measures cannot tell."""

from itertools import combinations
from pathlib import Path

import pytest
from tiny import load_text, text_of

import interpreter
from interpreter import Fault, IllegalMove, RulesError, native
from interpreter.engine import batch
from interpreter.engine.actions import Actions
from interpreter.play.lineup import Lineup
from interpreter.program.secrets import first_secret
from interpreter.program.totals import TeamTotals

HERE = Path(__file__).parent


def texts(state):
    return [str(move) for move in state.moves()]


def warnings(**sections):
    return [each.message for each in load_text(text_of(**sections)).warnings]


def dealt(hand, sizes, more=""):
    return load_text(
        text_of(
            "ask 1 to pay",
            components="{Card: [a, b, c, d]}",
            state=f"{{hand: {{type: list of 20 Card, start: [{', '.join(hand)}]}}}}",
            actions=f"{{pay: {{choose: {{cards: 'subsets(hand, {sizes})'}}, {more}}}}}",
        )
    )


@pytest.mark.parametrize(
    ("hand", "sizes", "counts"),
    [
        ("cabca", "0..5", range(6)),
        ("ddd", "2", [2]),
        ("abcd" * 5, "[1, 4]", [1, 4]),
        ("", "0..2", [0]),
    ],
)
def test_subsets_are_the_distinct_combinations_in_order(hand, sizes, counts):
    game = dealt(hand, sizes)
    parts = [part for n in counts for part in sorted(set(combinations(sorted(hand), n)))]
    state, numbers = game.start(), Actions(game.program)
    assert texts(state) == [f"pay {'+'.join(part) or 'none'}" for part in parts]
    numbered = [numbers.number(move) for move in state.moves()]
    assert numbered == sorted(set(numbered))
    assert [*map(numbers.text, numbered)] == texts(state)


def test_a_subset_keeps_its_number_whatever_is_at_hand():
    games = dealt("ab", "0..2"), dealt("dcbaa", "2..4")
    numbers = {Actions(g.program).number(g.start().legal("pay a+b")) for g in games}
    assert numbers == {6}  # after none, a, b, c, d and a+a


@pytest.mark.parametrize("typed", ["pay c+a+a", "pay a c a", "PAY A + a, C"])
def test_a_subset_may_be_typed_in_any_order(typed):
    state = dealt("cabca", "0..3").start()
    assert str(state.legal(typed)) == "pay a+a+c"
    state.play(typed)
    assert state.events(1)[0]["values"]["cards"] == ["a", "a", "c"]


def test_a_refused_subset_is_told_why():
    rule = "require: {alike: {rule: same(cards), because: Pay in one kind.}}"
    state = dealt("cabca", "2", rule).start()
    assert texts(state) == ["pay a+a", "pay c+c"]
    with pytest.raises(IllegalMove, match="Pay in one kind"):
        state.play("pay a+b")
    with pytest.raises(IllegalMove, match="cannot be chosen"):
        state.play("pay b+b")


def test_picking_one_at_a_time_never_leads_astray():
    state = dealt("abbd", "1..3", "require: {four: sum(k.number for k in cards) == 4}").start()
    a, b, d = 0, 1, 3
    assert state.picks("pay", [], []) == ([b, d], None)
    assert state.picks("pay", [], [b]) == ([b], None)
    assert state.picks("pay", [], [b, b]) == ([], state.legal("pay b+b").values[0])
    assert state.picks("pay", [], [a]) == ([], None)


def test_what_a_trial_reads_counts_for_secrets():
    for do in ("n = secret", "n = hand[next(player)]", "hat[a1] = take deck"):
        state = "{n: 0..3, secret: {type: 0..3, seen_by: nobody}, hat: Colour per Cell,"
        state += " hand: {type: 0..3 per Player, seen_by: owner},"
        state += " deck: {type: list of Colour, seen_by: nobody}}"
        go = f"{{go: {{do: '{do}', require: {{fine: after(n == 0)}}}}}}"
        (warning,) = warnings(flow="ask 1 to go", actions=go, state=state)
        assert "which its chooser cannot see" in warning
    own = "{go: {do: 'n = hand[player]', require: {fine: after(n == 0)}}}"
    assert warnings(flow="ask 1 to go", actions=own) == []


def test_a_bot_cannot_peep_by_trying_to_turn_a_card():
    state = "{up: bool per Cell, face: {type: 0..3 per Cell, seen_by: 'up[entry]'}}"
    bots = "{b: {pace: '1 + after(turn(a1), face[a1])'}}"
    with pytest.raises(RulesError, match="a bot cannot read `face`"):
        load_text(text_of(state=state, steps="{turn(c): 'up[c] = true'}", bots=bots))


def test_a_function_cannot_carry_a_secret_to_a_view():
    with pytest.raises(RulesError, match="a view cannot read `secret`"):
        load_text(text_of(define="{f: {do: return secret}}", view="{v: f}"))


def test_a_parameter_counts_for_secrets():
    actions = "{go(most): {choose: {k: 0..most}}}"
    (warning,) = warnings(flow="ask 1 to go(secret)", actions=actions)
    assert "depends on `secret`" in warning
    assert warnings(flow="turns: ask player to go(hand[player])", actions=actions) == []


def test_a_fault_in_a_trial_leaves_the_position_as_it_was():
    sections = {"steps": "{overdo: 'repeat 4: n += 1'}", "view": "{v: 'after(overdo, n)'}"}
    state = load_text(text_of("1 may decline", **sections)).start()
    with pytest.raises(Fault):
        state.view(0)
    assert state.variables(0)["n"] == 0


def test_a_function_s_locals_are_no_part_of_the_position():
    define = "{upto(k): {do: return 0..k}}"
    actions = "{go: {choose: {k: 1..3}, do: 'n = min(upto(k))'}, on: {choose: {k: upto(n)}}}"
    start = load_text(text_of("ask 1 to go\nask 2 to on", define=define, actions=actions)).start()
    states = [start.copy() for _ in start.moves()]
    for state, move in zip(states, start.moves(), strict=True):
        state.play(move)
    assert len({state.key() for state in states}) == 1


def test_declining_is_as_private_as_accepting():
    actions = "{peek: {seen_by: owner, require: {able: 'hand[player] > 0'}}}"
    state = load_text(text_of("1 may peek\n2 may peek", actions=actions)).start()
    assert texts(state) == ["decline"]
    state.play("decline")
    assert [len(state.events(seat)) for seat in (0, 1)] == [1, 0]


BOOKS = """
  book: {type: 0..3, internal: true}
  copy: {type: 0..3, internal: true}
  n: 0..3
  secret: {type: 0..3, seen_by: nobody}"""


def kept(code):
    flow = f"repeat 2:\n  copy = book\n  {code}\n  ask 1 to go"
    return text_of(flow, state=BOOKS, actions="{go: {}}", view="{v: copy}")


@pytest.mark.parametrize("code", ["book = n + 1", "n = chance 1..3\n  book = n"])
def test_internal_state_is_unseen_yet_no_secret(code):
    state = load_text(kept(code)).start()
    assert [*state.view(0)["state"]] == ["n", "secret"]


@pytest.mark.parametrize(
    "code",
    [
        "book = secret",
        "if secret > 1: book = 1",
        "book = chance 1..3",
        "if chance 1..2 == 1: book = 1",
    ],
)
def test_internal_state_that_is_written_from_a_secret_is_one(code):
    with pytest.raises(RulesError, match=r"(?s)a view cannot read `copy`.*written from one"):
        load_text(kept(code))


def test_only_tainted_bookkeeping_gives_a_game_secrets():
    def secret(code):
        state = "{book: {type: 0..3, internal: true}, n: 0..3}"
        return first_secret(load_text(text_of(f"{code}\n1 may decline", state=state)).program)

    assert secret("let die = chance 1..3\nbook = die\nn = die") is None
    assert str(secret("book = chance 1..3")) == "not everyone sees `book`"


def test_ties_leave_the_scores_alone_and_teams_are_totalled():
    game = interpreter.load(HERE / "teams.yaml")
    state, program = game.start(), Lineup(game).game.program
    assert state.scores == [7, 7, 7, 2, 2]
    assert state.teams == ["sun", "sun", "moon", None, "moon"]
    teams = {"sun": TeamTotals([3, 3, 0, 0, 0], 3, 0), "moon": TeamTotals([0, 0, 3, 0, 3], 3, 3)}
    assert batch.run(program, 1, 0, 3).teams == native.compile(program).run(1, 0, 3).teams == teams


@pytest.mark.parametrize(
    ("flow", "winners"), [("win 1", [0, 2]), ("lose 1", [1, 3]), ("lose [1, 2]", [])]
)
def test_a_team_wins_and_loses_together(flow, winners):
    game = load_text(
        text_of(f"1 may decline\n{flow}", players=4, result="{team: player.number % 2}")
    )
    state = game.start()
    assert state.teams == []
    state.play("decline")
    assert (state.winners, state.teams) == (winners, ["1", "0", "1", "0"])


def test_a_measure_for_each_has_a_figure_for_each():
    measures = "\n  held: hand\n  even: k * k for k in 1..3 if k != 2"
    state = load_text(text_of("hand = [1, 3]", measures=measures)).start()
    assert state.measures() == {"held[1]": 1, "held[2]": 3, "even[1]": 1, "even[3]": 9}


def test_the_new_words_are_still_the_author_s():
    sections = {
        "components": "{times: [x, y], may: [z]}",
        "state": "{up: pile of 3 times, repeatedly: list of 2 may, winners: 0..9, Position: bool}",
        "define": "{after(k): k + 1, sorted: 2, subsets(k): 1..k}",
        "steps": "{return(k): winners = after(k) + sorted}",
        "actions": "{decline: {choose: {k: subsets(1)}, do: return (k)}}",
    }
    state = load_text(text_of("ask 1 to decline", **sections)).start()
    state.play("decline 1")
    assert state.view(0)["state"]["winners"] == 4


def test_an_unused_definition_may_join_collections():
    assert warnings(define="{longer(some): 'some + [green]'}") == []
