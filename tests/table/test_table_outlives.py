"""The real command and real browsers: a killed server, a stalled line, Firefox, another address."""

import socket
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from saved_helpers import STICKS, command
from table_helpers import loaded, serving
from test_table_browser import expect, place, start

pytestmark = pytest.mark.deep


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESRUN_DATA", str(folder := tmp_path / "data"))
    return folder


def link(page):
    return page.get_by_label("Link for Player 2", exact=True).input_value()


def discs(page):
    return page.locator(".as-grid .disc")


def test_open_pages_and_all_links_go_on_after_a_kill(visit, data):
    with command("tictactoe") as site:
        host = start(visit(site.host_url), "(here)", "(link)")
        guest = visit(invitation := link(host))
        unlucky = start(visit(site.url), "(here)", "(here)")
        place(host, "a1").click()
        guest.locator('.lit[data-value="b2"]').click()
        expect(discs(host)).to_have_count(2)
    expect(guest.locator("#toast")).to_contain_text("The connection is lost")
    (file,) = data.rglob(f"{unlucky.url.partition('#key=')[2][:8]}.table")
    file.write_bytes(b"\0" * 100)

    with command("tictactoe") as again:
        assert (again.url, again.host_url) == (site.url, site.host_url)
        expect(unlucky.locator("#toast")).to_contain_text("damaged")
        for page in (host, guest):
            expect(page.locator("#toast")).to_be_empty()
        place(host, "c3").click()
        expect(discs(guest)).to_have_count(3)
        expect(discs(visit(invitation))).to_have_count(3)
        host.get_by_role("button", name="Designer").click()
        expect(host.locator(".designer")).to_be_visible()
        host.goto(invitation)
        expect(host.locator(".status")).to_contain_text("Your turn, Player 2")
        expect(host.get_by_role("button", name="Designer")).to_have_count(0)
    assert again.errors.count("A saved table is damaged") == 1


@contextmanager
def line_to(port):
    """Gives a port that passes bytes on to that one for as long as the event is set."""
    (flowing := threading.Event()).set()

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                flowing.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                near = ends.enter_context(listener.accept()[0])
                far = ends.enter_context(socket.create_connection(("127.0.0.1", port)))
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    with ExitStack() as ends, socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1], flowing


def test_a_stalled_connection_is_shown_at_both_ends_and_pauses_a_race(visit):
    with serving(loaded("hexherbei")) as site, line_to(site.port) as (port, flowing):
        host = start(visit(site.url), "(here)", "(link)")
        guest = visit(link(host).replace(f":{site.port}/", f":{port}/"))
        expect(host.locator(".status")).to_contain_text("Everyone at once!")
        flowing.clear()
        expect(guest.locator("#toast")).to_contain_text("The connection is lost")
        expect(host.locator(".status")).to_contain_text("Waiting for Player 2")
        flowing.set()
        expect(guest.locator("#toast")).to_be_empty()
        for page in (host, guest):
            expect(page.locator(".status")).to_contain_text("Everyone at once!")


def test_an_edit_that_changes_the_players_is_offered(visit, tmp_path):
    (file := tmp_path / "sticks.yaml").write_text(STICKS)
    with command("sticks.yaml", cwd=tmp_path) as site:
        page = start(visit(site.url))
        file.write_text(STICKS.replace("players: 2", "players: 3"))
        expect(page.locator(".changed")).to_contain_text("now takes exactly 3 players")
        expect(page.locator("#mistake")).to_be_hidden()
        page.get_by_role("button", name="Go on with the new rules").click()
        expect(page.locator(".player")).to_have_count(3)
        expect(page.locator(".changed")).to_be_hidden()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only 127.0.0.1 is loopback")
def test_host_serves_that_address_alone_and_its_links_name_it(visit):
    with command("tictactoe", "--host", "127.0.0.2") as site:
        assert urlsplit(site.host_url).hostname == "127.0.0.2"
        host = start(visit(site.host_url), "(here)", "(link)")
        assert link(host).startswith(site.url)
        guest = visit(link(host))
        place(host, "b2").click()
        expect(discs(guest)).to_have_count(1)
        with socket.create_server(("127.0.0.1", urlsplit(site.url).port)):
            pass  # so the server does not hold this port on the usual address


def test_a_game_in_firefox_to_the_end_across_a_kill(firefox):
    from selenium.common import WebDriverException
    from selenium.webdriver import ActionChains
    from selenium.webdriver.support.ui import Select, WebDriverWait

    until = WebDriverWait(firefox, 60, 0.05, [WebDriverException]).until

    def find(selector):
        return firefox.find_element("css selector", selector)

    def mark(*cells):
        for cell in cells:
            lit = until(lambda _, cell=cell: find(f'.lit[data-value="{cell}"]'))
            ActionChains(firefox, duration=0).click(lit).perform()  # `lit.click` takes no SVG group
            until(lambda _, cell=cell: find(f'.place[data-value="{cell}"] .disc'))

    with command("tictactoe") as site:
        firefox.get(site.host_url)
        seat = until(lambda _: find('[aria-label="Who plays as Player 2"]'))
        Select(seat).select_by_value("(here)")
        firefox.find_element("xpath", "//button[.='Start the game']").click()
        mark("a3", "a1", "b3")
        board = find(".as-grid").rect
        assert 200 < board["height"] <= firefox.execute_script("return innerHeight") - board["y"]
    until(lambda _: "connection is lost" in find("#toast").text)
    with command("tictactoe"):
        until(lambda _: not find("#toast").text)
        mark("b1", "c3")
        until(lambda _: "Player 1 wins." in find(".status").text)
