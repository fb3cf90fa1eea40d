"""The page on a small phone, played by touch."""

import json

import pytest
import segno
from table_helpers import loaded, opening, serving
from websockets.sync.client import connect

import interpreter
from interpreter.table.live import HERE, LINK

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)
pytestmark = pytest.mark.deep

# Whether all of it is on the screen, and nothing lies over its middle.
IN_VIEW = """(node) => {
  const { left, top, right, bottom } = node.getBoundingClientRect();
  const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  const notice = document.querySelector("#toast p")?.getBoundingClientRect();
  const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  return inside && node.contains(hit) && !(notice && notice.bottom > top && notice.top < bottom);
}"""
MODULES = """(svg) => {
  const side = svg.viewBox.baseVal.width - 8;
  const row = (y) => Array.from({ length: side }, (_, x) =>
    Number(svg.firstChild.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))));
  return Array.from({ length: side }, (_, y) => row(y));
}"""


@pytest.fixture
def phone(visit):
    return lambda url: visit(url, 360, 560, has_touch=True, is_mobile=True)


def opened(site, *seats):
    with connect(site.socket_url, open_timeout=60) as socket:
        socket.send(json.dumps(opening(*seats)))
        return f"{site.url}#key={json.loads(socket.recv())['key']}"


def assert_in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_visible()
        for node in page.locator(selector).all():
            assert node.evaluate(IN_VIEW), selector


def test_a_guest_is_invited_and_no_board_is_shown_before_it_is_dealt(phone):
    with serving(loaded("hexherbei")) as site:
        page = phone(opened(site, HERE, LINK))
        assert_in_view(page, ".qr", ".invitation input")
        link = page.get_by_label("Link for Player 2").input_value()
        code = [[*row] for row in segno.make_qr(link, error="m").matrix]
        assert page.locator(".qr").evaluate(MODULES) == code
        expect(page.locator(".silhouette, .held")).to_have_count(0)

        guest = phone(link)
        guest.locator("[data-action=call]").tap()
        expect(guest.locator("#toast")).to_contain_text("Shake first")
        assert_in_view(guest, "[data-name=showing] .held", "[data-name=look_for] .held")
        guest.locator("[data-name=showing] .held").tap()
        expect(guest.locator("[data-action=call]")).to_have_class("primary legal")


def test_a_sealed_bid_is_marked_and_then_both_lie_on_the_table(phone):
    with serving(loaded("goofspiel")) as site:
        page = phone(opened(site, HERE, LINK))
        assert_in_view(page, ".qr", "[data-name=prize] .held", ".front .held")
        guest = phone(page.get_by_label("Link for Player 2").input_value())
        guest.locator("[data-name=prize] .held").tap()
        expect(guest.locator("#toast")).to_have_text("To bid, choose the card.")
        guest.locator('.front [data-value="9"]').tap()
        expect(guest.locator(".sealed")).to_have_attribute("data-value", "9")
        page.locator('.front [data-value="4"]').tap()
        for each in (page, guest):
            expect(each.locator(".laid text")).to_have_text(["4", "9"])
            assert_in_view(each, ".laid", ".front .held", "[data-name=points] .number")


def test_a_jumping_piece_stays_selected(phone):
    squares = "e3 d4 b6 a5 g3 h4 c7 b6 h2 g3 d8 c7 g1 h2 f6 e5 d4 f6"
    with serving(loaded("draughts")) as site:
        page = phone(opened(site, HERE, HERE))
        for square in squares.split():
            page.locator(f".lit[data-value={square}]").tap()
        expect(page.locator(".question")).to_have_text("Choose where to jump to.")
        expect(page.locator(".chosen")).to_have_attribute("data-value", "f6")
        page.locator("[data-value=d8]").tap()
        expect(page.locator(".news")).to_contain_text("The man on d8 becomes a king.")


def test_the_form_has_one_choice_of_variant_and_remembers_its_players(phone):
    with serving(loaded("kleinemagier")) as site:
        page = phone(site.url)
        page.get_by_role("button", name="How to play").tap()
        expect(page.get_by_role("dialog")).to_contain_text("Course of play")
        page.get_by_role("button", name="Close").tap()
        for number in (0, 1):
            page.get_by_role("radio").nth(number).tap()
            expect(page.locator("[type=radio][checked]")).to_have_count(1)
            expect(page.get_by_role("radio").nth(number)).to_have_attribute("checked", "")
        page.get_by_label("Name of Player 1").fill("Ada")
        page.get_by_label("Who plays as Player 2").select_option(HERE)
        page.get_by_role("button", name="Start the game").tap()
        assert_in_view(page, "[data-name=won] .number", ".lit")
        page.get_by_role("link", name="New table").tap()
        page.reload()
        expect(page.get_by_label("Name of Player 1")).to_have_value("Ada")
        expect(page.get_by_label("Who plays as Player 2")).to_have_value(HERE)


