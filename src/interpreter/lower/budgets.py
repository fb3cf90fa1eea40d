"""Writes the counting of loop steps into the IR, so that both engines fault at the same moment.

A *metered* copy of an expression has a `Charge` in each loop, and so pays for the passes that it
really makes. That is slow, because it rules out working on whole masks. So it runs only where the
expression's worst case does not settle the matter:

- A listing of moves, a view, a measure and the like each have a budget of their own. One whose
  worst case fits the budget is left as it is.
- Statements share one budget from one decision to the next. They run as they are for as long as
  their worst cases fit an allowance, which is free. After that their metered copies run.
- Work that is too dear for either has an allowance for its parts. The worst case of a listing in
  chess is 64 pieces with 64 trials each. Those two loops and their cheap tests fit a budget and
  stay as they are. Each trial that is really made takes its own worst case from the allowance.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import fields, replace
from typing import TypeVar

from interpreter.diagnostics import Span
from interpreter.limits import raise_hint
from interpreter.lower.gathering import gathered, is_dear, quickened
from interpreter.program import bodies
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import machine as ir
from interpreter.program.expressions import LARGEST, Clause, Expr, Site, Var

PARTS = 256  # the limit allows for so many of the dearest parts
ARMS = 32  # an `If` is split up sooner by so much, so that an arm pays only if it runs
FIRST_PASSES = 4  # are paid for as a range starts, since starting takes about as long
Part = TypeVar("Part", bound=Expr | Clause)


class Meter:
    """Makes the metered copies that charge one budget, and fault at one site."""

    prepaid = 0  # a range so short pays for all its passes as it starts, even if it may stop early

    def __init__(self, program: ir.Program, budget: Var, site: Site) -> None:
        self.program, self.budget, self.site = program, budget, site
        self._values: dict[Expr, Expr] = {}
        self._functions: dict[x.Function, x.Function] = {}

    def charge(self, steps: int) -> Expr:
        return b.charge(self.budget, steps, self.site)

    def value(self, node: Expr) -> Expr:
        if node.cost and node not in self._values:
            self._values[node] = self._value(node)
        return self._values.get(node, node)

    def _value(self, node: Expr) -> Expr:
        return self._loops(node)

    def _loops(self, node: Expr) -> Expr:
        metered = self._with_operands(node)
        metered.may_fault = True
        match metered:
            case x.Fold(op, clauses):
                metered.clauses = self.rows(clauses, stops=op in ("any", "first", "distinct"))
            case x.Apply(function, arguments):
                metered.function = self._function(function)
                metered.arguments = tuple(map(self.value, arguments))
            case x.Do(body):
                metered.body = self._body(body)
            case x.Line() | x.Fits():
                return self._after(node.cost - sum(c.cost for c in x.children(node)), metered)
        return metered

    def _body(self, body: bodies.Body) -> bodies.Body:
        return tuple(map(self._step, body))

    def _step(self, step: bodies.Step) -> bodies.Step:
        match step:
            case bodies.Put(clauses, stores):
                stores = tuple((var, self.value(i), self.value(v)) for var, i, v in stores)
                return bodies.Put(self.rows(clauses), stores)
            case bodies.Guarded(test, body):
                return replace(step, test=self.value(test), body=self._body(body))
            case bodies.Part(charge=steps) if steps:
                return bodies.Guarded(self.charge(steps), (step,))
            case bodies.Part(label, body, passes):
                paid = [bodies.Guarded(self.charge(1), ())] if passes else []
                return bodies.Part(label, (*paid, *self._body(body)), passes)
        return step

    def _with_operands(self, part: Part) -> Part:
        """A copy, with those of its fields metered that are expressions."""
        twin = copy(part)
        for name in (field.name for field in fields(part)):
            if isinstance(operand := getattr(part, name), Expr):
                metered = self._loops(operand) if name == "source" else self.value(operand)
                setattr(twin, name, metered)
        return twin

    def _after(self, steps: int, node: Expr) -> Expr:
        return b.choose(self.charge(steps), node, b.const(node.low)) if steps else node

    def _function(self, function: x.Function) -> x.Function:
        for each in function.callees_first(self._functions):
            body = self._after(each.charge, self.value(each.body))
            self._functions[each] = each if body is each.body else replace(each, body=body)
        return self._functions[function]

    def rows(self, clauses: Sequence[Clause], stops: bool = False) -> tuple[Clause, ...]:
        """`stops` says that whoever takes the rows may not take them all."""
        stops = stops or any(isinstance(clause, x.While) for clause in clauses)
        found: list[Clause] = []
        for clause in map(self._with_operands, gathered(clauses)):
            match clause:
                case x.Range(_, x.Const(), x.Const()) if (
                    not stops or b.passes(clause) <= self.prepaid
                ):
                    found += [x.Guard(self.charge(b.passes(clause))), clause]
                case x.Range(var, x.Const(first)) if b.passes(clause) > FIRST_PASSES:
                    paid = b.binary("<", b.load(var), b.const(first + FIRST_PASSES))
                    later = x.Guard(b.either(paid, self.charge(1)))
                    found += [*_unless_empty(clause), x.Guard(self.charge(FIRST_PASSES))]
                    found += [clause, later]
                case x.Flood() if stops:
                    found += self._whole_flood(clause)
                case x.Range() | x.Walk() | x.Flood() | x.Among() | x.Spread():
                    found += [clause, x.Guard(self.charge(1))]
                case _:
                    found.append(clause)
        return tuple(found)

    def _whole_flood(self, flood: x.Flood) -> list[Clause]:
        """All of a flood's cells are found before its first pass, so all are paid for."""
        base, start = (self.program.allocate("local", 1, e.low, e.high) for e in x.operands(flood))
        again = replace(flood, base=b.load(base), start=b.load(start))
        paid = x.Guard(b.fold("max", [again], self.charge(1)))
        return [x.Bind(base, flood.base), x.Bind(start, flood.start), paid, again]


