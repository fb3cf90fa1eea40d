"""Cards that can be read, and maps, in Chromium."""

from pathlib import Path

import pytest
from table_helpers import serving

import interpreter

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

ISLAND = Path(__file__).parents[1] / "play" / "games" / "island.yaml"
AXE = "axe: kind tool · cost 2 wood, 1 clay · fame 3 · copies 1 — Chop <b>twice</b>."


def test_cards_are_read_and_a_map_is_played_on(visit):
    with serving(interpreter.load(ISLAND)) as site:
        page = visit(site.url)
        page.get_by_role("button", name="Start the game").click()
        axe = page.get_by_role("button", name=AXE, exact=True)
        expect(axe.locator(".printed")).to_have_text(
            "🔨 axe" + "kind tool" + "cost 2 wood, 1 clay" + "fame 3" + "Chop <b>twice</b>."
        )
        expect(page.locator("body")).not_to_contain_text("A secret")

        axe.dispatch_event("pointerdown", {"pointerType": "touch"})
        expect(page.locator(".enlarged")).to_contain_text("Chop <b>twice</b>.")
        axe.click()

        def place(name):
            return page.locator(f'.place[data-value="{name}"]')

        expect(place("alder_birk").locator("text")).to_have_text(["3", "6"])
        expect(place("birk_crag").locator("text")).to_have_count(0)
        place("birk_crag_2").click()
        expect(place("birk_crag_2")).to_contain_text("birk–crag 2 (length 5): Player 1")
        place("crag").click()
        expect(place("crag")).to_contain_text("crag: Player 1")
        expect(page.locator(".board")).to_have_count(1)
        expect(page.locator(".pawn:visible")).to_have_count(2)
        alder, birk, crag = (place(each).bounding_box() for each in ("alder", "birk", "crag"))
        assert alder["x"] < crag["x"] < birk["x"]
        assert crag["y"] < alder["y"]
