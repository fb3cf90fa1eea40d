"""A player sees what he chooses and why he may not, and an author what a text cannot show."""

import pytest

import interpreter

GAME = """\
format: 1
players: 1
components:
  Tool: {steps: [use], items: {saw: {price: 4, use: gold += 1}, axe: {price: 7}}}
state:
  gold: 0..9
actions:
  hire:
    choose: {tool: Tool, days: 1..2}
    require:
      cheap: {rule: tool.price <= gold, because: "The {tool} costs {tool.price} for {days}."}
  mine(n): {choose: {amount: [n]}, text: "{player} mines {amount} gold.", do: gold += n}
  rest: {text: "{player} rests."}
flow: ask 1 to hire or mine(3) or rest
words:
  de: {because: {cheap: "Das kostet {tool.price} für {days} ({tool})."}}
"""


@pytest.fixture
def run(rulesrun, tmp_path):
    def run(*words, text=GAME, typed=""):
        (path := tmp_path / "game.yaml").write_text(text)
        status, *printed = rulesrun(words[0], path, *words[1:], typed=typed)
        return status, " ".join("".join(printed).split())

    return run


def test_an_amount_that_is_chosen_shows_in_the_menu_and_the_history(run):
    said = run("play", "--bots", "human", typed="mine 3\n")[1]
    assert "] mine 3 [" in said and "Player 1 mines 3 gold." in said


@pytest.mark.parametrize(
    ("typed", "language", "reason"),
    [
        ("hire axe 2", "en", "! The axe costs 7 for [days]."),
        ("hire saw", "de", "! Das kostet 4 für [days] (saw)."),
        ("hire", "en", "goes on from `hire`. The [tool] costs [price] for [days]."),
        ("hire spade", "en", "`spade` cannot be chosen as “tool” now."),
    ],
)
def test_an_action_with_no_legal_move_gives_its_reason(run, typed, language, reason):
    assert reason in run("play", "--bots", "human", "--lang", language, typed=f"{typed}\n")[1]


def test_a_reason_that_rests_on_a_secret_is_still_withheld(run):
    text = GAME.replace("gold: 0..9", "gold: {type: 0..9, seen_by: nobody}")
    said = run("play", "--bots", "human", text=text, typed="hire\nhire axe\nhire axe 1\n")[1]
    assert said.count("! ") == 3 and "costs" not in said


def test_the_api_and_the_sheet_fill_a_reason(run, tmp_path):
    assert "The [tool] costs [price] for [days]." in run("explain")[1]
    with pytest.raises(interpreter.IllegalMove, match="The saw costs 4"):
        interpreter.load(tmp_path / "game.yaml").start().play("hire saw 1")


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("{days}.", "{days}.", 0, "fine"),
        ("{days}.", "{gold}.", 0, "warning: a `because` shows only what its move chooses"),
        ("{days}.", "{days.", 0, "warning: this brace is not closed"),
        ("{tool.price} for", "{tool.prize} for", 0, "did you mean `price`?"),
        ("kostet {tool.price}", "kostet {preis}", 0, "so this translation is not used"),
        ("mines {amount}", "mines {n}", 1, "with `choose: {amount: [n]}`"),
        ("rests.", "rests on {gold}.", 1, "and `tell` that in the action's `do`"),
        ("tool.price <= gold", "tool.use != none", 1, "as in `has_use: true`"),
        ("do: gold += n", 'do: ""', 1, "leave `do` out"),
    ],
)
def test_check_says_what_to_write(run, old, new, status, said):
    found = run("check", text=GAME.replace(old, new))
    assert found[0] == status and said in found[1]
