"""`balance` on games whose answers are known: see `balance_games`."""

import json
import re
from pathlib import Path

import balance_games as games
import pytest
from pseudo import leaks, write_pseudo
from small_games import TROUBLE, game_of, run

from interpreter import native
from interpreter.analysis.balance import Study, audition, cost, effort
from interpreter.analysis.balance.choices import Groups
from interpreter.analysis.workers import Plan, Workers

MODERN = Path(__file__).parents[2] / "rules/modern"
BOT = "--bots=search:simulations=100"
FLAGS = {"essential", "strong", "underrated", "not worth taking"}


@pytest.fixture
def ask(capsys, tmp_path):
    def answer(text, *options, games=1000, status=0):
        (tmp_path / "game.yaml").write_text(text)
        usual = f"--games={games}", "--workers=1"
        ended, shown, said = run(capsys, "balance", tmp_path / "game.yaml", *usual, *options)
        assert ended == status, said
        return json.loads(shown) if "--json" in options else " ".join((shown + said).split())

    return answer


def judge_of(text):
    with Workers(1) as pool:
        return audition.auditioned(game_of(text), Plan(games=0), pool)


def by_move(result):
    return {each["move"]: each for each in result["choices"]}


def verdicts(result):
    return {move: each["verdict"] for move, each in by_move(result).items()}


def holds(estimate, truth, width):
    return estimate["low"] <= truth <= estimate["high"] < estimate["low"] + width


def test_the_worth_is_what_a_ban_costs(ask):
    result = ask(games.TOSS, "--json", BOT, games=2000)
    assert verdicts(result) == {
        "buy gold": "essential",
        **dict.fromkeys(("buy silver", "buy copper", "buy lead"), "not worth taking"),
        "buy crown": "never offered",
        "toss": "forced",
    }
    gold, crown = (by_move(result)[each] for each in ("buy gold", "buy crown"))
    assert holds(gold["worth"], (0.9 - 0.2) / 2, 0.1)
    assert (gold["offered"], crown["offered"], crown["taken"]) == (1, 0, 0) and gold["taken"] > 0.98
    assert result["games"] < 2000  # all was settled before
    random, *searching = result["skill"]
    assert random["wins"]["mean"] == 0.5 and len(searching) == 4
    assert holds(searching[-1]["wins"], (1 + 0.9 - (0.9 + 0.2 + 0.2 + 0) / 4) / 2, 0.4)


def test_what_only_winners_take_is_worth_nothing(ask):
    result = ask(games.TROPHY, "--json", BOT)
    trophy = by_move(result)["take trophy"]
    assert trophy["offered"] == 0.5 and trophy["taken"] > 0.1 and trophy["worth"]["mean"] == 0
    assert not FLAGS & {*verdicts(result).values()}
    first, second = result["seats"]
    assert (first["verdict"], second["verdict"]) == ("ahead", "behind")
    assert holds(first["wins"], 0.7, 0.2)
    assert not any(each["gain"]["low"] > 0 for each in result["skill"][1:])


def test_a_player_who_knows_the_ban_plans_round_it(ask):
    """Without reaping, one forages from the start, and does not sow in vain."""
    result = ask(games.HARVEST, "--json", BOT, "--only=reap")
    (reap,) = result["choices"]
    assert holds(reap["worth"], 0.9 - 0.7, 0.15) and reap["foresight"]
    assert result["contest"] == "together" and result["seats"] == result["skill"] == []


def test_an_item_is_judged_when_it_is_gained(ask):
    options = "--bots=vain", "--engine=reference"
    found = verdicts(ask(games.CHARM, "--json", *options, "--only=charm"))
    assert found == {"buy charm": "fair", "wear charm": "judged when gained"}
    assert "unless you ask with `--only 'wear charm'`" in ask(games.CHARM, *options, "--only=charm")
    (wear,) = ask(games.CHARM, "--json", *options, "--only=wear charm")["choices"]
    assert holds(wear["worth"], 0.6, 0.2)


