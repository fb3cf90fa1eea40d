"""Over real sockets: who is let in, what is served, and that no secret is sent."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest
from table_helpers import loaded, opening, serving
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from interpreter.table import app, server
from interpreter.table.live import HERE, LINK

SEED = 7_391_604_825_117


@pytest.fixture(scope="module")
def site():
    with serving(loaded("tictactoe")) as running:
        yield running


def fetch(site, path, method="GET", body=None, **headers):
    connection = HTTPConnection("127.0.0.1", site.port, timeout=20)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


class Socket:
    def __init__(self, stack, site, key=None):
        self.socket = stack.enter_context(connect(site.socket_url, proxy=None, max_queue=None))
        self.texts = []
        if key:
            self.send(type="hello", host="", key=key)

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, test):
        while True:
            self.texts.append(self.socket.recv(20))
            if test(message := json.loads(self.texts[-1])):
                return message

    def drain(self):
        """An error is answered in order, so all that was sent earlier has then arrived."""
        self.send(type="?")
        self.until(lambda message: message["type"] == "error")

    def frame(self, test=lambda frame: True):
        return self.until(lambda message: message["type"] == "frame" and test(message))

    def played(self):
        """All but the description of the game, which names every item and holds no state."""
        return "".join(text for text in self.texts if not text.startswith('{"type":"table"'))


def seated(stack, site, players):
    opener = Socket(stack, site)
    opener.send(**opening(HERE, *[LINK] * (players - 1)))
    first = Socket(stack, site, opener.until(bool)["key"])
    links = [seat["link"] for seat in first.until(lambda m: m["type"] == "table")["seats"]]
    return [first, *(Socket(stack, site, link) for link in links[1:])], links


def test_a_hand_the_seed_and_the_keys_never_reach_another_seat():
    with serving(loaded("hearts"), SEED) as site, ExitStack() as stack:
        sockets, links = seated(stack, site, 4)
        hands = []
        for seat, socket in enumerate(sockets):
            frame = socket.frame(lambda frame: frame["seats"][0]["moves"])
            hands.append(frame["view"]["state"]["hand"][seat])
            socket.send(type="move", seat=seat, move=frame["seats"][0]["moves"][0], stamp=0)
        assert len({card for hand in hands for card in hand}) == 52
        for seat, socket in enumerate(sockets):
            socket.send(type="record")
            socket.until(lambda message: message["type"] == "error")
            cards = re.findall(r"(?:clubs|diamonds|hearts|spades)\.\w+", socket.played())
            assert set(cards) == set(hands[seat])
            forbidden = [str(SEED), site.lobby.host_key, *(links[1:] if seat else ())]
            assert [each for each in forbidden if each in "".join(socket.texts)] == []


def test_two_different_deals_send_a_seat_the_very_same_bytes():
    """In Kuhn poker, the guest's card leaves two for the other seat. Nothing may tell which."""
    sent = {}
    with serving(loaded("kuhnpoker")) as site:
        while len(sent) < 6:
            with ExitStack() as stack:
                opener = Socket(stack, site)
                opener.send(**opening(HERE, LINK))
                first = Socket(stack, site, opener.until(bool)["key"])
                link = first.until(lambda message: message["type"] == "table")["seats"][1]["link"]
                theirs = first.frame(lambda f: f["seats"][0]["moves"])["view"]["state"]["card"][0]
                guest = Socket(stack, site, link)
                mine = guest.frame()["view"]["state"]["card"][1]
                first.send(type="move", seat=0, move="bet", stamp=0)
                guest.frame()
                guest.send(type="move", seat=1, move="fold", stamp=0)
                guest.frame(lambda frame: frame["view"]["over"])
                sent[mine, theirs] = tuple(guest.texts)
    assert len(set(sent.values())) == 3


def test_a_reconnect_does_not_spoil_a_memory_game():
    with serving(loaded("pairs"), SEED) as site, ExitStack() as stack:
        (first, second), links = seated(stack, site, 2)
        first.frame(lambda frame: frame["seats"][0]["moves"])
        second.frame()
        for place in ("a1", "b1"):
            first.send(type="move", seat=0, move=f"flip {place}", stamp=0)
        shown = [second.frame(lambda frame: frame["events"])["events"][1] for _ in range(2)]
        pictures = {event["values"]["picture"] for event in shown}
        assert len(pictures) == 2  # so both are face down again
        again = Socket(stack, site, links[1])
        again.frame()
        again.drain()
        assert [each for each in [*pictures, "turns up"] if each in again.played()] == []


@pytest.mark.parametrize(
    "path", ["/../app.py", "/%2e%2e%2fapp.py", "/..%5capp.py", "/static/main.js", "/tictactoe.yaml"]
)
def test_nothing_is_served_but_the_packaged_assets(site, path):
    assert fetch(site, "/main.js")[0] == 200
    assert fetch(site, path)[0] == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8123"}, 200),
        ({"Host": "[::1]:8123"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_kept_out(site, headers, status):
    assert fetch(site, "/", **headers)[0] == status


def test_another_sites_page_cannot_open_a_socket(site):
    with connect(site.socket_url, origin=site.url.rstrip("/"), proxy=None):
        pass
    with pytest.raises(InvalidStatus, match="403"):
        connect(site.socket_url, origin=f"http://127.0.0.1:{site.port + 1}", proxy=None)


def test_a_malformed_message_is_answered_and_only_an_oversized_one_ends_the_connection(site):
    with connect(site.socket_url, proxy=None) as socket:
        for message in ("{", b"\xff", "[" * app.LONGEST_MESSAGE):
            socket.send(message)
            assert json.loads(socket.recv(20))["type"] == "error"
        socket.send("[" * (app.LONGEST_MESSAGE + 1))
        with pytest.raises(ConnectionClosed, match="1009"):
            socket.recv(20)


def test_a_bad_record_is_refused_with_the_reason(site, monkeypatch):
    status, body = fetch(site, "/records", "POST", b'{"record": 99}')
    assert (status, b"format 99" in body) == (400, True)
    monkeypatch.setattr(app, "LONGEST_RECORD", 10)
    assert fetch(site, "/records", "POST", b" " * 11)[0] == 413


def test_on_a_shared_server_only_the_host_opens_records(monkeypatch):
    monkeypatch.setattr(server, "is_shared", lambda listener: True)
    with serving(loaded("tictactoe")) as site:
        assert fetch(site, "/records", "POST", b"{}")[0] == 403
        key = f"Bearer {site.lobby.host_key}"
        assert b"no record" in fetch(site, "/records", "POST", b"{}", Authorization=key)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_on_loopback_names_a_busy_port_and_ends_cleanly():
    command = [sys.executable, "-c", "from interpreter.cli import main; main()", "serve", "nim"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", "0", "--json"], **pipes) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", url)[1]
            second = subprocess.run([*command, "--port", port], **pipes, timeout=60)
            assert (second.returncode, "--port" in second.stderr) == (2, True)
            with connect(f"ws://127.0.0.1:{port}/socket", proxy=None):
                process.send_signal(signal.SIGINT)
                assert (process.wait(20), process.stderr.read()) == (0, "")
        finally:
            process.kill()
