"""Two histories that a seat cannot tell apart give it the same view, events, moves and refusals."""

import pytest
from twins import ALL, Leak, Rights, vary_histories, vary_positions

import interpreter
from interpreter.check import choices, decisions
from interpreter.diagnostics import RulesError, Source
from interpreter.engine import State, views
from interpreter.game import Game, Options
from interpreter.program import build
from interpreter.program.secrets import first_secret
from interpreter.read import bundled, rules_from_sources

# Its tiles are hidden in the open: every history differs in what a seat was once told.
# In the others, nothing is hidden but what is still to be drawn.
NO_SECRET_HISTORY = {"kleinemagier", "tiles", "workers"}

SPIES = """
format: 1
players: 3
components:
  Card: [ace, king, queen, jack, ten, nine]
  Cell: {grid: [2, 2]}
state:
  deck: {type: list of Card, start: Card, seen_by: nobody}
  hand: {type: pile of Card per Player, seen_by: owner}
  code: {type: 1..3, seen_by: nobody}
  note: {type: 0..3 per Player, seen_by: owner}
  mine: {type: bool per Cell, seen_by: "open[entry] or viewer == 3"}
  open: bool per Cell
  total: 0..99
define:
  note_of(p): note[p]
setup: |
  shuffle deck
  code = chance 1..3
  for p in Player:
    deal 1 from deck to hand[p]
  for c in Cell:
    mine[c] = chance [true, false]
actions:
  bid:
    text: "{player} bids {amount}."
    choose: {amount: 0..2}
    do: total += amount
  write:
    text: "{player} writes {number} on {cell}."
    choose:
      cell: Cell
      number: {from: 1..3, seen_by: owner}
    do: |
      note[player] = number
      tell whispered(number) to next(player)
  peek:
    seen_by: owner
    do: tell whispered(code) to player
  dig:
    choose: {cell: Cell}
    require:
      closed: {rule: "not open[cell] or total > 50", because: It is open.}
      RULE
    do: open[cell] = true
flow: |
  repeat 3:
    ask everyone at once to bid
    for p in Player:
      ask p to write or dig
    race everyone to peek or wait or bid until total % 3 == 0
events:
  whispered: {with: {number: 1..3}, text: "You hear {number}."}
view:
  shown: VIEW
bots:
  spy:
    default: true
    memory: {kept: 0..3, cards: pile of 99 Card, notes: 0..3 per Player, order: list of Card}
    notices:
      whispered: kept = number
      write: |
        NOTICE
    prefers:
      bid: 1 if amount == kept or PREFERS else 0
"""
HARMLESS = {"RULE": "", "VIEW": "note[player]", "NOTICE": "kept = cell.row", "PREFERS": "false"}


def spies(**parts):
    text = SPIES
    for blank, code in (HARMLESS | parts).items():
        text = text.replace(blank, code)
    return Game(rules_from_sources([Source("spies.yaml", text)]), Options())


def search(game, parts=ALL, seeds=4):
    rights = Rights(game)
    for seed in range(seeds):
        for vary in (vary_histories, vary_positions):
            assert vary(rights, seed % 2, seed, 40, parts) > 0


@pytest.mark.deep
@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_bundled_games_keep_their_secrets(path):
    game = interpreter.load(path)
    histories = positions = 0
    for players in {game.player_counts[0], game.player_counts[-1]}:
        rights = Rights(game.changed(players=players))
        length = 24 if first_secret(game.program) else 4
        seat = 0 if players < game.player_counts[-1] else players - 1
        histories += vary_histories(rights, seat, players, length)
        positions += vary_positions(rights, seat, players, length)
    declared = game.rules.base.map("state").declarations()
    assert (positions > 0) == any("seen_by" in variable for _, variable in declared)
    if first_secret(game.program) and path.stem not in NO_SECRET_HISTORY:
        assert histories > 0
    assert not game.warnings


def test_sealed_choices_private_arguments_whispers_and_waiting_stay_secret():
    assert not spies().warnings
    search(spies(), seeds=6)


GUESS = 'lucky: {rule: "cell.column != code", because: That is the code.'


def test_a_move_that_depends_on_a_secret_is_warned_of_and_does_leak():
    game = spies(RULE=GUESS + "}")
    (warning,) = game.warnings
    assert "depends on `code`, which its chooser cannot see" in warning.message
    with pytest.raises(Leak, match=r"^moves"):
        search(game)