SHOP = """\
format: 1
name: Shop
players: 1
components:
  Card: {items: {axe: {cost: 2}, bow: {cost: 3}}}
state:
  supply: {type: 0..9 per Card, start: [4, 7]}
  junk: {type: pile of 9 Card, start: {axe: 5, bow: 3}}
  deck: {type: pile of 99 Card, start: {axe: 50, bow: 40}, seen_by: nobody}
  coins: 0..9 per Player
actions:
  buy:
    choose: {card: Card}
    require: {paid: {rule: "card.cost <= coins[player]", because: You are too poor.}}
    do: supply[card] -= 1
  work: coins[player] = 2
flow: |
  turns:
    ask player to buy or work
"""


def test_a_supply_is_cards_with_counts_and_a_refusal_gives_its_rule(phone, tmp_path):
    (file := tmp_path / "shop.yaml").write_text(SHOP)
    with serving(interpreter.load(file)) as site:
        page = phone(opened(site, HERE))
        expect(page.locator(".supply .tally")).to_have_text(["4", "7"])
        expect(page.locator("[data-name=junk] .copies")).to_have_text(["×5", "×3"])
        axe = page.locator(".supply[data-value=axe]")
        axe.tap()
        expect(page.locator("#toast")).to_have_text("You are too poor.")
        expect(page.locator(".enlarged")).to_contain_text("cost 2")
        page.get_by_role("button", name="work").tap()
        page.locator(".supply.lit").tap()
        expect(axe.locator(".tally")).to_have_text("3")

        key = page.url
        page.goto(site.host_url)
        expect(page.locator(".form")).to_be_visible()
        page.goto(key)
        page.get_by_role("button", name="Designer").tap()
        deck = page.locator("[data-name=deck] .stack")
        expect(deck).to_have_attribute("data-about", "50\xa0×\xa0axe, 40\xa0×\xa0bow")


def test_a_tap_just_beside_a_small_place_counts_for_it(phone):
    with serving(loaded("routes")) as site:
        page = phone(opened(site, HERE, "random"))
        page.locator(".lit").first.tap()
        line = page.locator(".place.lit .ground").first
        box = line.bounding_box()
        page.touchscreen.tap(box["x"] - 6, box["y"] + box["height"] / 2)
        expect(page.locator(".place.chosen")).to_have_count(1)


def test_a_board_that_is_laid_bit_by_bit_is_shown_close(phone):
    with serving(loaded("tiles")) as site:
        page = phone(opened(site, HERE, "random"))
        page.locator(".answer.legal").first.tap()
        assert_in_view(page, ".question")
        plot = page.locator(".place.lit .ground").first.bounding_box()
        assert plot["width"] > 360 / 14  # more than its share of the whole board
        assert_in_view(page, ".ghost .piece")


def test_the_hand_stays_in_view_below_a_large_market(phone, tmp_path):
    facts = "kind: tool, cost: 1, coins: 1, cards: 1"
    cards = ", ".join(f"card{n}: {{{facts}}}" for n in range(17))
    (path := tmp_path / "game.yaml").write_text(
        f"format: 1\nname: Market\nplayers: 2\ncomponents:\n  Kind: [tool, toy]\n"
        f"  Card: {{items: {{{cards}}}}}\n"
        "state:\n  supply: 0..9 per Card\n  coins: 0..9\n"
        "  deck: {type: pile of 20 Card per Player, start: Card}\n"
        "  hand: {type: pile of 20 Card per Player, start: [card1, card2]}\n"
        "actions:\n  buy: {choose: {card: Card}, do: 'add card to deck[player]'}\n"
        "  play: {choose: {card: 'hand[player]'}, do: coins = card.coins}\n"
        "flow: |\n  ask 1 to buy\n  ask 1 to play\n"
    )
    with serving(interpreter.load(path)) as site:
        page = phone(opened(site, HERE, "random"))
        expect(page.locator(".lit")).to_have_count(17)
        expect(page.locator(".front [data-name=deck] .size")).to_have_text("17")
        assert_in_view(page, "[data-name=supply]", ".front [data-name=hand]", ".front .size")
