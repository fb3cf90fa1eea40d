"""Under the pseudo-language, any Latin word on a screen is outside the catalogue."""

import re

import pytest
from pseudo import leaks, write_pseudo

import interpreter
from interpreter.play.lineup import Lineup
from interpreter.play.timeline import Timeline
from interpreter.read.files import find
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.looks import Looks

PSEUDO = "uk"  # a code for which CLDR has an "and" without Latin letters
TYPED_AS_IS = re.compile(r"--[a-z]+|\S*\.json\S*|^error:", re.MULTILINE)


@pytest.fixture(scope="module")
def pseudo(tmp_path_factory):
    made = {}

    def copy(name):
        if name not in made:
            made[name] = write_pseudo(find(str(name)), tmp_path_factory.mktemp("pseudo"), PSEUDO)
        return made[name]

    return copy


def stray(text):
    return leaks(TYPED_AS_IS.sub("", text))


@pytest.mark.parametrize("name", ["kleinemagier", "hexherbei", "crazyeights"])
def test_the_story_and_its_replay(rulesrun, pseudo, tmp_path, name):
    record = tmp_path / "game.json"
    played = rulesrun(pseudo(name), "--lang", PSEUDO, "--seed", 1, "--record", record)
    replayed = rulesrun("replay", record)
    assert (played[0], replayed[0], played[1]) == (0, 0, replayed[1])
    assert stray(played[1] + played[2]) == []


@pytest.mark.parametrize("name", ["kleinemagier", "hexherbei", "crazyeights", "tictactoe", "nim"])
def test_every_menu_and_the_refusal_of_every_choice(pseudo, name):
    game = interpreter.load(pseudo(name), language=PSEUDO)
    looks, timeline, seen = Looks(game), Timeline(Lineup(game, ["random"]), 1), []
    while not timeline.state.over and timeline.state.length < 150 and len(seen) < 400:
        if (state := timeline.state).actor in range(game.players):
            chooser, move = Chooser(looks, state), None
            seen += draw_view(looks, state.observe(state.actor), 80)
            while not move:
                seen += chooser.lines(80)
                for word in ["?!", *(each.word for each in chooser.options() if not each.legal)]:
                    with pytest.raises(interpreter.IllegalMove) as refusal:
                        chooser.answer(word)
                    seen.append(refusal.value)
                move = chooser.answer(next(each.word for each in chooser.options() if each.legal))
        timeline.play(timeline.pick())
    assert any(isinstance(each, interpreter.IllegalMove) for each in seen)
    assert leaks("\n".join(map(str, seen))) == []


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [
        (["--bots", "human,random"], "undo\n?\n1 2 3 4\n1\nundo\nquit\n"),
        (["--bots", "random,random,random"], ""),
        (["--bots", "random:1"], ""),
    ],
)
def test_piped_play_and_its_errors(rulesrun, pseudo, arguments, typed):
    _, output, errors = rulesrun(pseudo("nim"), "--lang", PSEUDO, *arguments, typed=typed)
    assert output + errors
    assert stray(output + errors.replace("random:1", "")) == []


def live(file, *arguments, **size):
    pytest.importorskip("termios", reason="this needs a POSIX pseudo-terminal")
    from pty_terminal import Terminal

    return Terminal(file, "--lang", PSEUDO, "--seed", 1, *arguments, **size)


def all_that_was_painted(terminal):
    return re.sub(r"\x1b\[[0-?]*[@-~]", " ", terminal.raw.decode())


def expect(terminal, words, key, **values):
    wanted = words.phrase(key, **values).replace(" ", "")
    terminal.until(lambda: wanted in re.sub(r"\s", "", terminal.text))


def test_the_hand_over_a_refusal_and_the_end_on_a_small_screen(pseudo):
    words = interpreter.load(file := pseudo("kuhnpoker"), language=PSEUDO).words
    with live(file, "--bots", "human,human", columns=44, rows=10) as terminal:
        for seat in (0, 1):
            expect(terminal, words, "hand_over", player=words.player(seat))
            terminal.send("\r")
            expect(terminal, words, "ask_action", player=words.player(seat))
            terminal.send(words.phrase("undo") + "\r")
            expect(terminal, words, "no_undo_secrets")
            terminal.send(words.name("check") + "\r")
        assert terminal.status() == 0
        assert leaks(all_that_was_painted(terminal)) == []


def test_a_race(pseudo):
    words = interpreter.load(file := pseudo("hexherbei"), language=PSEUDO).words
    with live(file, "--bots", "human,human", rows=50) as terminal:
        expect(terminal, words, "race")
        terminal.send("\r")
        expect(terminal, words, "hint_race")
        terminal.send("cskl")
        terminal.expect("^! ")
        terminal.send("\x04")
        assert terminal.status() == 0
        assert leaks(all_that_was_painted(terminal)) == []
