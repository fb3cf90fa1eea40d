"""Files that load, yet would mislead their authors; and the ways of writing them that would not."""

import textwrap

import pytest
from tiny import load_text, marked, text_of

import interpreter
from interpreter.read import bundled

VILLAGE = {
    "players": "3",
    "components": "{Role: [wolf, sheep], Card: [shield, club]}",
    "state": """
  spy: {type: Player, seen_by: nobody}
  role: {type: Role per Player, seen_by: owner}
  hand: {type: pile of 3 Card per Player, seen_by: owner}
  deck: {type: pile of 9 Card, start: [shield, club, club], seen_by: nobody}
  cover: {type: Card per Player, seen_by: "lifted[entry]"}
  lifted: bool per Player
  chosen: Player
  hits: 0..9""",
    "define": """{armed(p): "shield in hand[p]", wolves: "p for p in Player if role[p] == wolf"}""",
    "events": """
  night: Night.
  you: You.
  was: {with: {who: Player, role: Role}}
  up: {with: {c: Card}}""",
    "steps": """
  wake(p): ask p to bite
  attack(p): |
    if not armed(p):
      stop
    ask p to block""",
    "actions": """
  bite: {seen_by: owner}
  doze: {seen_by: owner}
  prowl: {seen_by: owner, do: ask player to doze}
  point: {choose: {at: {from: Player, seen_by: owner}}, do: ask at to talk}
  accuse: {choose: {at: Player}, do: ask at to talk}
  block: {require: {has: armed(player)}}
  lead: {reveals: Whoever leads must say so.}
  talk:""",
}
TOLD = "if any(r == wolf for r in role):\n  tell night\nelse:\n  tell you\n"


def warnings(flow, **sections):
    text = text_of(textwrap.dedent(flow).strip("\n"), **sections)
    return load_text(text).warnings, text


@pytest.mark.parametrize(
    "flow",
    [
        "«ask spy to bite»",
        "let w = first(wolves)\n«ask next(w) to talk»",
        "for p in Player:\n  if role[p] == wolf:\n    «ask p to bite»",
        "for p in Player if role[p] == wolf:\n  «ask p to bite»",
        "tell night\nfor p in wolves:\n  «ask p to bite»",
        "for p in Player:\n  if role[p] == wolf:\n    tell night\n    «ask p to bite»",
        "«ask wolves at once to bite»",
        "if armed(Player(2)):\n  «ask 2 to block»",
        "if can(Player(2), block):\n  hits += 1\n  «ask 2 to block»",
        "if armed(Player(2)):\n  hits = 0\nelif hits > 0:\n  «ask 2 to talk»",
        "if armed(Player(2)):\n  «ask 2 to talk»\nelse:\n  ask 3 to talk",
        "turns until hits == 9:\n  «ask player to talk»\n  give turn to spy",
        "turns until hits == 9:\n  «ask player to talk»\n  if armed(player):\n    again",
        "turns from spy until hits == 9:\n  «ask player to talk»",
        "while armed(Player(1)):\n  «ask 1 to talk»\nask 2 to talk",
        "turns:\n  while armed(player):\n    «ask player to talk»",
        "repeat count(wolves):\n  «ask 1 to talk»\nask 2 to talk",
        "let w = chance Player\ntell you to w\n«ask w to bite»",
        "let w = chance Player\nrole[w] = wolf\n«ask w to bite»",
        "let c = take deck\nadd c to hand[1]\nif c == club:\n  «ask 1 to talk»",
        "let n = 0\nfor c in hand[1]:\n  if c == club:\n    n += 1\nif n > 1:\n  «ask 1 to talk»",
        "tell was(1, role[1])\nif role[2] == wolf:\n  «ask 2 to bite»",
        "if hits > 3:\n  tell was(spy, wolf)\n  draw\n«ask spy to bite»",
        "if cover[1] == club:\n  «ask 1 to talk»",
        TOLD + "role[1] = role[2]\nif any(r == wolf for r in role):\n  «ask 1 to talk»",
        TOLD + "if all(r == wolf for r in role):\n  «ask 1 to talk»",
        TOLD.replace("you", "night") + "if any(r == wolf for r in role):\n  «ask 1 to talk»",
        TOLD.replace("you", "night to 1").replace("night\n", "you to 1\n")
        + "if any(r == wolf for r in role):\n  «ask 1 to talk»",
        "if spy == 1:\n  «race everyone to talk until hits > 0»",
    ],
)
def test_an_ask_that_gives_a_secret_away(flow):
    (warning,), text = warnings(flow, **VILLAGE)
    assert warning.span[1:] == marked(text)
    assert "everyone sees who is asked" in warning.message and "at once" in warning.hint


