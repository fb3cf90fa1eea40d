"""Loop work is charged as it is done, and both engines fault in the same games."""

import json
from itertools import combinations, pairwise
from math import comb

import pytest
from agreement import same_moves, seated, written

from interpreter import IllegalMove, RulesError

HUGE = 10**15
ENDLESS = f"any(i + n < 0 or i % 3 > n + 1 for i in 1..{HUGE})"


def game_of(folder, flow="draw", limit=2_000, **sections):
    state = {"n": {"type": "0..9", "start": 1}, "total": "0..999999"} | sections.pop("state", {})
    rules = {"format": 1, "name": "Work", "players": 1, "state": state, "flow": flow, **sections}
    limits = {"loop_steps": limit} if limit else {}
    return seated(written(folder, json.dumps(rules, indent=1), **limits), *sections.get("bots", ()))


def legal(game):
    """The first decision's moves, once both engines have played the game alike."""
    assert same_moves(game, 3).finished == 3
    return {str(move) for move in game.start().moves()}


def ascending(names, source):
    require = {f"{a}{b}": f"{a} < {b}" for a, b in pairwise(names)}
    return {"choose": dict.fromkeys(names, source), "require": require}


def test_six_cards_out_of_nine(tmp_path):
    game = game_of(
        tmp_path,
        "hand = (Card(5 * k) for k in 1..9)\nask 1 to keep",
        limit=None,
        components={"Card": {"ring": 52}},
        state={"hand": "pile of 9 Card"},
        actions={"keep": ascending("abcdef", "hand")},
    )
    assert len(legal(game)) == comb(9, 6)


def test_all_ways_to_play_two_dice(tmp_path):
    men, walls, dice = {3, 4, 20, 40}, {6, 9, 25, 45}, (2, 5)
    game = game_of(
        tmp_path,
        f"for p in {sorted(men)}: man[p] = true\nfor p in {sorted(walls)}: wall[p] = true\n"
        "one = 2\ntwo = 5\nask 1 to play",
        limit=None,
        state={"man": "bool per 1..60", "wall": "bool per 1..60", "one": "1..6", "two": "1..6"},
        actions={
            "play": {
                "choose": {
                    "a": "p for p in 1..48 if man[p]",
                    "to": "a + d for d in [one, two] if not wall[a + d]",
                    "b": "p for p in 1..54 if p == to or man[p] and p != a",
                    "onto": "p for p in 1..60 if not wall[p] and p - b + to - a == one + two",
                }
            }
        },
    )
    assert legal(game) == {
        f"play {a} {a + d} {b} {b + e}"
        for a in men
        for d, e in (dice, dice[::-1])
        for b in men - {a} | {a + d}
        if not walls & {a + d, b + e}
    }


def test_the_best_two_melds_of_a_ten_card_hand(tmp_path):
    hand = [1, 2, 3, 4, 14, 17, 27, 30, 43, 50]
    cards = " ".join(
        f"for {a} in hand if {test}"
        for a, test in zip(
            "abcdef",
            ["true", "a < b", "b < c and meld(a, b, c)", "a < d", "d < e", "e < f"],
            strict=True,
        )
    )
    game = game_of(
        tmp_path,
        f"hand = {hand}\ntotal = max(a + b + c + d + e + f {cards}"
        " if meld(d, e, f) and distinct([a, b, c, d, e, f]))",
        limit=None,
        state={"hand": "pile of 1..52"},
        define={"meld(a, b, c)": "c == a + 2 or a % 13 == b % 13 and b % 13 == c % 13"},
        measures={"best": "total"},
    )
    melds = [m for m in combinations(hand, 3) if m[2] == m[0] + 2 or len({c % 13 for c in m}) == 1]
    best = max(sum(a + b) for a, b in combinations(melds, 2) if not {*a} & {*b})
    assert same_moves(game, 1).measures["best"].total == best


def test_where_a_rook_can_be_after_two_moves_on_a_large_board(tmp_path):
    game = game_of(
        tmp_path,
        "full[a3] = true\nask 1 to slide",
        limit=None,
        components={"Cell": {"grid": [19, 19]}},
        state={"full": "bool per Cell"},
        define={"reach(at)": "c for d in orthogonal for c in ray(at, d) while not full[c]"},
        actions={"slide": {"choose": {"at": "[a1]", "via": "reach(at)", "to": "reach(via)"}}},
    )
    # From a2 it has its row and a1; from the 18 other cells of the first row, a row and a column.
    assert len(legal(game)) == 19 + 18 * 36


@pytest.mark.parametrize(("rounds", "faults"), [(300, 0), (500, 1)])
def test_a_search_that_stops_early_pays_only_for_its_passes(tmp_path, rounds, faults):
    """Each round is one step, and its search four, of the 900 that it could take."""
    game = game_of(tmp_path, f"repeat {rounds}:\n  if any(i > n for i in 1..900): total += 1")
    assert same_moves(game, 1).faulted == faults


@pytest.mark.parametrize(("last", "faults"), [(2_000, 0), (2_001, 1)])
def test_the_last_step_that_is_allowed(tmp_path, last, faults):
    game = game_of(tmp_path, f"if any(i == n * {last} for i in 1..{HUGE}): total = 1")
    assert same_moves(game, 1).faulted == faults


