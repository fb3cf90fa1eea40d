"""The page in other languages. Under the pseudo-language, a Latin word is outside the catalogue."""

import pytest
from pseudo import leaks, write_pseudo
from table_helpers import CLICKER, loaded, serving

import interpreter
from interpreter.read.files import find

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

PSEUDO = "uk"  # a code for which CLDR has an "and" without Latin letters

# Gathers every text that is ever put on the page, but for quoted code and languages' own names.
WITNESS = """() => {
  window.said = new Set();
  const QUOTED = "code, pre, samp, noscript, option[lang]";
  const ATTRIBUTES = ["title", "aria-label", "placeholder"];
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) {
      if (node.parentElement && !node.parentElement.closest(QUOTED)) said.add(node.data);
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      for (const name of ATTRIBUTES) said.add(node.getAttribute(name) ?? "");
      if (node.matches("input:not([type], [readonly])")) said.add(node.value);
      node.childNodes.forEach(read);
    }
  };
  read(document.documentElement);
  new MutationObserver((changes) => changes.forEach((each) => each.addedNodes.forEach(read)))
    .observe(document, { childList: true, subtree: true });
}"""


def begin(page, *seats):
    for number, plays in enumerate(seats):
        page.locator(".seat select").nth(number).select_option(plays)
    page.locator("select:has([value=instant])").select_option("instant")
    page.locator("[type=submit]").click()
    expect(page.locator(".stage")).to_be_visible()


def witnessed(visit, url):
    page = visit(url)
    expect(page.locator("h1")).to_be_visible()
    page.evaluate(WITNESS)
    return page


def stray(page):
    said = page.evaluate("[...said]")
    assert len(said) > 20
    return leaks("\n".join(said))


def pseudo(name, folder, **parameters):
    return interpreter.load(
        write_pseudo(find(name), folder, PSEUDO), parameters=parameters, language=PSEUDO
    )


@pytest.mark.deep
def test_kleine_magier_from_the_form_to_its_record(visit, tmp_path):
    with serving(pseudo("kleinemagier", tmp_path, track_length=4, die="[two, symbol]")) as site:
        page = witnessed(visit, site.host_url)
        page.locator(".variant input").first.click()
        expect(page.locator(".variant input").first).to_be_checked()
        page.locator(".how").click()
        page.keyboard.press("Escape")
        page.locator(".sheet > button").click()
        begin(page, "(here)", "child", "random")
        page.locator("nav > button").click()
        page.evaluate(CLICKER, 99)
        with page.expect_download() as download:
            page.locator(".over .status button").click()
        page.locator(".rematch button").click()
        expect(page.locator(".earlier button")).to_be_visible()
        page.locator("nav a").click()
        junk = {"name": "junk.json", "mimeType": "application/json", "buffer": b"{"}
        page.locator("input[type=file]").set_input_files(junk)
        expect(page.locator("#toast .bad")).to_be_visible()
        page.locator("input[type=file]").set_input_files(download.value.path())
        page.get_by_role("slider").press("End")
        expect(page.locator(".over")).to_be_visible()
        assert stray(page) == []


@pytest.mark.deep
def test_hex_herbei_while_waiting_and_racing(visit, tmp_path):
    with serving(pseudo("hexherbei", tmp_path, decoys=0)) as site:
        first = witnessed(visit, site.host_url)
        begin(first, "(here)", "(link)")
        second = witnessed(visit, first.locator(".invitation input").input_value())
        first.locator("nav > button").click()
        second.locator("[data-action=call]").click()
        expect(second.locator("#toast .bad")).to_be_visible()
        first.locator("[data-action=shake]").click()
        first.locator("[data-action=call].legal").click()
        expect(second.locator(".log li").first).to_be_visible()
        assert stray(first) + stray(second) == []


@pytest.mark.parametrize("name", ["kuhnpoker", "snap"])
def test_a_classic_on_a_shared_screen(visit, tmp_path, name):
    with serving(pseudo(name, tmp_path)) as site:
        page = witnessed(visit, site.host_url)
        begin(page, "(here)", "(here)")
        page.locator("nav > button").dispatch_event("click")
        expect(page.locator(".designer")).to_be_visible()
        page.evaluate(CLICKER, 5)
        assert stray(page) == []


@pytest.mark.deep
def test_the_browser_picks_the_language_and_a_new_table_keeps_the_one_that_was_chosen(visit):
    with serving(loaded("kleinemagier")) as site:
        page = visit(site.url, locale="de-AT")
        page.locator(".sheet summary").click()
        page.get_by_label("Tierplättchen").fill("eule, Katze")
        page.get_by_label("Sprache").select_option(label="English")
        expect(page.get_by_label("tiles", exact=True)).to_have_value("owl, cat")
        page.reload()
        page.get_by_label("Language").select_option(label="Deutsch")
        expect(page.locator("html")).to_have_attribute("lang", "de")

        page = visit(f"{site.url}#lang=de", locale="en-GB")
        begin(page)
        guest = visit(page.url, locale="en-GB")
        guest.get_by_role("link", name="Neuer Tisch").click()
        expect(guest.get_by_role("button", name="Spiel beginnen")).to_be_visible()


def test_a_new_catalogue_is_used_at_once_and_arabic_mirrors_all_but_the_board(visit, tmp_path):
    def left(selector):
        return page.locator(selector).first.bounding_box()["x"]

    (file := tmp_path / "game.yaml").write_text("extends: tictactoe.yaml\nname: Game\n")
    entry = 'msgctxt "phrases.table_new_table"\nmsgid "New table"\nmsgstr "{}"\n'
    with serving(interpreter.load(file)) as site:
        page = visit(site.url)
        expect(page.locator("h1")).to_be_visible()
        (catalogue := tmp_path / "game.ar.po").write_text(entry.format("طاولة"), "utf-8")
        page.get_by_label("Language").select_option(label="العربية")
        expect(page.locator("html")).to_have_attribute("dir", "rtl")
        begin(page)
        assert left("aside") < left("[data-value=a1]") < left("[data-value=c1]")
        catalogue.write_text(entry.format("طاولة جديدة"), "utf-8")
        expect(page.locator("nav a")).to_have_text("طاولة جديدة")
