"""The page itself, in Chromium."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from table_helpers import CLICKER, loaded, opening, serving
from websockets.sync.client import connect

import interpreter
from interpreter.cli import main
from interpreter.game import Game
from interpreter.play import record_files, records
from interpreter.play.lineup import Lineup
from interpreter.read import bundled, rules_from_sources
from interpreter.table.live import HERE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

CLASSICS = [path.stem for path in bundled() if path.parent.name == "classics"]
MARKUP = "<img src=x onerror=y()>"


def start(page, *seats):
    for number, plays in enumerate(seats, 1):
        page.get_by_label(f"Who plays as Player {number}").select_option(plays)
    page.get_by_label("Speed").select_option("instant")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator(".stage")).to_be_visible()
    return page


def place(page, name):
    return page.locator(f'.place[data-value="{name}"]')


def test_kleine_magier_to_the_end_and_its_record_stepped_through(visit, tmp_path):
    with serving(loaded("kleinemagier").changed(parameters={"track_length": "12"})) as site:
        page = start(visit(site.url), "(here)", "(here)")
        page.get_by_role("button", name="owl").click()
        place(page, "left.1").click()
        page.get_by_role("button", name="red").click()
        expect(place(page, "left.1")).to_contain_text("🦉")

        page.get_by_role("button", name="cat").click()
        expect(page.locator(".place.lit")).to_have_count(8)
        place(page, "left.2").click()
        page.get_by_role("button", name="red").click()
        expect(page.locator("#toast")).to_have_text("Every cogwheel needs one hat of each colour.")

        expect(page.locator(".as-wheels")).not_to_contain_text(re.compile("owl|🦉"))
        expect(page.locator(".news")).to_be_empty()
        expect(page.locator(".log li")).to_have_count(0)

        page.evaluate(CLICKER, 99)
        expect(page.locator(".status")).to_contain_text(re.compile("wins|share the win"))
        outcome = page.locator(".status b").inner_text()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the record").click()
        download.value.save_as(record := tmp_path / "game.json")
        assert json.loads(record.read_text())["moves"][0] == "hide owl left.1 red"

        page.get_by_role("link", name="New table").click()
        page.locator("input[type=file]").set_input_files(record)
        page.get_by_role("button", name="Step on").click()
        expect(page.locator(".as-wheels .hat")).to_have_count(1)
        page.get_by_role("slider").press("End")
        expect(page.locator(".status b")).to_have_text(outcome)


@pytest.mark.deep
def test_the_cogwheels_are_seen_to_turn_against_each_other(visit):
    with serving(loaded("kleinemagier").changed(parameters={"die": "[symbol]"})) as site:
        page = start(visit(site.url, reduced_motion="no-preference"))
        page.evaluate("""() => {
          const animate = Element.prototype.animate;
          window.turns = [];
          Element.prototype.animate = function (frames, options) {
            if (this.matches(".wheel")) turns.push(frames.rotate[0]);
            return animate.call(this, frames, options);
          };
        }""")
        page.evaluate(CLICKER, 5)
        expect(page.locator(".log")).to_contain_text("The cogwheels turn.")
        assert page.evaluate("turns")[:3] == ["-120deg", "120deg", "-120deg"]


@pytest.mark.deep
def test_hex_herbei_as_a_race_between_two_browsers_to_the_end(visit):
    # Calls as soon as the ball shows something that the page says to look for.
    racer = """() => {
      const label = (node) => node.getAttribute("aria-label");
      window.timer = setInterval(() => {
        if (document.querySelector(".over")) return clearInterval(timer);
        const sought = [...document.querySelectorAll("[data-name=look_for] .held")].map(label);
        const shown = label(document.querySelector("[data-name=showing] .held")).split(",")[0];
        const key = sought.includes(shown) ? "c" : "s";
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      }, 60);
    }"""
    with serving(loaded("hexherbei").changed(parameters={"decoys": "0"})) as site:
        first = start(visit(site.url), "(here)", "(link)")
        expect(first.locator(".status")).to_have_text("Waiting for Player 2 to join.")
        second = visit(first.get_by_label("Link for Player 2").input_value(), 390, 760)
        for page in (first, second):
            expect(page.locator(".status")).to_have_text("Everyone at once!")
            expect(page.locator(".silhouette")).to_have_count(32)
            expect(page.locator(".stone")).to_have_count(7)
            page.locator("[data-name=showing] .held").click()
            expect(page.locator("[data-action=call]")).to_have_class("primary legal")

        second.reload()
        expect(second.locator("[data-action=call]")).to_have_class("primary legal")
        # The second caller's click is under way when the first call arrives.
        second.evaluate("""() => {
          const send = WebSocket.prototype.send;
          WebSocket.prototype.send = function (text) {
            if (JSON.parse(text).type !== "move") return send.call(this, text);
            WebSocket.prototype.send = send;
            window.arrive = () => send.call(this, text);
          };
        }""")
        second.locator("[data-action=call]").click()
        first.keyboard.press("c")
        expect(second.locator(".log")).to_contain_text("Player 1 calls a halt.")
        second.evaluate("arrive()")
        expect(second.locator("#toast")).to_contain_text("Too late")

        # The second gets a start, since either may win every round once both are racing.
        second.evaluate(racer)
        expect(first.locator(".log")).to_contain_text("Player 2 steps on", timeout=120_000)
        first.evaluate(racer)
        expect(first.locator(".status b")).to_contain_text("wins", timeout=120_000)
        expect(second.locator(".status b")).to_have_text(first.locator(".status b").inner_text())
        expect(second.locator(".log li").first).to_contain_text("clearing 8")


def test_an_edit_reloads_a_mistake_keeps_the_game_and_the_designer_can_undo(visit, tmp_path):
    text = loaded("tictactoe").rules.sources[0].text
    (file := tmp_path / "game.yaml").write_text(text)
    with serving(interpreter.load(file)) as site:
        page = start(visit(site.host_url), "(here)", "(here)")
        assert site.lobby.host_key not in page.url
        for count, cell in enumerate(("a1", "c3", "b1"), 1):
            place(page, cell).click()
            expect(page.locator(".as-grid .disc")).to_have_count(count)

        file.write_text(text.replace("line(board", "line(bord"))
        expect(page.locator("#mistake")).to_contain_text("did you mean `board`?")
        expect(page.locator(".as-grid .disc")).to_have_count(3)

        (draft := tmp_path / "draft").write_text(text.replace(">= 3", ">= 2"))
        draft.replace(file)
        expect(page.locator(".status b")).to_have_text("Player 1 wins.")
        expect(page.locator("#mistake")).to_be_hidden()

        page.get_by_role("button", name="Designer").click()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".designer mark")).to_contain_text("ask player to mark")
        expect(page.locator(".as-grid .disc")).to_have_count(2)
        page.get_by_role("button", name="Redo").click()
        expect(page.locator(".status b")).to_have_text("Player 1 wins.")


def test_markup_in_any_name_stays_text_and_the_keyboard_is_enough(visit, tmp_path):
    (file := tmp_path / "game.yaml").write_text(f"""\
        extends: tictactoe.yaml
        name: "{MARKUP}"
        about: "{MARKUP}"
        words: {{en: {{names: {{mark: "{MARKUP}", b1: "{MARKUP}"}}}}}}
        table: {{looks: {{b1: {{glyph: "<img src=x>"}}}}}}
    """)
    with serving(interpreter.load(file)) as site:
        page = visit(site.url)
        page.get_by_label("Name of Player 1").fill(MARKUP)
        start(page, "(here)", "(here)")
        for key in ("ArrowRight", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".log li")).to_have_text(f"{MARKUP}: {MARKUP} {MARKUP}.")
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
        expect(page.locator(".lit:focus")).to_have_count(1)


@pytest.mark.deep
def test_a_shared_screen_hides_one_hand_before_it_shows_the_next(visit):
    with serving(loaded("kuhnpoker")) as site:
        page = start(visit(site.url), "(here)", "(here)")
        for player, move in (("Player 1", "bet"), ("Player 2", "fold")):
            page.get_by_role("button", name=f"I am {player}").click()
            expect(page.locator("[data-name=card] .entry:not(:has(.back))")).to_contain_text(player)
            page.get_by_role("button", name=move).click()
        expect(page.locator(".status b")).to_have_text("Player 1 wins.")


def without_table(game):
    (source,) = game.rules.sources
    bare = replace(source, text=re.sub(r"(?ms)^table:.*?(?=^\S|\Z)", "", source.text))
    return Game(rules_from_sources([bare]), game.options)


@pytest.mark.deep
def test_every_game_is_drawn_and_played_by_clicking_with_and_without_its_table(visit):
    page = visit("about:blank", 390, 600)
    games = [
        interpreter.load(Path(__file__).with_name("every_layout.yaml")),
        *map(loaded, CLASSICS),
    ]
    everything = [*games, loaded("kleinemagier"), loaded("hexherbei")]
    games += [without_table(game) for game in everything if "table" in game.rules.base]
    assert len(CLASSICS) >= 16
    for game in games:
        with serving(game) as site:
            with connect(site.socket_url, proxy=None) as socket:
                socket.send(json.dumps(opening(HERE, *[game.default_bot] * (game.players - 1))))
                page.goto(f"{site.url}#key={json.loads(socket.recv(20))['key']}")
            page.evaluate(CLICKER, 2)
            assert 0 in [seat for _, seat in site.lobby.tables[0].timeline.acts], game
            assert page.locator(".area :is(.piece, .ground, .number)").count(), game
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, game


@pytest.mark.deep
def test_the_designers_view_and_a_record_of_every_game_and_the_starter(visit, tmp_path):
    with pytest.raises(SystemExit):
        main(["new", str(tmp_path / "mine")])
    page = visit("about:blank")
    for path in [tmp_path / "mine.yaml", *bundled()]:
        game = interpreter.load(path)
        record_files.save(
            records.of_seed(Lineup(game, ["random"]), 1), saved := tmp_path / "r.json"
        )
        with serving(game) as site:
            page.goto(site.host_url)
            start(page).get_by_role("button", name="Designer").dispatch_event("click")
            expect(page.locator(".designer dt")).to_have_text(list(game.program.variables))
            page.get_by_role("link", name="New table").dispatch_event("click")
            page.locator("input[type=file]").set_input_files(saved)
            page.get_by_role("slider").press("End")
            expect(page.locator(".over .status b")).not_to_be_empty()
            expect(page.locator(".designer dt")).to_have_count(len(game.program.variables))


def moves_at(site):
    return site.lobby.tables[0].timeline.moves


@pytest.mark.parametrize("pause", [0, 150], ids=["before the answer", "after it"])
def test_a_double_click_on_a_shared_screen_makes_one_move(visit, pause):
    with serving(loaded("connectfour")) as site:
        page = start(visit(site.url), "(here)", "(here)")
        place(page, "d1").dblclick(delay=pause)
        expect(page.locator(".status")).to_contain_text("Player 2")
        place(page, "a1").click()
        expect(page.locator(".log li")).to_have_count(2)
        assert moves_at(site) == ["drop 4", "drop 1"]


def test_a_press_that_outlasts_its_decision_makes_no_move(visit):
    with serving(loaded("connectfour")) as site:
        page = start(visit(site.url), "(here)", "(here)")
        place(page, "d4").hover()
        page.mouse.down()
        place(page, "a1").dispatch_event("click")
        expect(page.locator(".status")).to_contain_text("Player 2")
        page.mouse.up()
        place(page, "b1").click()
        expect(page.locator(".log li")).to_have_count(2)
        assert moves_at(site) == ["drop 1", "drop 2"]


@pytest.mark.deep
def test_a_rematch_is_out_of_the_way_waits_for_both_and_keeps_the_record(visit):
    with serving(loaded("tictactoe")) as site:
        first = start(visit(site.url), "(here)", "(link)")
        second = visit(first.get_by_label("Link for Player 2").input_value(), 390, 760)
        for number, cell in enumerate(("a3", "a1", "b3", "b1", "c3")):
            (first, second)[number % 2].locator(f'.lit[data-value="{cell}"]').click()
        second.locator("header").get_by_role("button", name="Play again").click()
        expect(second.locator("header")).to_contain_text("Waiting for Player 1")
        expect(first.locator(".players")).to_contain_text("wants to play again")
        expect(first.locator(".status b")).to_have_text("Player 1 wins.")
        first.get_by_role("button", name="Play again").click()
        expect(second.locator(".as-grid .disc")).to_have_count(0)
        with second.expect_download() as download:
            second.get_by_role("button", name="record of game 1").click()
        assert json.loads(download.value.path().read_text())["result"]["winners"] == [0]