@pytest.mark.deep
def test_a_card_that_the_bots_pass_over_is_tried_for_them(ask):
    result = ask(games.VAULT, "--json", BOT, "--only=take")
    key, feather = (by_move(result)[each] for each in ("take key", "take feather"))
    assert key["taken"] < 0.1 and key["verdict"] == "underrated"
    assert holds(key["gain"], 1 - 0.4, 0.8) and feather["verdict"] == "not worth taking"
    said = ask(games.VAULT, BOT, "--only=key")
    assert "“take key” may be too strong" in said and "The bots underrate “take key”" in said


@pytest.mark.deep
def test_the_judge_practises_where_that_helps_and_is_doubted_if_it_is_beaten(ask):
    """Dialling at random, the key wins (10 + 6 * 3 + 12 * 1) / 27 times in 10."""
    result = ask(games.DIALS, "--json", "--only=key")
    assert "practice=" in result["bot"] and result["beaten_by"] is None
    assert holds(result["choices"][0]["worth"], 1 - 0.3, 0.3)
    assert "practice=" not in ask(games.TOSS, "--json", "--only=gold", games=400)["bot"]
    assert ask(games.DIALS, "--json", BOT, "--only=key")["beaten_by"] == "safecracker"
    for options in ([], ["--sweep=players=1"]):
        headline = ask(games.DIALS, BOT, *options).partition("Dials -")[0]
        assert "the game’s own bot “safecracker” beats the one behind them" in headline


@pytest.mark.deep
def test_a_game_that_leaves_time_for_few_games_still_gets_a_practised_judge(monkeypatch):
    monkeypatch.setattr(cost.Cost, "seconds", lambda *_: effort.SECONDS / 800)
    assert "practice=" in judge_of(games.DIALS).bot


@pytest.mark.deep
def test_more_games_are_played_where_competent_play_is_shorter(monkeypatch):
    monkeypatch.setattr(cost.Cost, "seconds", lambda *_: effort.SECONDS / 800)
    assert judge_of(games.TOSS).games == 800
    assert judge_of(games.SHORTCUT).games > 10 * 800


@pytest.mark.deep
def test_a_verdict_on_secret_teams_comes_with_a_warning(ask):
    secret = games.HUNT.replace("start: hounds", "start: hounds, seen_by: owner")
    headline, _, rest = ask(secret, BOT, games=400).partition("Hunt -")
    assert re.search("Team fox is ahead[^.]*. That may not hold for people", headline)
    assert "read nothing into a bid" in rest
    assert "read nothing" not in ask(games.HUNT, BOT, games=400)
    assert "read nothing" not in ask(secret, "--bots=random", games=400)


@pytest.mark.deep
def test_fixed_teams_are_not_told_of_again_as_seats(ask):
    text = games.TROPHY + "result: {team: trophy if player == 1 else spoon}\n"
    headline = ask(text, BOT).partition("Trophy -")[0]
    assert "Team trophy is ahead" in headline and "Seat" not in headline


@pytest.mark.deep
def test_a_role_is_judged_in_the_games_that_have_its_choice(ask):
    result = ask(games.HUNT, "--json", BOT, games=1500)
    hide = by_move(result)["hide"]
    assert holds(hide["worth"], (3 / 4 - 1 / 4) / 3, 0.12) and hide["verdict"] == "essential"
    assert holds(hide["worth_if_offered"], 3 / 4 - 1 / 4, 0.36)
    fox, hounds = result["teams"]
    assert (fox["team"], fox["verdict"], hounds["verdict"]) == ("fox", "ahead", "behind")
    assert holds(fox["wins"], 3 / 4, 0.2)


@pytest.mark.deep
def test_where_nobody_loses_a_win_is_a_better_score(ask):
    """The small die beats the big one in 1 case of 18, and ties in 2."""
    result = ask(games.SOLITAIRE, "--json", "--only=big")
    assert result["contest"] == "score" and result["bot"].endswith("goal=score")
    assert result["choices"][0]["worth"]["mean"] == pytest.approx(1 / 2 - 2 / 18, abs=0.08)