@pytest.mark.parametrize(
    ("flow", "line"),
    [
        ("wake(spy)", "ask p to bite"),
        ("attack(Player(2))", "ask p to block"),
        ("ask 1 to point", "ask at to talk"),
        ("ask 1 to prowl or doze", "ask player to doze"),
        ("ask everyone at once to prowl otherwise doze", "ask player to doze"),
    ],
)
def test_one_inside_a_step_or_action(flow, line):
    (warning,), _ = warnings(flow, **VILLAGE)
    assert line in warning.span.source_line


@pytest.mark.parametrize(
    "flow",
    [
        "ask everyone at once to block otherwise doze",
        "for p in Player:\n  ask p to block otherwise talk",
        "for p in Player:\n  if role[p] == wolf:\n    ask p to bite\n  else:\n    ask p to doze",
        "ask spy to lead",
        "ask 1 to accuse",
        "ask 1 to prowl or talk",
        "ask (chance Player) to talk",
        "let die = chance 1..6\nif die == 6:\n  ask 1 to talk",
        "if not empty(hand[1]) and count(deck) > 1:\n  ask 1 to talk",
        "turns until empty(deck):\n  deal 1 from deck to hand[player]\n  ask player to talk",
        "turns:\n  ask player to talk\n  if spy == player:\n    win player",
        "turns until spy == chosen:\n  ask player to talk",
        "repeat 3:\n  turns until spy == chosen:\n    ask player to talk\n  tell night",
        "tell was(chosen, role[chosen])\nif role[chosen] == wolf:\n  ask chosen to talk",
        "for p in Player:\n  if role[p] == wolf:\n    tell was(p, wolf)\n    ask p to talk",
        "let c = take deck\ntell up(c)\nif c == club:\n  ask 1 to talk",
        "turns:\n  let c = take deck\n  if c == club: again\n  tell up(c)\n  ask player to talk",
        "chosen = spy\nask chosen to talk\nask spy to talk",
        "lifted[1] = true\nif cover[1] == club:\n  ask 1 to talk",
        "turns:\n  ask player to talk\n  if armed(player):\n    hits += 1\n    again",
        "if armed(Player(1)):\n  role[1] = wolf\nask 1 to talk",
        "race wolves to bite until hits > 0",
        TOLD + "if any(r == wolf for r in role):\n  ask 1 to talk",
        TOLD + "if not any(r == wolf for r in role):\n  ask 1 to talk",
    ],
)
def test_an_ask_that_does_not(flow):
    assert warnings(flow, **VILLAGE)[0] == []


def test_the_safe_night_looks_the_same_whoever_is_the_wolf():
    actions = """
  bite: {require: {hungry: "role[player] == wolf"}, seen_by: owner}
  pass: {seen_by: owner}"""
    flow = "role = sheep\nrole[chance Player] = wolf\nask everyone at once to bite otherwise pass"
    game, seen = load_text(text_of(flow, **VILLAGE | {"actions": actions, "steps": ""})), set()
    for wolf in range(3):
        state, story = game.start(), []
        state.play(state.moves()[wolf])
        while not state.over:
            story.append((state.view(None), state.events(None)))
            state.play(state.moves()[0])
        seen.add(repr(story))
    assert (len(seen), game.warnings) == (1, [])


DECKS = {
    "state": """
  deck: {type: list of 3 1..9, start: [7, 8, 9]}
  row: pile of 1 1..9 per 0..3
  n: 0..9 per 0..3""",
    "define": "{left: count(deck)}",
    "steps": "{'note(k, card)': 'n[k] = card'}",
    "events": "{drew: {with: {k: 0..3, card: 1..9}}}",
}


