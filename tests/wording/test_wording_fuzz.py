"""Damaged catalogues and message patterns are used or located, and never crash."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from interpreter.diagnostics import RulesError, Source, Span
from interpreter.game import Game, Options
from interpreter.read import read_rules
from interpreter.read.catalogues import Catalogue
from interpreter.read.nodes import Text
from interpreter.testing.checking import translation_mistakes
from interpreter.translation import update
from interpreter.wording import Phrases, patterns, placeholders
from interpreter.wording.messages import Worded, phrases

GAME = """\
format: 1
players: 2
components:
  Animal: [owl, frog]
actions:
  feed:
    text: "{player} feeds {animal} {n, plural, one {# nut} other {# nuts}}."
    choose: {animal: Animal, n: 1..3}
    do: win player
flow: ask Player(1) to feed
"""
CATALOGUE = r"""# A pond.
msgid ""
msgstr ""
"Project-Id-Version: Pond 1\n"
"POT-Creation-Date: 2026-01-02 03:04+0100\n"
"PO-Revision-Date: 2026-01-02 03:04+0100\n"
"Language: de\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

#. A move.
#: pond.yaml:7
#, icu-message-format
msgctxt "actions.feed.text"
msgid "{player} feeds {animal} {n, plural, one {# nut} other {# nuts}}."
msgstr ""
"{player} gibt {animal.dem} "
"{n, plural, one {# Nuss} other {# Nüsse}}."

msgctxt "names.owl"
msgid "owl"
msgstr "Eule"

#, fuzzy
#| msgid "toad"
msgctxt "names.frog"
msgid "frog"
msgstr "Kröte"

msgctxt "phrases.player"
msgid "Player {number}"
msgstr "Gast {number}"

msgid "nut"
msgid_plural "nuts"
msgstr[0] "Nuss"
msgstr[1] "Nüsse"

#~ msgctxt "names.newt"
#~ msgid "newt"
#~ msgstr "Molch"
"""
IN_PATTERN = [
    *"{}#,.=' \n\0\x1b²٣",
    "{}",
    "{n}",
    "{n.a.b}",
    "{n, number}",
    "=0 {",
    "other {",
    "=-1",
]
IN_PATTERN += [
    "{n, plural, ",
    "offset:9 ",
    "select",
    "selectordinal",
    "9" * 5000,
    "{n,select,a{" * 30,
]
IN_CATALOGUE = [
    *'"\\:;[]%',
    "\r",
    "\\n",
    "#~ ",
    "#| ",
    "#, ",
    "#: ",
    "msgid_plural",
    "[9]",
    "\u2028",
]
IN_CATALOGUE += ["\u2068", "python-format", "utf-16", "idna", "pt_BR", "\x0c", *IN_PATTERN]
VALUES = [0, 1, 2, -1, 1.5, 10**30, True, None, "", "{n}", "other", Worded("many", 7), Worded("?")]


def mutated(text, pieces, chance):
    for _ in range(chance.randint(1, 3)):
        parts = re.findall(chance.choice([r"(?s).", r"(?s)\w+|.", r".*\n|.+"]), text) or [""]
        at, piece = chance.randrange(len(parts)), chance.choice(pieces)
        parts[at] = chance.choice(["", piece, piece + parts[at], chance.choice(parts)])
        text = "".join(parts)
    return text


@pytest.mark.fuzz(quick=60, share=10)
def test_catalogues(inputs, tmp_path):
    (tmp_path / "pond.yaml").write_text(GAME)
    plain, found = read_rules(tmp_path / "pond.yaml"), Counter()
    for chance in inputs:
        text = mutated(CATALOGUE, IN_CATALOGUE, chance)
        data = text.encode(chance.choice([*["utf-8"] * 8, "utf-16", "cp1252"]), "replace")
        rules = replace(plain, catalogues=(Catalogue("pond.de.po", data),))
        mistakes = translation_mistakes(rules, Options())
        assert all(str(each).startswith("pond.de.po:") for each in mistakes), text
        found[is_refused := any(each.severity == "error" for each in mistakes)] += 1
        try:
            state = Game(rules, Options(language="de")).start()
            state.play("feed owl 2")
            assert state.events(0)[0]["text"]
            if chance.random() < 0.2:  # it is slow, and what it writes must be readable
                Catalogue("pond.de.po", update(rules, "de", Options()).text.encode()).read()
        except RulesError:
            assert is_refused, text
    assert len(found) == 2


@pytest.mark.fuzz(quick=1500, share=20)
def test_message_patterns(inputs):
    messages = [each for said in phrases().values() for each in said.values() if "{" in each]
    sound = Counter()
    for chance in inputs:
        source, language = chance.choice(messages), chance.choice(["en", "cs", "ar", "ja", "zz"])
        message = mutated(source, IN_PATTERN, chance)
        known = sorted(patterns.names(source))
        text = Text(message, Span(Source("fuzz", message), 1, 1))
        mistakes = [*map(str, placeholders.mistakes(text, language, "x", known, [source]))]
        assert all(each.startswith("fuzz:") and "\x1b" not in each for each in mistakes)
        assert mistakes or patterns.strays(source) or not patterns.strays(message), message
        words = Phrases(language)
        words.fill(message, {name: chance.choice(VALUES) for name in [*known, "n"]})
        assert words.fill(message, {}) == message  # what has no value stays as it was written
        sound[not mistakes] += 1
    assert len(sound) == 2