@pytest.mark.deep
def test_a_subset_belongs_to_the_choice_of_each_member(ask):
    result = ask(games.PACKING, "--json", BOT, "--only=pack")
    assert holds(by_move(result)["pack rope"]["worth"], 0.4, 0.2)
    assert not FLAGS & {verdicts(result)[each] for each in ("pack soap", "pack comb")}


@pytest.mark.deep
def test_subsets_that_are_too_many_to_list(ask):
    things = ", ".join(f"thing{n}" for n in range(30))
    many = games.PACKING.replace("soap, comb", things).replace("0..2", "0..15")
    result = ask(many, "--json", "--bots=search:simulations=30", "--only=rope", games=10)
    assert result["faulted"] == 0 and result["choices"][0]["offered"] == 1


def test_a_bot_of_the_rule_file_takes_its_next_best_move(ask, monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    text = games.TOSS + "bots: {keen: {prefers: {buy: coin.heads}}}\n"
    result = ask(text, "--json", "--bots=keen", "--engine=reference")
    assert holds(by_move(result)["buy gold"]["worth"], 0.35, 0.2)
    assert [each["bot"] for each in result["skill"]] == ["random", "keen"]


@pytest.mark.deep
def test_a_sweep_shows_where_a_card_stops_being_essential(ask):
    said = ask(games.TOSS, BOT, "--sweep=Coin.gold.heads=2,4,9", games=1200)
    assert said.startswith("“buy gold”, by heads of gold: fair at 2; strong at 4; essential at 9.")
    result = ask(games.TOSS, BOT, "--json", "--sweep=Coin.gold.cost=3..4", games=400)
    assert result["parameter"] == "Coin.gold.cost"
    assert [(each["value"], verdicts(each)) for each in result["sweep"]] == [
        ("3", {"buy gold": "essential"}),
        ("4", {"buy gold": "never offered"}),
    ]


def test_too_few_games_give_no_verdict(ask):
    result = ask(games.TOSS, "--json", BOT, games=12)
    assert result["games"] == 12 and verdicts(result)["buy gold"] == "cannot tell yet"
    (gold,) = ask(games.TOSS, "--json", BOT, "--only=gold", games=1)["choices"]
    assert gold["games"] == 0 and gold["taken"] == 1
    assert gold["worth"] == gold["worth_if_offered"] == {"mean": None, "low": -1, "high": 1}
    said = ask(games.TOSS, BOT, "--only=gold", games=1)
    assert "play more games with `--games 4`." in said and "--only" not in said


@pytest.mark.parametrize("options", [[], ["--sweep=Coin.gold.heads=8,9"]])
def test_ctrl_c_tells_what_is_known_so_far(ask, monkeypatch, tmp_path, options):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Study, "_round", interrupt)
    page = tmp_path / "page.html"
    said = ask(games.TOSS, BOT, "--only=gold", f"--html={page}", *options, games=200, status=130)
    assert re.search("100% +100% +cannot tell yet", said) and not page.exists()


@pytest.mark.deep
def test_workers_change_no_figure(ask):
    alone = ask(games.TOSS, "--json", BOT, games=400)
    assert ask(games.TOSS, "--json", BOT, "--workers=2", games=400) == alone
    assert ask(games.TOSS, "--json", BOT, "--seed=2", games=400)["seats"] != alone["seats"]


@pytest.mark.deep
def test_equal_cards_are_not_flagged(ask):
    """Twelve cards in each of three studies. Each has a die of its own, so that luck differs."""
    cards = "".join(f"      card{n}: {{heads: 5, cost: 1}}\n" for n in range(12))
    text = re.sub(r"(?s)      gold.*?(?=state:)", cards, games.TOSS).replace(
        "(chance 1..10) <=", "((chance 1..10) + 3 * held[player].number) % 10 <"
    )
    for seed in range(3):
        found = verdicts(ask(text, "--json", BOT, "--only=buy", f"--seed={seed}", games=1500))
        assert len(found) == 12 and not FLAGS & {*found.values()}


