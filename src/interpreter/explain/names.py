"""What the sheet calls things. The model says whose a name is, so nothing here goes by spelling.

A noun has three forms: its word, `plural` and `gender`. Only components are ever put in the plural,
and pieces. A name with no gender is set in quotation marks, and needs no article.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from interpreter.explain.grammar import dative_plural, english_gender
from interpreter.explain.kinds import DIRECTION, NUMBER, POSITION, SEAT, TRUTH, Kinds, Shape, code
from interpreter.explain.phrasing import Said, Speaker, fixed
from interpreter.explain.prose import marked, unmarked
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.syntax import tree as s
from interpreter.wording.lexicon import english_plural

NOUNS = {SEAT: "player", NUMBER: "number", DIRECTION: "direction", POSITION: "position"}
NO_ARTICLE = ("none", "name", "-")  # what may be given in place of a gender


class Bound(NamedTuple):
    """A variable of a `for` that is in scope. One that is `other` differs from the one before."""

    local: Local
    noun: Said
    other: bool = False


def is_letter(name: str) -> bool:
    """Whether a name says nothing to a reader: `p`, `c2`, `dx`, `_`."""
    is_cased = name.lower() != name.upper()
    stem = re.fullmatch(r"_|[^\W\d]['_]?\d*|[b-df-hj-np-tv-z]{2}|d[xyz]", name, re.IGNORECASE)
    return bool(stem) and (is_cased or name == "_")


class Names(Speaker):
    def __init__(self, game: Game) -> None:
        super().__init__(game.words)
        self.words, self.model, self.kinds = game.words, game.model, Kinds(game)
        self.components, self.events = game.program.components, game.program.events
        self.players = game.players
        self.player = self.say("active_player")
        self.answer = ""  # the kind that the function being retold gives
        self.in_amounts = False  # so that a stock is said as a whole, and not "for each good"
        self.bound: list[Bound] = []
        self.stand_ins: dict[Local, Said] = {}  # locals that are said by what they stand for
        self._roles: dict[Local, tuple[str, list[Local]]] = {}  # with those that share the role
        self._seated: dict[Local, s.Node | None] = {}  # with the code in which it is `player`
        for declared in self.model.declarations:
            for each in (declared, *declared.alternatives):
                lets = (x for x in code(each) if isinstance(x, s.Let | s.Declare))
                noted = [self.model.local(x.name) for x in lets]
                self._roles.update(dict.fromkeys(noted, ("noted", noted)))
            self._note_seats(declared)
            chosen, given = [*self.model.locals(declared)], [*self.kinds.parameters(declared)]
            self._roles.update(dict.fromkeys(chosen, ("chosen", chosen)))
            self._roles.update(dict.fromkeys(given, ("given", given)))

    def _note_seats(self, declared: d.Declaration) -> None:
        """A local called `player` makes its seat the active player for the terms and steps used."""
        for node in code(declared):
            match node:
                case s.For(clause):
                    clauses: tuple[s.ForClause, ...] = (clause,)
                case s.Comprehension(_, clauses):
                    pass
                case _:
                    continue
            for name in (each.name for each in clauses if each.name.text == "player"):
                self._seated[self.model.local(name)] = node
        if isinstance(declared, d.Definition | d.Routine):
            body = declared.code if isinstance(declared, d.Definition) else declared.do
            given = (each for each in self.model.locals(declared) if each.name == "player")
            self._seated.update(dict.fromkeys(given, body))

    def introduced(self, local: Local, said: Said) -> Said:
        """Where a local is first spoken of."""
        is_active = self.kinds.needs_player(self._seated.get(local))
        return self.say("as_active", head=said) if is_active else said

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is bound inside is forgotten afterwards."""
        depth, player, in_amounts = len(self.bound), self.player, self.in_amounts
        yield
        self.bound[depth:], self.player, self.in_amounts = [], player, in_amounts

    def same(self, node: s.Node, name: s.Name) -> bool:
        """Whether `node` is a use of the local that `name` declares."""
        return isinstance(node, s.Name) and self.model.binding(node) is self.model.binding(name)

    def word(self, name: str) -> Said:
        return fixed(marked(self.words.name(name)))

    def label(self, name: str) -> Said:
        """In quotation marks, as for a move, a step or a test."""
        return self.say("label", name=self.word(name))

    def noun(self, kind: str) -> Said:
        """What one of a kind is called."""
        if kind not in self.model.components:
            return self.own_noun(NOUNS.get(kind, "value"))
        self.words.name(kind, "gender")  # so that a catalogue has it, whichever phrases are in use
        is_plain = self.words.name(kind) == kind.replace("_", " ")
        return self._noun(kind, lower=is_plain and self.language != "de", is_kind=True)

    def own_noun(self, key: str, is_name: bool = False) -> Said:
        """One that `is_name` stands in for a name of the author's."""
        said = self.say(f"noun_{key}")

        def text(form: str) -> str:
            if form == "dative_plural" and self.language == "de":
                return dative_plural(said("plural"))
            return marked(said(form)) if is_name and form != "gender" else said(form)

        return Said(text)

    def term(self, name: str) -> Said:
        """The noun for a variable, parameter, definition, argument or attribute."""
        return self._noun(name)

    def _noun(self, name: str, lower: bool = False, is_kind: bool = False) -> Said:
        words = self.words

        def gender() -> str:
            if (given := words.name(name, "gender")) != words.name(name):
                return given.strip().lower()
            if is_kind:
                return "n"
            return english_gender(words.name(name)) if self.language == "en" else "none"

        def text(form: str) -> str:
            if form == "gender":
                return gender()
            if form == "dative_plural" and self.language == "de":
                return marked(dative_plural(unmarked(text("plural"))))
            plain = words.name(name)
            word = plain if form == "plural" == gender() else words.name(name, form or "word")
            if form == "plural" and word == english_plural(plain.lower()):
                word = english_plural(plain)  # with its capitals
            return marked(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word).lower() if lower else word)

        return Said(text)

    def attribute(self, kind: str, name: str) -> Said:
        """One that is named like its kind, as a card's `suit` is, shares that kind's noun."""
        own, items = self.kinds.attributes(kind), self.components.get(kind)
        is_placed = kind == DIRECTION or (items is not None and items.board is not None)
        if (name == "number" and name not in own) or (is_placed and name in own):
            return self.own_noun(f"attribute_{name}")
        if own.get(name, "").casefold() == name.casefold() and not self._is_worded(name):
            return self.noun(own[name])
        return self.term(name)

    def is_noun(self, noun: Said) -> bool:
        return noun("gender") not in NO_ARTICLE

    def the(self, noun: Said, shape: Shape) -> Said:
        """A number that is named in the plural is "the number of" them."""
        return self.say("number_of" if self.counts(noun, shape) else "the", thing=noun)

    def counts(self, noun: Said, shape: Shape) -> bool:
        return noun("gender") == "plural" and shape.kind == NUMBER and not shape.many

    def is_piece(self, variable: d.Declaration | None) -> bool:
        """A `per` variable that is given a plural is a thing on each place, as hats on squares."""
        if not isinstance(variable, d.Variable):
            return False
        shape, own = self.kinds.of_name(variable), self.model.words.get(self.model.languages[-1])
        entry = own.names.get(variable.name) if own else None
        is_single = len(shape.per) == 1 and not shape.many and shape.kind in self.components
        return is_single and entry is not None and "plural" in entry.forms

    def is_board(self, variable: d.Declaration | None) -> bool:
        """The one variable that says what, if anything, is on each cell of a grid."""

        def grid(each: d.Declaration | None) -> str:
            match each:
                case d.Variable(type=s.Per(s.Optional(), index)):
                    items = self.components.get(self.kinds.whole(index))
                    return items.name if items and items.board else ""
            return ""

        on = grid(variable)
        is_alone = sum(grid(each) == on for each in self.model.state.values()) == 1
        return bool(on) and is_alone and not self.is_piece(variable)

    def variable(self, variable: d.Declaration) -> Said:
        """The noun for one entry of a variable, or for a term."""
        if self.is_board(variable):
            is_owned = self.kinds.of_name(variable).kind == SEAT
            return self.own_noun("owner" if is_owned else "content", is_name=True)
        noun = self.term(variable.name)
        if self._is_like_attribute(variable):
            return Said(lambda form: "none" if form == "gender" else noun(form))
        return noun

    def _is_like_attribute(self, declared: d.Declaration) -> bool:
        """Whether `postage(letter)` or `postage[letter]` would sound like `letter.postage`."""
        given = [self.kinds.of_name(each).kind for each in self.kinds.parameters(declared)]
        owners = given or self.kinds.of_name(declared).per
        return len(owners) == 1 and declared.name in self.kinds.attributes(owners[0])

    def bind(self, local: Local, kind: str, other: bool = False) -> Said | None:
        """Puts a `for` variable in scope. If its noun is taken, gives what it is called instead."""
        noun = self.noun(kind)
        rivals = self.rivals(noun)
        self.bound.append(Bound(local, noun, other and len(rivals) == 1))
        return self.local(local) if rivals and not self.bound[-1].other else None

    def rivals(self, noun: Said) -> list[Bound]:
        return [each for each in self.bound if each.noun() == noun()]

    def local(self, local: Local) -> Said:
        if local in self.stand_ins:
            return self.stand_ins[local]
        for bound in self.bound:
            if bound.local is local:
                return self._that(bound)
        shape = self.kinds.of_name(local)
        role, fellows = self._roles.get(local, ("given", [local]))
        noun = self._local_noun(local)
        if shape == Shape(TRUTH) and not self._is_unnamed(local):
            return self.label(local.name)
        if not self.is_noun(noun) and not self._is_unnamed(local):
            if role == "noted" or not shape.kind or shape.many or shape.per:
                return self.the(noun, shape)
            return self.say("named", thing=self.noun(shape.kind), name=noun)
        alike = [each for each in fellows if self._local_noun(each)() == noun()]
        namesakes = list(dict.fromkeys(each.name for each in alike))
        if len(namesakes) > 1:
            return self.say(f"{role}_nth", thing=noun, position=namesakes.index(local.name) + 1)
        if role == "noted" and not self._is_unnamed(local) and not self._is_taken(noun):
            return self.the(noun, shape)
        return self.say(role, thing=noun)

    def _that(self, bound: Bound) -> Said:
        rivals = self.rivals(bound.noun)
        if len(rivals) == 1 or (len(rivals) == 2 and rivals[1].other):
            return self.say("that" if bound is rivals[0] else "the_other", thing=bound.noun)
        return self.say("the_nth", thing=bound.noun, position=rivals.index(bound) + 1)

    def _is_unnamed(self, local: Local) -> bool:
        """Whether its kind says all that its name does."""
        shape = self.kinds.of_name(local)
        kind = NOUNS.get(shape.kind, shape.kind)
        is_kind = local.name.casefold() == kind.casefold() and not shape.many
        return is_letter(local.name) or (is_kind and not self._is_worded(local.name))

    def _is_worded(self, name: str) -> bool:
        own = self.model.words.get(self.model.languages[-1])
        return own is not None and name in own.names

    def _local_noun(self, local: Local) -> Said:
        shape = self.kinds.of_name(local)
        if self._is_unnamed(local):
            return self.own_noun("list") if shape.many or shape.per else self.noun(shape.kind)
        return self.term(local.name)

    def _is_taken(self, noun: Said) -> bool:
        """Whether something that is always in scope goes by the same word."""
        declared = (*self.model.state, *self.model.parameters, *self.model.define)
        is_built_in = noun() == marked(self.noun(SEAT)("plural"))
        return is_built_in or any(self.word(name)() == noun() for name in declared)