@pytest.mark.parametrize(
    ("flow", "counted"),
    [
        ("n[count(«deck»)] = take deck", 2),
        ("n[«left»] += take deck", 2),
        ("add take deck to row[count(«deck»)]", 3),
        ("note(count(«deck»), take deck)", 3),
        ("note(«left», take deck)", 3),
    ],
)
def test_a_pile_read_beside_a_take_keeps_its_order_and_is_warned_of(flow, counted):
    (warning,), text = warnings(flow, **DECKS)
    assert warning.span[1:] == marked(text) and "let card = take deck" in warning.hint
    state = load_text(text).start().view(0)["state"]
    assert 9 in (state["n"][str(counted)], *state["row"][str(counted)])


@pytest.mark.parametrize(
    "flow",
    [
        "let card = take deck\nnote(left, card)",
        "add take deck to deck",
        "n[0] = (take deck) - count(deck)",
        "note(count(row[0]), take deck)",
        "add 1 to row[0]\ntell drew(count(row[1]), take row[0])",
        "if left > 0:\n  n[0] = take deck",
    ],
)
def test_a_take_whose_order_is_plain(flow):
    assert warnings(flow, **DECKS)[0] == []


@pytest.mark.parametrize("name", ["mover", "player"])
def test_an_argument_that_hides_the_seat(name):
    (warning,), text = warnings(
        "ask 2 to don", actions=f"{{don: {{choose: {{«{name}»: Colour}}}}}}"
    )
    assert warning.span[1:] == marked(text) and "hides the seat" in warning.message
    state = load_text(text).start()
    state.play("don green")
    assert state.events(0)[0]["text"] == "Player 2: don green."


CARDS = {
    "components": """
  Kind: [coin, land]
  Card:
    items:
      penny: {kind: coin, cost: 0, cash: 1}
      farm: {kind: land, cost: 2, acres: 1, rent: 1}
      manor: {kind: land, cost: 5, acres: 3}""",
    "state": "{hand: {type: pile of Card, start: Card}, n: 0..99}",
    "define": "{worth(c): c.acres}",
}


@pytest.mark.parametrize(
    ("flow", "said"),
    [
        ("n = sum(c.acres for c in hand)", "`penny` has no `acres`"),
        ("n = sum(worth(c) for c in hand if c.cost <= n)", "`penny` has no `acres`"),
        ("for c in hand:\n  n += c.cash", "`farm`, `manor` have no `cash`"),
        ("n = count(c for c in hand if c.acres > 1)", "`penny` has no `acres`"),
        ("let top = best(c for c in hand by c.acres)", "`penny` has no `acres`"),
        ("n = sum(c.rent for c in hand if c.kind == land)", "`penny`, `manor` have no `rent`"),
    ],
)
def test_a_blank_in_a_card_table(flow, said):
    (warning,), text = warnings(flow, **CARDS)
    assert warning.message.startswith(said)
    with pytest.raises(interpreter.Fault, match="is none here"):
        load_text(text.replace("<= n", ">= n")).start()


@pytest.mark.parametrize(
    "flow",
    [
        "n = sum(c.acres for c in hand if c.acres != none)",
        "n = sum(worth(c) for c in hand if c.kind == land)",
        "n = sum(0 if c == penny else c.acres for c in hand)",
        "n = sum(c.acres for c in hand if c in [farm, manor])",
        "for c in hand if c.kind == coin:\n  n += c.cash",
        "n = manor.acres + sum(c.cost for c in hand)",
    ],
)
def test_a_blank_that_a_test_keeps_out(flow):
    found, text = warnings(flow, **CARDS)
    assert found == [] and load_text(text).start().over


@pytest.mark.parametrize(
    ("written", "warns"), [("«4 -9»..9", True), ("4 - 9..9", False), ("4 1..9", False)]
)
def test_a_size_before_a_negative_range(written, warns):
    text = text_of(state=f"{{a: list of {written}}}")
    found = [each.span[1:] for each in load_text(text).warnings if "subtracts" in each.message]
    assert found == ([marked(text)] if warns else [])


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_bundled_games_have_no_warning(path):
    game = interpreter.load(path)
    assert game.warnings == game.changed(players=game.player_counts[-1]).warnings == []