def _unless_empty(loop: x.Range) -> list[Clause]:
    """A pile has a loop over the copies of each kind of item, and mostly holds few of the kinds."""
    is_count = isinstance(loop.last, x.Load) and b.is_idle(loop.last) and not loop.last.cost
    return [x.Guard(b.binary("<=", loop.first, loop.last))] if is_count else []


def _blame(choice: ir.Choice) -> str:
    """Names the requirement with the dearest worst case, if that is enough to matter."""
    rules = [
        *choice.requirements,
        *(rule for each in choice.arguments for rule in each.requirements),
    ]
    dearest = max(rules, key=lambda rule: rule.test.cost, default=None)
    if dearest and dearest.test.cost > PARTS and not dearest.secret:
        return f", above all in the requirement `{dearest.name}` and the definitions that it uses"
    return ""


class SparingMeter(Meter):
    """Leaves small parts as they are, for as long as their worst cases fit the allowance."""

    prepaid = 64  # its passes are dear, so this hardly counts, and masks can then test them

    def __init__(self, exact: Meter, allowance: Var) -> None:
        super().__init__(exact.program, exact.budget, exact.site)
        self.exact, self.allowance = exact, allowance

    def _value(self, node: Expr) -> Expr:
        quick, most = quickened(node), self.budget.high // PARTS
        if quick.cost > (most // ARMS if isinstance(node, x.If) else most):
            return self._loops(node)
        return b.choose(b.charge(self.allowance, quick.cost, None), quick, self.exact.value(node))


class Budgets:
    """A program's budgets. Each takes a cell of its memory when it is first needed."""

    def __init__(self, program: ir.Program) -> None:
        self.program, self.limit = program, program.limits.loop_steps
        self._amounts = {
            "shared": self.limit,
            "own": self.limit,
            "shared allowance": self.limit,
            "own allowance": 2 * self.limit,  # as for two trials of each of 361 cells
            "events": program.limits.events,
        }
        self._cells: dict[str, Var] = {}
        self._meters: dict[tuple[Var, Site], Meter] = {}

    def _budget(self, name: str) -> Var:
        if name not in self._cells:
            amount = min(self._amounts[name], LARGEST)
            self._cells[name] = self.program.allocate("budget", 1, 0, amount, first=amount)
        return self._cells[name]

    def _meter(self, budget: Var, site: Site) -> Meter:
        return self._meters.setdefault((budget, site), Meter(self.program, budget, site))

    def event(self, span: Span) -> ir.Spend:
        message = f"more than {self.program.limits.events:,} events pass without a move or draw"
        site = Site(span, message, raise_hint("events"))
        return ir.Spend(b.charge(self._budget("events"), 1, site))

    def shared(self, span: Span) -> Meter:
        """For statements."""
        message = f"more than {self.limit:,} loop steps pass without a move or draw"
        hint = f"see that this loop ends; or else {raise_hint('loop_steps')}"
        return self._meter(self._budget("shared"), Site(span, message, hint))

    def sparing(self, span: Span) -> Meter:
        """For a statement whose worst case passes the limit."""
        return SparingMeter(self.shared(span), self._budget("shared allowance"))

    def allows(self, steps: int) -> Expr:
        """Takes so many steps from the statements' allowance, and tells whether they were there."""
        if steps > self.limit:
            return b.FALSE
        return b.charge(self._budget("shared allowance"), steps, None)

    def _alone(self, span: Span, what: str, where: str = "") -> Meter:
        message = f"{what} takes more than {self.limit:,} loop steps"
        hint = f"loop over fewer values{where}; or else {raise_hint('loop_steps')}"
        exact = self._meter(self._budget("own"), Site(span, message, hint))
        return SparingMeter(exact, self._budget("own allowance"))

    def _full(self) -> Expr:
        """Fills the allowance of a budget that is to be filled, and gives what the budget holds."""
        allowance, budget = self._budget("own allowance"), self._budget("own")
        return b.let(allowance, b.const(allowance.high), b.const(budget.high))

    def value(self, node: Expr, span: Span, what: str = "working this out") -> Expr:
        """The expression, with a budget of its own."""
        if node.cost <= self.limit:
            return node
        meter = self._alone(span, what)
        return b.let(meter.budget, self._full(), meter.value(node))

    def _rows(self, clauses: Sequence[Clause], meter: Meter, stops: bool) -> tuple[Clause, ...]:
        """The first clauses are left as they are, for as long as their worst case fits a budget."""
        clauses, free = gathered(clauses), 0
        while free < len(clauses) and b.extent(clauses[: free + 1])[1] <= self.limit:
            free += 1
        stops = stops or any(isinstance(clause, x.While) for clause in clauses)
        rest = meter.rows(clauses[free:], stops)
        return x.Bind(meter.budget, self._full()), *clauses[:free], *rest

    def query(self, query: ir.Query) -> None:
        """Gives the query a budget of its own."""
        if query.clauses is None:
            query.value = self.value(query.value, query.span)
        elif b.extent(query.clauses, query.value.cost)[1] > self.limit:
            meter = self._alone(query.span, "working this out")
            query.clauses = self._rows(query.clauses, meter, stops=False)
            query.value = meter.value(query.value)
        for side in query.sides:
            self.query(side)

    def choice(self, choice: ir.Choice, span: Span) -> ir.Choice:
        """A copy whose listing has a budget, as has each part that a refusal tries by itself."""
        if b.extent(choice.clauses)[1] <= self.limit:
            quicker = (
                replace(each, clauses=tuple(gathered(each.clauses, is_dear)))
                for each in choice.arguments
            )
            return replace(choice, arguments=tuple(quicker))
        meter = self._alone(span, f"listing the moves of `{choice.action.name}`", _blame(choice))

        def rules(requirements: list[ir.Requirement]) -> list[ir.Requirement]:
            return [replace(rule, test=self.value(rule.test, span)) for rule in requirements]

        arguments = tuple(
            replace(
                each,
                clauses=self._rows(each.clauses, meter, stops=True),
                requirements=rules(each.requirements),
            )
            for each in choice.arguments
        )
        metered = self._rows(choice.clauses, meter, stops=False)
        return ir.Choice(choice.action, arguments, rules(choice.requirements), metered=metered)
