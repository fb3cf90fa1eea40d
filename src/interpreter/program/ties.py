"""Tells from a program's form whether the two seats of a game might both win, or both lose.

A `win` or `lose` that may name both says so in `shared_fate`. The other way is a tie for the best
score. That is ruled out if a tie-break depends on the seat alone and differs between the two, or if
the scores are compared on every way to the result, as in `if discs(1) == discs(2): draw`. What is
compared must be the score itself with a seat filled in, which `_form` recognises.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator

from interpreter.diagnostics import Span
from interpreter.limits import deep_recursion
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program import machine as m


def may_share_win(program: m.Program) -> bool:
    """For two players. False only where the form proves it."""
    if program.shared_fate or program.best is None:
        return program.shared_fate
    if any(_parts_seats(each) for _, _, each in _storing(program, program.winners)):
        return False
    sources = defaultdict(list)
    for at, block in enumerate(program.blocks):
        for target in m.targets(block.exit):
            sources[target].append(at)
    scorings = [each for each in _storing(program, program.scores) if _decides(program, *each[:2])]
    with deep_recursion():
        return not (scorings and all(_differ_before(program, sources, *each) for each in scorings))


def _storing(program: m.Program, var: x.Var) -> Iterator[tuple[int, int, m.Each]]:
    """The loops over the seats that fill the variable, with their blocks and places there."""
    for at, block in enumerate(program.blocks):
        for place, each in enumerate(block.statements):
            if isinstance(each, m.Each) and each.stores[0].var is var:
                yield at, place, each


def _parts_seats(each: m.Each) -> bool:
    """Whether this is a tie-break that no two seats share."""
    match each.stores[0].value:
        case x.If(x.Load(var), x.Binary("==", key, _), x.Const(0)) if var is each.stores[0].var:
            keys = build.constants(each.clauses, key)
            return keys is not None and len(set(keys)) == 2
    return False


def _decides(program: m.Program, at: int, place: int) -> bool:
    """Whether the winners may yet follow from these scores. After a `win`, the game just ends."""
    block = program.blocks[at]
    return bool(block.statements[place + 1 :]) or not isinstance(block.exit, m.End)


def _differ_before(
    program: m.Program, sources: dict[int, list[int]], at: int, place: int, scoring: m.Each
) -> bool:
    """Whether every way to that statement has just found the two scores unequal."""
    (store,), blocks = scoring.stores, program.blocks
    if not isinstance(store.index, x.Load) or not _are_idle(blocks[at].statements[:place]):
        return False
    scores = {_form(store.value, {store.index.var: seat}) for seat in range(2)}
    waiting, reached = [at], {at}
    while waiting:
        if (target := waiting.pop()) == 0:
            return False
        for source in sources[target]:
            jump = blocks[source].exit
            if isinstance(jump, m.Branch) and _unequal(jump, target) == scores:
                continue
            if not isinstance(jump, m.Goto | m.Branch) or not _are_idle(blocks[source].statements):
                return False
            if source not in reached:
                reached.add(source)
                waiting.append(source)
    return True


def _are_idle(statements: list[m.Statement]) -> bool:
    return all(isinstance(each, m.Mark | m.Spend | m.Tell) for each in statements)


def _unequal(branch: m.Branch, target: int) -> set[Hashable] | None:
    """The two values that are known to differ on the way to the target."""
    match branch.test:
        case x.Binary("==" | "<=", left, right) if target != branch.then:
            return {_form(left, {}), _form(right, {})}
        case x.Binary("!=" | "<", left, right) if target != branch.otherwise:
            return {_form(left, {}), _form(right, {})}
    return None


def _form(root: x.Expr, known: dict[x.Var, int]) -> Hashable:
    """Equal only for expressions of equal value, once the known variables are filled in."""
    bound: dict[x.Var, int] = {}  # its own variables, numbered as they are met

    def constant(node: x.Expr) -> int | None:
        if not node.reads <= known.keys():
            return None
        values = build.constants([x.Bind(var, build.const(known[var])) for var in node.reads], node)
        return values[0] if values else None

    def form(thing: object) -> Hashable:
        if isinstance(thing, x.Expr) and (value := constant(thing)) is not None:
            return "const", value
        match thing:
            case x.If(test, then, otherwise) if (holds := constant(test)) is not None:
                return form(then if holds else otherwise)
            case x.Var():
                return thing if thing in root.reads else bound.setdefault(thing, len(bound))
            case x.Site() | Span():
                return None
            case tuple() if type(thing) is tuple:
                return tuple(map(form, thing))
            case x.Function() | x.Do():
                return thing
        if names := getattr(thing, "__match_args__", ()):
            return type(thing), *(form(getattr(thing, name)) for name in names)
        return thing

    return form(root)