def test_the_engines_agree_on_which_games_run_out(tmp_path):
    flow = "let k = chance 1..60\nfor p in 1..k:\n  if any(i > k for i in 1..99): total += 1"
    assert 0 < same_moves(game_of(tmp_path, flow), 40).faulted < 40


def test_a_flood_pays_for_all_its_cells_even_if_the_first_will_do(tmp_path):
    def faults(rounds):
        flow = f"repeat {rounds}:\n  if any(c.row == n for c in connected(full, a1)): total += 1"
        grid = {"components": {"Cell": {"grid": [10, 10]}}, "state": {"full": "bool per Cell"}}
        return same_moves(game_of(tmp_path, flow, **grid), 1).faulted

    # The allowance holds 20 floods of 100 cells, and the budget a little fewer.
    assert (faults(37), faults(41)) == (0, 1)


def test_a_worst_case_beyond_64_bits_does_no_harm(tmp_path):
    loops = " ".join(f"for {name} in 1..{HUGE} while {name} <= n" for name in "abc")
    few = f"a + b + c + d {loops} for d in 1..{HUGE} while d < 4 + n"
    measures = {
        "first": f"first({few})",
        "sum": f"sum({few})",
        "count": f"count({few})",
        "distinct": f"distinct({few})",
        "third": f"({few})[2 + n]",
    }
    found = same_moves(game_of(tmp_path, measures=measures), 1).measures
    assert [each.total for each in found.values()] == [4, 4 + 5 + 6 + 7, 4, 1, 6]


PICK = {"pick": {"choose": {"k": "1..2"}}}


@pytest.mark.parametrize(
    "sections",
    [
        {"flow": f"if {ENDLESS}: draw"},
        {"flow": f"for p in 1..2: total = 1 if {ENDLESS} else 0"},
        {"flow": "ask 1 to go", "actions": {"go": {"require": {"never": ENDLESS}}}},
        {"flow": f"race (p for p in Player if {ENDLESS}) to pick until n == 0", "actions": PICK},
        {"measures": {"never": ENDLESS}},
        {"result": f"1 if {ENDLESS} else 0"},
        {
            "flow": "ask 1 to pick",
            "actions": PICK,
            "bots": {"slow": {"prefers": {"pick": f"1 if {ENDLESS} else 0"}}},
        },
    ],
    ids=["test", "loop", "listing", "race", "measure", "score", "prefers"],
)
def test_a_runaway_faults_in_both_engines(tmp_path, sections):
    assert same_moves(game_of(tmp_path, **sections), 1).faulted == 1


@pytest.mark.parametrize("view", [ENDLESS, f"i for i in 1..{HUGE} if i % 3 > n + 1"])
def test_a_runaway_in_a_view_is_located(tmp_path, view):
    game = game_of(tmp_path, view={"never": view})
    with pytest.raises(RulesError, match=r"game\.yaml:14:\d+: error: .*2,000 loop steps"):
        game.start().view(0)


def test_a_refusal_gives_up_on_a_rule_that_a_secret_kept_from_running(tmp_path):
    require = {"hidden": {"rule": "k != code", "reveals": "A test."}, "dear": f"k > 1 or {ENDLESS}"}
    game = game_of(
        tmp_path,
        "ask 1 to pick",
        state={"code": {"type": "1..2", "seen_by": "nobody"}},
        actions={"pick": {"choose": {"k": "1..2"}, "require": require}},
    )
    assert legal(game) == {"pick 2"}
    with pytest.raises(IllegalMove):
        game.start().play("pick 1")


def test_a_pile_costs_one_step_for_each_kind_that_it_lacks(tmp_path):
    game = game_of(
        tmp_path,
        "hand = [7, 90]\ntotal = sum(c * i for i in 1..15 * n for c in hand)",
        state={"hand": "pile of 9 Card"},
        components={"Card": "1..100"},
        measures={"all": "total"},
    )
    assert same_moves(game, 1).measures["all"].total == 97 * sum(range(16))


@pytest.mark.parametrize(("last", "faults"), [(1_900, 0), (2_100, 1)])
def test_the_first_loops_of_a_listing_are_free_if_they_fit(tmp_path, last, faults):
    # With 3 times 200 steps for `b`, even 1,900 values of `a` would pass the 2,000 if they paid.
    rules = {"few": "a % 700 == n", "dear": f"any(i > n - a for i in 1..{HUGE})"}
    more = {"choose": {"a": f"1..{last}", "b": "1..200"}, "require": rules}
    game = game_of(tmp_path, "ask 1 to pick\ndraw", actions={"pick": more})
    assert same_moves(game, 1).faulted == faults


def test_a_listing_that_runs_out_names_its_dearest_requirement(tmp_path):
    pick = {"choose": {"a": "1..3"}, "require": {"small": "a < 3", "deep": ENDLESS}}
    with pytest.raises(RulesError, match="above all in the requirement `deep`"):
        game_of(tmp_path, "ask 1 to pick", actions={"pick": pick}).start().moves()
