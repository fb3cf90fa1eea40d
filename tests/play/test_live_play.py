"""People at a real terminal."""

import json
import re
from pathlib import Path

import pytest

pytest.importorskip("termios", reason="these tests need a POSIX pseudo-terminal")

from pty_terminal import PATIENCE, Terminal

from interpreter.play.clock import GAP

GAMES = Path(__file__).parent / "games"
RIGHT, UP = "\x1b[C", "\x1b[A"


def test_arrows_refusals_undo_and_a_win():
    with Terminal("tictactoe", "--bots", "human,human", "--seed", 7) as terminal:
        terminal.expect("Player 1, mark: cell")
        terminal.send(RIGHT + RIGHT + UP + "\r")  # the first press lands on a1
        terminal.expect("^2 +· +● +·")
        terminal.send("b2\r")
        terminal.expect("! That square is taken")
        terminal.send("undo\r")
        terminal.expect("^2 +· +· +·")
        terminal.send("a1\ra2\rmark b1\rb2\rC1\r")
        assert terminal.status() == 0
        assert "Player 1 wins.\nSeed: 7" in terminal.text
        assert terminal.mode == terminal.mode_before
        assert terminal.raw.count(b"\x1b[?1049h") == terminal.raw.count(b"\x1b[?1049l") == 1


def test_a_memory_game_leaves_no_trace(tmp_path):
    saved = tmp_path / "game.json"
    options = ("--bots", "human,human", "--set", "die=[two]", "--record", saved)
    with Terminal("kleinemagier", *options) as terminal:
        terminal.expect("hide: animal")
        assert len(re.findall(r"\[\d+\]", terminal.text)) == 9  # and not 243
        terminal.send("owl\r")
        terminal.expect("hide, owl: square")
        terminal.send("l1\r")
        terminal.expect("left 1: colour")
        terminal.send("red\r")
        terminal.expect("hides the owl on left 1")
        terminal.send("cat left 2 red\r")
        terminal.expect("! Every cogwheel needs one hat of each colour")
        others = ["cat", "bat", "raven", "dragon", "rabbit", "frog", "mouse", "spider"]
        for turn, animal in enumerate(others, 1):
            terminal.send(f"{animal} {turn + 1} {turn % 3 + 1}\r")
        terminal.expect("hides the spider")
        terminal.send("\r")
        terminal.expect("lift: square")
        terminal.send("1\r")
        terminal.expect("Under it sits the owl")
        assert "→ 🦉 owl" in terminal.text
        terminal.expect("Player 2, lift: square")  # with no key pressed
        assert "owl" not in terminal.text
        terminal.send("\x03")
        assert terminal.status() == 130
        assert "owl" not in terminal.text + terminal.scrollback
        assert terminal.mode == terminal.mode_before
    assert "lift left.1" in json.loads(saved.read_text())["moves"]


def test_a_race_is_won_with_single_keys():
    options = ("--set", "decoys=0", "--bots", "human,child:pace=1:misses=100:false_calls=0")
    with Terminal("hexherbei", "--seed", 7, "--lang", "de", *options) as terminal:
        terminal.expect(r"\[s\] schütteln +\[c\] rufen")
        terminal.send("\r")
        wanted = terminal.expect("^ +gesucht (.*)")[1].split()
        terminal.send("c")
        terminal.expect("! Erst schütteln")

        def shaken():
            shows = re.search(r"^ +Kugel zeigt (.) +\S+ ?(\w*)", terminal.text, re.MULTILINE)
            return shows.groups() if shows else None

        while (before := terminal.until(shaken))[1] not in wanted:
            terminal.rest(GAP)  # an act that comes too soon is refused
            terminal.send("s")
            terminal.until(lambda: shaken() not in (None, before))
        terminal.rest(GAP)
        terminal.send("c")
        terminal.expect("Spieler 1 zieht auf Lichtung 1")
        terminal.send("\x04")
        assert terminal.status() == 0
        assert "nicht beendet" in terminal.text


def test_bots_race_on_the_clock():
    with Terminal(GAMES / "grab.yaml", "--bots", "human,quick") as terminal:
        terminal.expect("A race!")
        terminal.send("\r")
        assert terminal.status() == 0
        assert "Player 1: 0, Player 2: 3" in terminal.text


def test_two_people_race_with_arguments_and_keep_their_secrets():
    with Terminal(GAMES / "grab.yaml", "--bots", "human,human") as terminal:
        terminal.expect(r"Player 1 +\[g\] grab\n.*Player 2 +\[k\] grab")
        terminal.send("\r")
        terminal.expect("Single keys")
        terminal.send("k")
        terminal.expect("Player 2, grab: fruit")
        terminal.send("pear\rg")
        terminal.expect("Player 1, grab: fruit")
        terminal.send("pear\r")
        terminal.expect("! `pear` cannot be chosen")
        terminal.send("plum\r")
        terminal.expect("Player 1: grab plum")
        assert b"xyzzy" not in terminal.raw
        assert b"plugh" not in terminal.raw


def test_a_shared_keyboard_hides_each_hand_from_the_next():
    with Terminal("kuhnpoker", "--bots", "human,human", "--seed", 1) as terminal:
        cards = []
        for player in (1, 2):
            terminal.expect(f"Pass the keyboard to Player {player}")
            assert not re.search("jack|queen|king", terminal.text + terminal.scrollback)
            terminal.send("\r")
            terminal.expect(f"Player {player}, what do you do")
            cards += re.findall("jack|queen|king", terminal.text)
            terminal.send("undo\r")
            terminal.expect("has secrets")
            terminal.send("check\r")
        assert len(set(cards)) == len(cards) == 2


def test_a_closed_window_saves_the_game_and_replay_resumes_it(tmp_path):
    saved = tmp_path / "game.json"
    with Terminal(GAMES / "sticks.yaml", "--bots", "human,human", "--record", saved) as terminal:
        terminal.expect("Player 1, pick")
        terminal.send("3\r2\r")
        terminal.expect("sticks 2")
        terminal.hang_up()
        terminal.process.wait(PATIENCE)
    with Terminal("replay", saved, "--record", saved) as terminal:
        terminal.expect(r"Player 2: pick 2\.\s+Player 1, pick")
        terminal.send("2\r")
        assert terminal.status() == 0
    assert json.loads(saved.read_text())["moves"] == ["pick 3", "pick 2", "pick 2"]


def test_a_small_ascii_terminal_without_colour():
    with Terminal("kleinemagier", columns=34, rows=14, LC_ALL="C", NO_COLOR="1") as terminal:
        terminal.expect(r"\[9\] spider\n>")
        terminal.send("\x1b[6~" * 3)
        terminal.expect(r"\(you\)|Merlin|track|tiles")
        terminal.send("quit\r")
        assert terminal.status() == 0
        assert terminal.raw.isascii()
        assert not re.search(rb"\x1b\[(\d+;)*(3\d|9\d)(;\d+)*m", terminal.raw)
        assert not terminal.scrollback


def test_a_rule_file_cannot_steer_the_terminal():
    with Terminal(GAMES / "escapes.yaml") as terminal:
        terminal.expect(r"\[bold red\]x")
        terminal.send("two\r")
        terminal.expect("! No")
        terminal.send("one\r")
        assert terminal.status() == 0
        assert not re.search(rb"\x1b\[5m|\x1b\]|\x1b\[2J|\xc2\x9b|[\a\x08]", terminal.raw)
