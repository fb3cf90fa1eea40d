"""Says why one game ended, given the rules that play went through."""

from __future__ import annotations

from collections.abc import Iterator, Reversible, Sequence
from itertools import takewhile
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.explain import conditions, ranges
from interpreter.explain.entries import Reteller
from interpreter.explain.kinds import code
from interpreter.explain.phrasing import fixed
from interpreter.explain.prose import marked, unmarked
from interpreter.limits import deep_recursion
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.syntax import tree as s

Rounds = s.Turns | s.Race | s.While | s.Repeat
LONGEST_TERM = 30  # nodes; a longer one is called by its name


class Cause(NamedTuple):
    """The game ended as the `test` came out as `holds`. Without one, no more can be said."""

    test: s.Expression | None = None
    holds: bool = True
    ran_out: bool = False  # the flow came to its end
    rule: str = ""  # the move or step that ends the game whenever it is played
    ending: s.Statement | None = None
    found: s.ForClause | None = None  # a loop that ends the game at its first member had one
    since: Sequence[s.Statement] = ()  # what may have run after the test


def cause(model: Model, entered: Reversible[Span]) -> Cause:
    """`entered` are the spans of the marks that play has passed, the latest last.

    A block with an ending among its own statements ends the game once it is entered, so the last
    such block is to blame. One that may be left early proves nothing either way.
    """
    blocks = {
        span: (block, why)
        for span, block, why in _blocks(model)
        if any(_ends(each) for each in block.statements)
    }
    for span in reversed(entered):
        if span in blocks:
            block, why = blocks[span]
            if _has(block, "stop", "break"):
                return Cause()
            return why._replace(
                ending=next(filter(_ends, block.statements)), since=block.statements
            )
    if not model.flow or not model.flow.do:
        return Cause()
    flow = model.flow.do
    if not (loops := [*_ending_loops(model, flow)]):
        return _running_out(flow)
    match loops, flow.statements[-1]:
        case [loop], s.Repeat(rounds=None) | s.Turns(until=None) as last if loop.clause.filters:
            if not _has(flow, "break", "stop") and not any(map(_ends, last.body.statements)):
                return Cause(found=loop.clause)
    return Cause()


def _ending_loops(model: Model, flow: s.Block) -> Iterator[s.For]:
    """They leave no mark. Those after the flow's last loop only name the winners."""
    tail = [*takewhile(lambda node: not isinstance(node, Rounds), reversed(flow.statements))]
    runs = (each for node in tail if isinstance(node, s.Run) for each in node.walk())
    called = (model.binding(each) for each in runs if isinstance(each, s.Name))
    after = {id(each) for each in (*tail, *called)}
    for declared in model.declarations:
        if isinstance(declared, d.Action | d.Routine) and declared.do and id(declared) not in after:
            for node in (x for x in declared.do.walk() if isinstance(x, s.For)):
                if id(node) not in after and any(map(_ends, node.body.statements)):
                    yield node


def _ends(node: s.Statement) -> bool:
    return isinstance(node, s.Outcome) or (
        isinstance(node, s.Run) and node.call.text in ("draw", "finish")
    )


def _has(code: s.Node, *words: str) -> bool:
    return any(isinstance(each, s.Run) and each.call.text in words for each in code.walk())


def _blocks(model: Model) -> Iterator[tuple[Span, s.Block, Cause]]:
    """Each block that leaves a mark when it is entered, with that mark's span."""
    for declared in model.declarations:
        if isinstance(declared, d.Action | d.Routine) and declared.do:
            if declared is not model.flow:
                yield declared.span, declared.do, Cause(rule=declared.name)
            for node in (each for each in declared.do.walk() if isinstance(each, s.If)):
                for arm in node.arms:
                    yield arm.body.statements[0].span, arm.body, Cause(arm.test)
                if node.otherwise:
                    why = Cause() if node.arms[1:] else Cause(node.arms[0].test, holds=False)
                    yield node.otherwise.statements[0].span, node.otherwise, why


def _running_out(flow: s.Block) -> Cause:
    """The last loop decides, unless there are other ways out of it that leave no mark."""
    for at, node in reversed([*enumerate(flow.statements, 1)]):
        if isinstance(node, Rounds):
            since = flow.statements[at:]
            if _has(node, "break", "stop") or any(
                map(_ends, getattr(node, "body", flow).statements)
            ):
                return Cause()
            match node:
                case s.While(test=test, until=until):
                    return Cause(test, holds=until, since=since)
                case s.Turns(until=s.Node() as until_test) | s.Race(until=until_test):
                    return Cause(until_test, since=since)
            return Cause(ran_out=isinstance(node, s.Repeat) and node.rounds is not None)
    return Cause(ran_out=not any(map(_ends, flow.statements)) and not _has(flow, "break", "stop"))


def reason(teller: Reteller, why: Cause, won: Sequence[str], lost: Sequence[str]) -> str:
    """`won` and `lost` are the players' names."""
    words, model, test = teller.words, teller.game.model, why.test
    if why.found:
        with deep_recursion(), teller.names.scope():
            things = ranges.described(teller.names, why.found, "some")
            condition = teller.names.say("test_there_is", things=things)
            return unmarked(teller.line("ended_because", condition=condition))
    if test is None:
        if why.rule:
            return words.phrase("table_ended_with", rule=words.name(why.rule))
        return words.phrase("table_ran_out") if why.ran_out else ""
    term = model.binding(test) if isinstance(test, s.Name) else None
    if isinstance(term, d.Definition) and term.value and not term.about:
        is_short = len([*term.value.walk()]) <= LONGEST_TERM
        test = term.value if is_short else test  # "“over” holds" would say nothing
    with deep_recursion(), teller.names.scope():
        match why.ending:
            case s.Outcome(verb, s.Name() as who) if teller.names.kinds.built_in(who) == "player":
                if len(concerned := won if verb == "win" else lost) == 1:
                    teller.names.player = fixed(marked(concerned[0]))
        condition = conditions.test(teller.names, test, why.holds)
        return unmarked(teller.line("ended_because", condition=condition))


def is_by_line(why: Cause) -> bool:
    """Whether the length of a `line` was all that the ending asked for."""
    match why.test:
        case s.Comparison([s.Call(s.Name(text="line")), _], [sign]):
            return why.holds and sign.text in (">=", ">", "==")
    return False


def unfolded(model: Model, node: s.Node | None, explained: bool = True) -> Iterator[s.Node]:
    """Every node of an expression and of its terms; unless `explained`, of none with an `about`."""
    waiting, seen = [*node.walk()] if node else [], set[d.Declaration]()
    for each in waiting:
        yield each
        term = model.binding(each) if isinstance(each, s.Name) else None
        if isinstance(term, d.Definition) and term not in seen and (explained or not term.about):
            seen.add(term)
            waiting += code(term)


def named(model: Model, node: s.Node | None, explained: bool = True) -> list[d.Declaration]:
    """The terms and variables that an expression rests on."""
    bound = (model.binding(x) for x in unfolded(model, node, explained) if isinstance(x, s.Name))
    return [*dict.fromkeys(x for x in bound if isinstance(x, d.Definition | d.Variable))]
