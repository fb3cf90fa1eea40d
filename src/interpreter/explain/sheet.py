"""A game's rules as a sheet to hold beside the rulebook: sections of entries, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from interpreter.analysis.diff.changes import Change, Stated, changes
from interpreter.analysis.setups.contrasts import Contrast, contrasts
from interpreter.diagnostics import RulesError
from interpreter.explain import conditions, values
from interpreter.explain.entries import Entry, Reteller
from interpreter.explain.kinds import TRUTH, Shape
from interpreter.explain.prose import tidy, unmarked
from interpreter.explain.statements import Step, conditional
from interpreter.game import Game
from interpreter.limits import deep_recursion
from interpreter.model import declarations as d
from interpreter.syntax import tree as s


@dataclass
class Sheet:
    """`contrasts` are by the path of their constraint."""

    title: str
    opening: list[str]
    sections: dict[str, list[Entry]]
    contrasts: dict[d.Address, Contrast] = field(default_factory=dict)

    def to_json(self) -> dict[str, object]:
        def drawn(entry: Entry) -> dict[str, object]:
            found = self.contrasts.get(entry.path or ())
            return {"layouts": found.to_json()} if found else {}

        sections = [
            {"heading": heading, "entries": [each.to_json() | drawn(each) for each in entries]}
            for heading, entries in self.sections.items()
        ]
        return {"title": self.title, "opening": self.opening, "sections": sections}


def rules_sheet(game: Game, seed: int = 0) -> Sheet:
    """`seed` picks the layouts that are drawn."""
    teller, model = Reteller(game), game.model

    def entries(*declarations: d.Declaration | None) -> list[Entry]:
        told = (teller.entry(each) for each in declarations if each)
        return [each for each in told if each.title or each.steps or each.lead or each.notes]

    whole = teller.authors_part(model.heading)
    opening = [tidy(game.words.about), for_players(teller), whole.cite, *whole.notes]
    opening.append(teller.line("how_to_read"))
    sections = {
        "changes": [*_changes(teller)],
        "components": entries(*model.components.values(), *model.state.values()),
        "settings": entries(*model.parameters.values()),
        "setup": entries(model.setup, *model.constraints.values()),
        "play": entries(model.flow, *model.steps.values()),
        "moves": entries(*model.actions.values()),
        "end": [*endings(teller), *entries(model.result)],
        "terms": entries(*model.define.values()),
    }
    headed = {teller.line(f"section_{key}"): found for key, found in sections.items() if found}
    drawn = {model.constraints[name].path: each for name, each in contrasts(game, seed).items()}
    return Sheet(tidy(game.name), [each for each in opening if each], headed, drawn)


def retold(game: Game, path: d.Address) -> str:
    """A constraint, requirement or term in one sentence. Empty for any other declaration."""
    teller = Reteller(game)
    match game.model.by_path.get(path):
        case d.Rule(path=(*_, "constraints", _), rule=test):
            key = "entry_constraint"
        case d.Rule(path=(*_, "require", _), rule=test):
            key = "entry_require"
        case d.Definition(path=("define", _), value=test, do=None) as term:
            first, *points = teller.entry(term).steps
            if not points:
                return unmarked(first.text)
            if teller.names.kinds.of(test) != Shape(TRUTH):
                return unmarked(teller.line("sentence_end", text=values.value(teller.names, test)))
            key = "entry_holds_when"
        case _:
            return ""
    with deep_recursion():
        said = teller.say(key, condition=conditions.test(teller.names, test))
        return unmarked(teller.line("sentence_end", text=said))


def endings(teller: Reteller) -> Iterator[Entry]:
    """Each statement that ends the game, under the conditions that lead to it."""
    model = teller.game.model
    on_items = (each for component in model.components.values() for each in component.inner())
    routines = *model.actions.values(), *model.steps.values(), *on_items
    for declared in (model.setup, *routines, model.flow):
        if not declared:
            continue
        entry = teller.entry(declared)
        steps = [*_leading_to_an_end([step for step in entry.steps if not step.is_aside])]
        if declared is model.flow and declared.do and (test := _last_test(declared.do)):
            with deep_recursion():
                steps[:0] = conditional(teller.names, "entry_runs_out", test)
        if steps:
            yield Entry(entry.title, cite=entry.cite if entry.title else "", steps=steps)


def _last_test(flow: s.Block) -> s.Expression | None:
    """The test of the loop that the flow ends with, give or take one statement that is no loop."""
    for node in reversed(flow.statements[-2:]):
        match node:
            case s.Turns(until=test) | s.Race(until=test) | s.While(test=test, until=True):
                return test
            case s.Repeat():
                break
    return None


def _changes(teller: Reteller) -> Iterator[Entry]:
    """What the variants, the edition and `--set` have changed, with the rule before."""
    for name in teller.game.options.variants:
        yield variant_entry(teller, teller.game.model.variants[name])
    while base := _base(teller.game):
        before = Reteller(base)
        yield from (_change(each, teller, before) for each in changes(base, teller.game)[0])
        teller = before


def variant_entry(teller: Reteller, variant: d.Variant) -> Entry:
    title = teller.names.quoting("title_variant", name=tidy(teller.words.name(variant.name)))
    return replace(teller.authors_part(variant), title=title)


def _change(change: Change, teller: Reteller, before: Reteller) -> Entry:
    now, was = _stated(teller, change, change.b), _stated(before, change, change.a)
    if now and was and (now.lead, now.steps) == (was.lead, was.steps):
        now, was = (
            replace(entry, steps=[Step(0, tidy(side.text))]) if side else entry
            for entry, side in ((now, change.b), (was, change.a))
        )  # the change is in a key that is not retold
    if now and was and change.path[:-1] == ("components",):
        _drop_shared_items(now, was)
    entry = Entry((now or was or Entry("")).title, cite=now.cite if now else "")
    if now and was and now.lead == was.lead:
        entry.lead, now.lead, was.lead = now.lead, "", ""
    for key, side in (("now", now), ("before", was)):
        if side is None:
            entry.steps.append(Step(0, teller.line(f"{key}_absent")))
        elif len(side.steps) == 1 and not side.lead:
            said = teller.names.quoting(f"change_{key}", text=side.steps[0].text)
            entry.steps.append(Step(0, said))
        else:
            said = teller.names.quoting(f"change_{key}", text=side.lead)
            entry.steps.append(Step(0, said.strip()))
            entry.steps += [step._replace(depth=step.depth + 1) for step in side.steps]
    return entry


def _drop_shared_items(one: Entry, other: Entry) -> None:
    """Leaves the items that differ, so that a tuned card is not lost among all the others."""

    def items(entry: Entry) -> list[tuple[Step, ...]]:
        starts = [at for at, step in enumerate(entry.steps) if step.depth == 0]
        return [tuple(entry.steps[a:b]) for a, b in pairwise([*starts, len(entry.steps)])]

    def own_lines(entry: Entry, rival: Entry) -> Iterator[Step]:
        theirs = {*items(rival)}
        unchanged = {(head.card[0], *rest) for head, *rest in theirs if head.card}
        for head, *rest in (each for each in items(entry) if each not in theirs):
            yield head
            yield from () if head.card and (head.card[0], *rest) in unchanged else rest

    own = [*own_lines(one, other)], [*own_lines(other, one)]
    if all(own):
        one.steps, other.steps = own


def _stated(teller: Reteller, change: Change, side: Stated | None) -> Entry | None:
    """How one game has it. What is no declaration, such as the number of players, is quoted."""
    declared = teller.game.model.by_path.get(change.path)
    if declared and declared.main:
        return teller.entry(declared)
    if side is None:
        return None
    if change.path == ("players",):
        return Entry("", steps=[Step(0, for_players(teller))])
    return Entry(tidy(change.name), steps=[Step(0, tidy(side.text))])


def for_players(teller: Reteller) -> str:
    counts = teller.game.player_counts
    if len(counts) > 1:
        return teller.line("for_players_from_to", least=counts[0], most=counts[-1])
    return teller.line("for_players", count=counts[0])


def _leading_to_an_end(steps: list[Step]) -> Iterator[Step]:
    kept: set[int] = set()
    above: dict[int, list[int]] = {}
    owner = 0  # the depth of the last step that is no point of a condition
    for at, step in enumerate(steps):
        owner = owner if step.is_point else step.depth
        above[owner] = [*above[owner], at] if step.otherwise or step.is_point else [at]
        if step.ends_game:
            kept.update(each for depth in range(step.depth + 1) for each in above[depth])
    shown = [steps[at] for at in sorted(kept)]
    for step, following in pairwise(shown):
        yield step
        if not (step.ends_game or step.is_point) and following.depth <= step.depth:
            yield Step(step.depth + 1, "…")
    yield from shown[-1:]


def _base(game: Game) -> Game | None:
    """The game that this one changes, if it changes one that can be played."""
    rules, options = game.rules, game.options
    if not options.variants and not options.parameters:
        if len(rules.sources) == 1:
            return None
        rules = rules.inherited(options.limits)
    for players in (game.players, None):
        for language in (game.words.language, None):
            try:
                return Game(
                    rules,
                    replace(
                        options, players=players, variants=(), parameters={}, language=language
                    ),
                )
            except RulesError:
                continue
    return None