def test_reveals_ends_the_warning_and_the_refusal_still_names_no_secret_rule():
    game = spies(RULE=GUESS + ", reveals: A detector beeps.}")
    assert not game.warnings
    search(game, parts=("view", "events", "refusals"))


def _unmasked(told, seat):
    return (views.Heard(each.event, each.values) for each in told if each.hears[seat])


def _overheard(told, seat, heard=views.heard):
    return heard([each._replace(hears=(1,) * len(each.hears)) for each in told], seat)


def _sealed_in_the_open(offered, seat, hears, span, announce=decisions._announce):
    announce(offered, seat, hears if offered.is_private else lambda viewer: build.TRUE, span)


def _racer_named(state, seat, view=State.view):
    return {**view(state, seat), "actor": state.actor}


@pytest.mark.parametrize(
    ("part", "owner", "name", "broken"),
    [
        ("view", views, "variables", lambda runner, m, seat: views.everything(runner.program, m)),
        ("view", State, "view", _racer_named),
        ("events", views, "heard", _unmasked),
        ("events", views, "heard", _overheard),
        ("events", decisions, "_announce", _sealed_in_the_open),
        ("refusals", choices, "_reveals", lambda scope, sight, rule: False),
    ],
)
def test_the_search_catches_an_engine_that_leaks(monkeypatch, part, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    # Both rules refuse an open cell, so which of them is named tells of the code.
    rule = 'lucky: {rule: "cell.column != code", because: Code.}\n      late: cell.row == 1'
    with pytest.raises(Leak, match=f"^{part}"):
        search(spies(RULE=rule), parts=(part,))


READINGS = [
    "code == 1",
    "note[next(player)] == 1",
    "note_of(2) == 1",
    "any(note[player] == 1 for player in Player)",
    "max(note) == 1",
    "1 in note",
    "note == [1, 1, 1]",
    "ace in deck",
    "first(deck) == ace",
    "last(deck) == ace",
    "deck[1] == ace",
    "distinct(deck)",
    "count(unique(deck)) == 1",
    "count(c for c in deck if c == ace) == 1",
    "empty(c for c in hand[2] if c == ace)",
    "count(hand[Player(code)]) == 1",
    "hand[1] == hand[2]",
    "best(p for p in Player by note[p]) == 1",
    "line(mine, a1) == 2",
    "count(connected(mine, a1)) == 2",
]


@pytest.mark.parametrize("reading", READINGS)
def test_no_way_of_reading_a_secret_gets_past_check(reading):
    with pytest.raises(RulesError) as refused:
        spies(VIEW=f'"{reading}"', PREFERS=reading, NOTICE=f"kept = 1 if {reading} else 0")
    readers = [each.message.partition(" cannot read")[0] for each in refused.value.diagnostics]
    assert readers[0] == "a view"
    assert len({each.span.line for each in refused.value.diagnostics}) == 3
    assert all("cannot read" in each.message for each in refused.value.diagnostics)
    assert "cannot see" in spies(RULE=f'peeks: "{reading}"').warnings[0].message


@pytest.mark.parametrize(
    "notice",
    [
        "kept = number",
        "kept = note[mover]",
        "notes = note",
        "order = deck",
        "cards = hand[mover]",
        "add deck to cards",
        "move deck to cards",
        "deal 1 from deck to cards",
        "let copy = deck",
        "let copy = note",
        "for c in deck:\n          add c to cards",
        "rotate notes by code",
        "kept = times(peek)",
    ],
)
def test_a_bot_cannot_copy_a_secret(notice):
    with pytest.raises(RulesError) as refused:
        spies(NOTICE=notice)
    assert notice.split("\n")[0] in refused.value.diagnostics[0].span.source_line


@pytest.mark.parametrize(
    "reading",
    [
        "count(deck) + count(hand[2]) == 4",
        "ace in hand[player]",
        "mine[a1] == true",
        "count(c for c in Cell if mine[c] == true) == 1",
        "true in mine",
    ],
)
def test_sizes_own_entries_and_masked_entries_may_be_read_and_tell_nothing(reading):
    search(spies(VIEW=f'"{reading}"', PREFERS=reading), seeds=1)


def test_can_reads_on_behalf_of_whoever_asks():
    rule = 'holds: "ace in hand[player]"'
    assert not spies(RULE=rule, VIEW='"can(player, dig)"').warnings
    with pytest.raises(RulesError, match="cannot read `hand`"):
        spies(RULE=rule, VIEW='"can(next(player), dig)"')
