"""Subsets, offers and sheets at the table."""

from pathlib import Path

import pytest
from table_helpers import loaded, serving

import interpreter

expect = pytest.importorskip("playwright.sync_api").expect
BAZAAR = Path(__file__).parents[1] / "play" / "games" / "bazaar.yaml"


def start(page):
    page.get_by_label("Speed").select_option("instant")
    page.get_by_role("button", name="Start the game").click()
    return page


def test_cards_are_picked_taken_back_and_never_sent_as_subsets(visit):
    frames = []
    with serving(loaded(BAZAAR)) as site:
        page = visit("about:blank")
        page.on("websocket", lambda socket: socket.on("framereceived", lambda x: frames.append(x)))
        page.goto(site.url)
        start(page)
        expect(page.get_by_role("button", name="Don’t sell")).to_be_visible()
        for card in ("gold", "copper", "copper"):
            page.locator(".held.lit:not(.chosen)", has_text=card).first.dispatch_event("click")
            expect(page.locator(".picked").last).to_contain_text(card)
        expect(page.locator(".picked")).to_have_count(3)
        expect(page.locator(".held.lit")).to_have_count(0)
        assert not any("sell copper+silver" in frame or '"sales"' in frame for frame in frames)
        page.get_by_role("button", name="gold ✕").click()
        expect(page.locator(".picked")).to_have_count(2)
        page.locator(".held.lit", has_text="pearl").dispatch_event("click")
        expect(page.locator(".picked")).to_have_count(3)
        page.get_by_role("button", name="Done").dispatch_event("click")
        expect(page.locator(".log")).to_contain_text("sell 2 × copper and black pearl.")
        expect(page.locator(".status")).to_contain_text("Team ")


def test_a_saved_sheet_reloads_the_table_and_a_set_attribute_stays(visit, tmp_path):
    (sheet := tmp_path / "cards.csv").write_text("name,cost\nant,1\nbee,2\n")
    (path := tmp_path / "game.yaml").write_text(
        "format: 1\nname: T\nplayers: 1\ncomponents: {Card: {sheet: cards.csv}}\n"
        "view: {total: ant.cost + bee.cost}\nflow: 1 may decline"
    )
    with serving(interpreter.load(path, parameters={"Card.ant.cost": "500"})) as site:
        page = start(visit(site.url))
        expect(page.locator(".table")).to_contain_text("502")
        sheet.write_text("name,cost\nant,1\nbee,30\n")
        expect(page.locator(".table")).to_contain_text("530", timeout=20_000)