def test_the_report_in_words(ask, tmp_path):
    text = games.TOSS.replace("name: Toss", "name: <b>Toss")
    said = ask(text, BOT, f"--html={tmp_path / 'page.html'}", games=400)
    opening = "One cannot compete without “buy gold”: a player who may not take it wins 1\\d%"
    assert re.match(opening, said) and "“crown” was never offered." in said
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "buy gold" in page and "&lt;b&gt;Toss" in page and "<b>Toss" not in page


@pytest.mark.parametrize(
    ("text", "options"),
    [(games.TOSS, []), (games.HUNT, []), (games.TOSS, ["--sweep=Coin.gold.cost=3,4"])],
    ids=["choices", "teams", "sweep"],
)
def test_nothing_is_said_outside_the_catalogue(capsys, tmp_path, text, options):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/game.yaml").write_text(text)
    write_pseudo(tmp_path / "source/game.yaml", tmp_path)
    usual = BOT, "--games=100", "--workers=1", "--lang=qps"
    status, shown, said = run(capsys, "balance", tmp_path / "game.yaml", *usual, *options)
    assert status == 0 and leaks(re.sub("`[^`]*`", "", shown + said)) == []


def test_faults_and_endless_games_are_told(ask):
    said = ask(TROUBLE, "--bots=random", "--only=roll", games=200, status=1)
    assert "ran into a fault" in said and "did not end" in said and "game.yaml:" in said


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--only=buy glod", "there is no choice `buy glod`; did you mean `buy gold`"),
        ("--bots=random,search", "give --bots one bot, for every seat"),
        ("--bots=human", "give --bots one bot, for every seat"),
        ("--sweep=Coin.gold.cost=1..51", "at most 50 values"),
    ],
)
def test_refusals(ask, option, message):
    assert message in ask(games.TOSS, option, status=2)


def test_moves_are_grouped_by_what_a_designer_can_change():
    game = game_of("""
        format: 1
        name: Groups
        players: 2
        components:
          Good: [wood, clay]
          Field: {grid: [5, 5]}
        actions:
          swap: {choose: {given: Good, taken: Good}}
          build: {choose: {good: Good, field: Field}}
          rob: {choose: {victim: Player}}
          bid: {choose: {amount: 1..2}}
          guess: {choose: {number: 1..99}}
        flow: |
          ask 1 to swap or build or rob or bid or guess
          draw
    """)
    swaps = [f"swap {side}={good}" for side in ("given", "taken") for good in ("wood", "clay")]
    others = ["build wood", "build clay", "rob", "bid 1", "bid 2", "guess"]
    assert [each.move for each in Groups(game).all] == swaps + others


PLANTED = """\
Superstar,acrobat,3,9,1,15,,,
Dud,crew,4,9,0,,,,
Unicorn,magic,500,3,1,9,,,
Castor,acrobat,3,4,1,3,,,
Pollux,acrobat,3,4,1,3,,,
"""


@pytest.mark.deep
def test_cards_planted_in_the_deck_builder(ask, tmp_path):
    sheet = (MODERN / "deckbuilder.csv").read_text("utf-8")
    (tmp_path / "deckbuilder.csv").write_text(sheet + PLANTED, "utf-8")
    cards = [line.partition(",")[0].lower() for line in PLANTED.splitlines()]
    options = "--set=evenings=5", "--bots=search:simulations=40", "--json"
    only = (f"--only=hire {card}" for card in cards)
    found = verdicts(ask((MODERN / "deckbuilder.yaml").read_text("utf-8"), *options, *only))
    star, dud, unicorn, *twins = (found[f"hire {card}"] for card in cards)
    assert (star, dud, unicorn) == ("essential", "not worth taking", "never offered")
    assert not FLAGS & {*twins}
