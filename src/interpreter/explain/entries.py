"""Retells one declaration as an entry of the sheet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from interpreter.explain import collections, conditions, ranges, values
from interpreter.explain.components import component, item_steps
from interpreter.explain.kinds import POSITION, SEAT, TRUTH, Shape, bare, code
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Said, fixed
from interpreter.explain.prose import capital, tidy, unmarked
from interpreter.explain.statements import Step, cases, conditional, has_cases, start, steps
from interpreter.game import Game
from interpreter.limits import deep_recursion
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s


@dataclass
class Entry:
    """`lead` says it in the author's words, `steps` retell the rule, and `notes` are its doubts.

    `alternatives` retell the other readings under `try`, each after a step that says so.
    """

    title: str
    lead: str = ""
    cite: str = ""
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    alternatives: list[list[Step]] = field(default_factory=list)
    path: d.Address | None = None

    def to_json(self) -> dict[str, object]:
        others = (" ".join(step.text for step in each) for each in self.alternatives)
        return {
            "title": self.title,
            "about": self.lead,
            "cite": self.cite,
            "steps": [{"depth": step.depth, "text": unmarked(step.text)} for step in self.steps],
            "notes": [*map(unmarked, (*self.notes, *others))],
        }


class Reteller:
    def __init__(self, game: Game) -> None:
        self.game, self.words, self.names = game, game.words, Names(game)
        self.say, self.line = self.names.say, self.names.line

    def authors_part(self, declared: d.Declaration) -> Entry:
        """The entry without its retelling."""
        about, *doubts = (
            tidy(self.words.note(declared, key)) for key in ("about", "assumed", "ambiguous")
        )
        entry = Entry(self._title(declared), about, self.cite(declared), path=declared.path)
        if isinstance(declared, d.Rule) and declared.because:
            because = self.words.because(declared.name, declared.path[:-1])
            entry.lead = f"{tidy(because)} {about}".strip()
        for key, doubt in zip(("note_assumed", "note_ambiguous"), doubts, strict=True):
            if doubt:
                entry.notes.append(self.names.quoting(key, text=doubt))
        return entry

    def cite(self, declared: d.Declaration) -> str:
        heading = declared.cite and tidy(self.words.heading(declared.cite))
        return heading and self.names.quoting("note_cite", heading=heading)

    def entry(self, declared: d.Declaration) -> Entry:
        entry = self.authors_part(declared)
        with deep_recursion(), self.names.scope():
            entry.steps = [*self._rule(declared)]
            for other in declared.alternatives:
                if any(isinstance(node, s.Invalid) for node in code(other)):
                    continue  # `check` reports it; the sheet is about the rules in force
                if (said := [*self._main(other)]) != entry.steps:
                    deeper = (step._replace(depth=step.depth + 1) for step in said)
                    entry.alternatives.append([Step(0, self.line("note_alternative")), *deeper])
        return entry

    def _title(self, declared: d.Declaration) -> str:
        names = self.names
        if isinstance(declared, d.ItemRoutine):
            _, kind, item, step = declared.path
            within = values.item(names, kind, item)
            return unmarked(self.line("title_within", within=within, title=names.word(step)))
        if len(declared.path) < 2 or declared.path[2:3] in (("choose",), ("require",)):
            return ""
        if isinstance(declared, d.Component):
            return unmarked(capital(names.noun(declared.name)()))
        title = capital(tidy(self.words.name(declared.name)))
        if parameters := names.kinds.parameters(declared):
            given = names.listing([names.introduced(x, names.local(x)) for x in parameters])
            return unmarked(self.line("title_with", title=title, things=given))
        return title

    def _rule(self, declared: d.Declaration) -> Iterator[Step]:
        """All of a declaration that is in force."""
        match declared:
            case d.Action():
                yield from self._choices(declared)
                yield from self._main(declared)
            case d.Parameter(path=("parameters", _)):
                yield self._setting(declared, self._chosen(declared))
            case d.Component(path=(_, name)) if name in self.names.components:
                yield from component(self.names, declared)
            case d.Variable():
                yield from self._variable(declared)
            case d.Routine(depth=s.Node() as depth):
                yield from self._main(declared)
                yield Step(0, self.line("entry_depth", number=values.value(self.names, depth)))
            case _:
                yield from self._main(declared)

    def _main(self, declared: d.Declaration) -> Iterator[Step]:
        """The part of a declaration that its `try` varies."""
        names = self.names
        match declared:
            case d.ItemRoutine():
                yield from item_steps(names, declared)
            case d.Routine(do=block) | d.Action(do=block):
                yield from steps(names, block) if block else ()
            case d.Definition(do=s.Block() as block):
                names.answer = names.kinds.of_name(declared).kind
                yield from steps(names, block)
            case d.Result():
                yield from (Step(0, each) for each in self._result(declared))
            case d.Variable(type=kind):
                yield Step(0, self.line("sentence_end", text=collections.contents(names, kind)))
            case d.Rule(path=(*_, "require", _), rule=rule):
                yield from conditional(names, "entry_require", rule)
            case d.Rule(rule=rule):
                yield from conditional(names, "entry_constraint", rule)
            case d.Definition(value=s.Conditional() as value) if self._is_test(value):
                yield from cases(names, value, self._holding)
            case d.Definition(value=value) if self._is_test(value):
                yield from conditional(names, "entry_holds_when", value)
            case d.Definition(value=value) if has_cases(names, value):
                yield from cases(names, value, partial(self._value, names.kinds.of(value).kind))
            case d.Definition(value=value):
                yield Step(0, self._value("", value))
            case d.Parameter(default=value):
                yield self._setting(declared, value)
            case d.Argument():
                yield Step(0, self._choice(declared))
            case d.Component(numbers=numbers) if numbers:
                yield Step(0, self._value("", numbers))
            case d.Component(items=items) if items:
                each = [names.word(item.name.value) for item in items]
                yield Step(0, self.line("sentence_end", text=names.listing(each)))
            case d.Component(size=size) if size:
                each = [values.value(names, part) for part in size]
                yield Step(0, self.line("entry_value", value=names.listing(each)))
            case d.Component(parts=parts):
                each = [values.value(names, part) for part in parts.values()]
                yield Step(0, self.line("entry_value", value=names.listing(each)))

    def _is_test(self, node: s.Expression) -> bool:
        return self.names.kinds.of(node) == Shape(TRUTH)

    def _holding(self, node: s.Expression) -> str:
        if self.names.kinds.built_in(node) in ("true", "false"):
            return self._value("", node)
        said = self.say("entry_holds_when", condition=conditions.test(self.names, node))
        return self.line("sentence_end", text=said)

    def _value(self, kind: str, node: s.Expression) -> str:
        return self.line("sentence_end", text=values.value(self.names, node, kind))

    def _result(self, result: d.Result) -> Iterator[str]:
        names, best = self.names, result.best
        names.player = self.say("that", thing=names.noun(SEAT))
        if result.score:
            yield self.line("entry_score", value=values.value(names, result.score))
            yield self.line("best_untied", best=best) if result.ties else self.line(f"best_{best}")
        for tie in result.ties:
            yield self.line("entry_tie", best=best, value=self._rank(tie))
        if result.ties:
            yield self.line("entry_tied")
        if result.team:
            yield self.line("entry_team", value=values.value(names, result.team))
            teams = self.game.program.teams
            if teams and isinstance(teams.type, t.Maybe):
                yield self.line("entry_teamless")
        if names.kinds.needs_player(result.score, *result.ties, result.team):
            yield self.line("entry_scored")

    def _rank(self, node: s.Expression) -> Said:
        if not self._is_test(node):
            return values.side(self.names, node)
        one, zero = (fixed(self.words.number(each)) for each in (1, 0))
        test = conditions.test(self.names, node)
        return self.say("either", head=one, condition=test, otherwise=zero)

    def _chosen(self, parameter: d.Parameter) -> s.Expression:
        chosen = self.game.options.parameters.get(parameter.name)
        if chosen is None:
            return parameter.default
        setting: s.Expression = self.game.model.read(Text(chosen, parameter.span), "expression")
        return setting

    def _setting(self, parameter: d.Parameter, value: s.Expression) -> Step:
        names = self.names
        if parameter.words:
            said = names.word(value.text)
        else:
            kind = names.kinds.of_type(parameter.type).kind if parameter.type else ""
            said = values.value(names, value, kind)
        return Step(0, self.line("entry_value", value=said))

    def _choices(self, action: d.Action) -> Iterator[Step]:
        for declared in action.inner():
            entry = self.entry(declared)
            if isinstance(declared, d.Rule) and declared.because:
                entry.lead = self.names.quoting("entry_refusal", text=entry.lead)
            yield from entry.steps
            if said := " ".join(filter(None, (entry.lead, entry.cite))):
                has_points = len(entry.steps) > 1
                yield Step(0 if has_points else 1, said, is_aside=True)
            yield from (Step(1, each, is_aside=True) for each in entry.notes)
            for other in entry.alternatives:
                yield from (step._replace(depth=step.depth + 1, is_aside=True) for step in other)
        if action.private:
            yield Step(0, self.line("unseen"))
        if action.fleeting:
            yield Step(0, self.line("fleeting"))

    def options(self, argument: d.Argument) -> str:
        """What it is chosen from, without what it is called later."""
        with deep_recursion(), self.names.scope():
            return self.line("entry_choose", options=self._options(argument))

    def _options(self, argument: d.Argument) -> Said:
        if self.names.kinds.function(source := bare(argument.source)) == "subsets":
            return values.value(self.names, source)
        return ranges.members(self.names, source, "any_one")

    def _choice(self, argument: d.Argument) -> str:
        names, action = self.names, self.game.model.actions[argument.path[1]]
        local = next(each for each in names.model.locals(action) if each.name == argument.name)
        noun, called = names.noun(names.kinds.of(argument.source).kind), names.local(local)
        several = Said(lambda form: "plural" if form == "gender" else noun("plural"))
        options = self._options(argument)
        if called() in (self.say("chosen", thing=noun)(), self.say("chosen", thing=several)()):
            said = self.line("entry_choose", options=options)
        else:
            said = self.line("entry_choose_as", options=options, name=called)
        return f"{said} {self.line('unseen')}" if argument.private else said

    def _variable(self, variable: d.Variable) -> Iterator[Step]:
        names = self.names
        said = [step.text for step in self._main(variable)]
        shape = names.kinds.of_name(variable)
        if names.is_board(variable):
            noun, cell = names.variable(variable), names.noun(shape.per[0])
            said.append(self.line("entry_board", name=self.say("the", thing=noun), thing=cell))
        if variable.start:
            said.append(start(names, variable.start, shape))
        if variable.internal or shape.kind == POSITION:
            said.append(self.line("entry_internal"))
        if self._compares_blanks(variable):
            said.append(self.line("entry_blanks"))
        if isinstance(variable.seen_by, str) and variable.seen_by != "everyone":
            said.append(self.line(f"seen_by_{variable.seen_by}"))
        yield Step(0, " ".join(said))
        if not isinstance(variable.seen_by, str):
            viewer, *entry = names.model.locals(variable.seen_by)
            names.stand_ins[viewer] = self.say("viewer")
            if entry:
                thing = names.noun(shape.per[0])
                names.stand_ins[entry[0]] = self.say("that", thing=thing)
                yield from conditional(names, "entry_seen_for", variable.seen_by, thing=thing)
            else:
                yield from conditional(names, "entry_seen", variable.seen_by)

    def _compares_blanks(self, variable: d.Variable) -> bool:
        """Whether some `same` or `distinct` looks at entries that may be `none`."""
        match variable.type:
            case s.Per(s.Optional()):
                everything = (x for each in self.game.model.declarations for x in code(each))
                asking = (
                    x for x in everything if self.names.kinds.function(x) in ("same", "distinct")
                )
                read = (x for call in asking for x in call.walk() if isinstance(x, s.Name))
                return any(self.game.model.binding(name) is variable for name in read)
        return False
