"""What kind of thing an expression stands for, which decides the noun that it is called by.

The model has no types, and the checker's belong to each use of a rule. This is a plainer guess for
the rule as it is written. Where it knows nothing, the retelling says "value".
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from interpreter.check.names import DIRECTION as DIRECTIONS
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.model.binding import Item, Local
from interpreter.program import types as t
from interpreter.read.items import LINK
from interpreter.syntax import tree as s

# The kinds that are no components. No name of an author's has a space.
SEAT, NUMBER, TRUTH, DIRECTION = "a player", "a number", "a truth", "a direction"
POSITION = "a position"
Key = TypeVar("Key")


class Shape(NamedTuple):
    kind: str = ""
    many: bool = False
    per: tuple[str, ...] = ()  # the kinds of the indexes that it still takes, outermost first

    def member(self) -> Shape:
        return self._replace(per=self.per[1:]) if self.per else Shape(self.kind)


VALUES = {
    **dict.fromkeys(("true", "false"), Shape(TRUTH)),
    **dict.fromkeys(("Player", "everyone", "winners"), Shape(SEAT, many=True)),
    **dict.fromkeys(("Direction", "orthogonal", "diagonal"), Shape(DIRECTION, many=True)),
    **dict.fromkeys(DIRECTIONS.names, Shape(DIRECTION)),
    "bool": Shape(TRUTH, many=True),
    "Position": Shape(POSITION, many=True),
    "player": Shape(SEAT),
    "players": Shape(NUMBER),
}
GIVES_TRUTH = ("all", "any", "can", "distinct", "empty", "fits", "same", "sometimes")
GIVES_NUMBER = ("abs", "copies", "count", "distance", "line", "longest", "sum", "times")
# The rest give the kind of this argument: one of them, or several.
GIVES_ONE = dict.fromkeys(
    ("best", "first", "last", "max", "min", "next", "opposite", "previous", "step"), 0
)
GIVES_MANY = dict.fromkeys(("neighbours", "ray", "reachable", "sorted", "subsets", "unique"), 0)
GIVES_MANY["connected"] = 1


def bare(node: s.Expression) -> s.Expression:
    return bare(node.inner) if isinstance(node, s.Group) else node


def code(declared: d.Declaration) -> Iterator[s.Node]:
    """Every node of a declaration's own code."""
    items = declared.items if isinstance(declared, d.Component) else ()
    for part in (*vars(declared).values(), *(tuple(each.attributes.values()) for each in items)):
        for each in part if isinstance(part, tuple) else (part,):
            if isinstance(each, s.Node):
                yield from each.walk()


class Kinds:
    def __init__(self, game: Game) -> None:
        self.model, self._program = game.model, game.program
        self._values: dict[Local, list[s.Expression]] = {}  # what a local is given
        self._sources: dict[Local, s.Expression] = {}  # or what it ranges over
        self._indexed: dict[Local, s.Expression] = {}  # or, failing those, what it is an index of
        self._types: dict[Local, s.Type] = {}
        self._known: dict[Local | d.Declaration, Shape] = {}
        self._shapes: dict[s.Expression, Shape] = {}
        self._tried: list[tuple[dict[Any, Shape], object]] = []
        for declared in self.model.declarations:
            for each in (declared, *declared.alternatives):
                for node in code(each):
                    self._note(node)
            if isinstance(declared, d.Action):
                for local in self.model.locals(declared):
                    self._sources[local] = declared.choose[local.name].source
            elif isinstance(declared, d.Component):
                self._known.update(dict.fromkeys(self.model.locals(declared), Shape(declared.name)))
            elif isinstance(declared, d.Variable):
                kinds = (SEAT, *self.of_type(declared.type).per)
                for local, kind in zip(self.model.locals(declared.seen_by), kinds, strict=False):
                    self._known[local] = Shape(kind)

    def _note(self, node: s.Node) -> None:
        match node:
            case s.ForClause(name, source):
                self._sources[self.model.local(name)] = source
            case s.Let(name, _, value):
                self._values[self.model.local(name)] = [value]
            case s.Declare(name, kind):
                self._types[self.model.local(name)] = kind
            case s.Call(callee, arguments):
                given = self.parameters(self.called(callee))
                for local, argument in zip(given, arguments, strict=False):
                    self._values.setdefault(local, []).append(argument)
            case s.Index(subject, s.Name() as index):
                if isinstance(named := self.model.binding(index), Local):
                    self._indexed[named] = subject
            case s.Turns():
                self._known.update(dict.fromkeys(self.model.locals(node), Shape(SEAT)))

    def called(self, name: s.Expression) -> object:
        """What a name is bound to, or the step of a component that `card.effect` means."""
        if isinstance(name, s.Attribute):
            key = name.key.text
            return next(
                (x.steps[key] for x in self.model.components.values() if key in x.steps), None
            )
        return self.model.binding(name) if isinstance(name, s.Name) else None

    def parameters(self, called: object) -> tuple[Local, ...]:
        """What a definition, step or action is given where it is used."""
        if isinstance(called, d.Action):
            return self.model.parameters_of(called)
        return self.model.locals(called) if isinstance(called, d.Definition | d.Routine) else ()

    def reaches(self, node: s.Node) -> Iterator[s.Node]:
        """The code of the terms, steps and items that `node` uses, however indirectly."""
        waiting, seen = [*node.walk()], set[object]()
        while waiting:
            for used in self._used(waiting.pop()):
                if used not in seen:
                    seen.add(used)
                    waiting += (found := [*used.walk()])
                    yield from found

    def _used(self, node: s.Node) -> Iterator[s.Node]:
        match self.model.binding(node) if isinstance(node, s.Name) else node:
            case d.Definition(code=used) | d.Routine(do=s.Node() as used):
                yield used
            case s.Attribute(subject, s.Word(text=key)):
                component = self.model.components.get(self.of(subject).kind)
                for item in component.items if component else ():
                    own = item.steps[key].do if key in item.steps else item.attributes.get(key)
                    yield from filter(None, [own])

    def needs_player(self, *nodes: s.Node | None) -> bool:
        """Whether something that they use speaks of the active player."""
        reached = (each for node in nodes if node for each in self.reaches(node))
        return any(self.built_in(each) == "player" for each in reached)

    def needs_players(self, *nodes: s.Node | None) -> bool:
        """Whether they depend on how many play."""
        reached = (x for node in nodes if node for x in (*node.walk(), *self.reaches(node)))
        return any(self.built_in(each) == "players" for each in reached)

    def built_in(self, node: s.Node) -> str:
        """The built-in value that `node` names, if it names one."""
        if not isinstance(node, s.Name) or self.model.binding(node):
            return ""
        return node.text.lower() if node.text.lower() in ("true", "false") else node.text

    def function(self, node: s.Node) -> str:
        """The built-in function that `node` calls, if it calls one."""
        return node.callee.text if isinstance(node, s.Call) and not self.model.callee(node) else ""

    def whole(self, node: s.Node) -> str:
        """The kind of which `node` names every one, if it does."""
        if isinstance(node, s.Name) and isinstance(self.model.binding(node), d.Component):
            return node.text
        name = self.built_in(node)
        return VALUES[name].kind if name in ("Player", "everyone", "Direction", "Position") else ""

    def is_numeric(self, kind: str) -> bool:
        is_range = kind in self.model.components and kind not in self._program.components
        return kind == NUMBER or is_range

    def attributes(self, kind: str) -> dict[str, str]:
        """The kind of each attribute of a kind."""
        items = DIRECTIONS if kind == DIRECTION else self._program.components.get(kind)
        found = items.attributes.items() if items else ()
        return {name: self.of_checked(checked) for name, (checked, _) in found}

    def of_checked(self, checked: t.Scalar) -> str:
        plain = t.plain(checked)
        if not isinstance(plain, t.Items):
            return TRUTH if isinstance(plain, t.Bool) else NUMBER
        if plain is self._program.player:
            return SEAT
        if plain is DIRECTIONS:
            return DIRECTION
        return plain.name if plain.name in self.model.components else ""

    def of_type(self, node: s.Type) -> Shape:
        match node:
            case s.Per(of, index):
                inner = self.of_type(of)
                return inner._replace(per=(self.of(index).kind, *inner.per))
            case s.Optional(of):
                return self.of_type(of)
            case s.Container(_, _, of):
                return Shape(self.of(of).kind, many=True)
            case _:
                return Shape(self.of(node).kind)

    def of_name(self, named: Local | d.Declaration) -> Shape:
        return self._once(self._known, named, self._declared)

    def _once(self, known: dict[Key, Shape], key: Key, find: Callable[[Key], Shape]) -> Shape:
        """A guess may lead back to itself, as where a term is given its own result. There it learns
        nothing, so what stayed unknown on the way is tried again when it is next asked for."""
        if key in known:
            return known[key]
        is_outermost, known[key] = not self._tried, Shape()
        self._tried.append((known, key))
        known[key] = find(key)
        if is_outermost:
            for table, each in self._tried[1:]:
                if not table[each].kind:
                    del table[each]
            self._tried.clear()
        return known[key]

    def _declared(self, named: Local | d.Declaration) -> Shape:
        match named:
            case Local() if named in self._sources:
                return self.offered(self._sources[named])
            case Local() if named in self._types:
                return self.of_type(self._types[named])
            case Local():
                shape = self._common(self._values.get(named, ()))
                per = self.of(self._indexed[named]).per if named in self._indexed else ()
                if per and shape.kind in ("", NUMBER):
                    return Shape(per[0])
                namesakes = (x for x in self.model.components if x.lower() == named.name)
                return shape if shape != Shape() else Shape(next(namesakes, ""))
            case d.Component():
                return Shape(named.name, many=True)
            case d.Variable(type=kind) | d.Parameter(type=kind) if kind:
                return self.of_type(kind)
            case d.Definition(do=s.Block() as body):
                return self._common([x.value for x in body.walk() if isinstance(x, s.Return)])
            case d.Definition(value=value) | d.Parameter(default=value):
                return self.of(value)
        return Shape()

    def offered(self, source: s.Expression) -> Shape:
        """Of what is picked from `source`."""
        shape = self.of(source)
        return shape if self.function(bare(source)) == "subsets" else shape.member()

    def is_entry(self, node: s.Expression) -> bool:
        """Whether it is `row[2]`, as against the whole of `rows[2]`."""
        return isinstance(node, s.Index) and not self.of(node.subject).per

    def _common(self, nodes: Sequence[s.Expression]) -> Shape:
        """A plain number may stand for a seat or an item, so it counts only among its like."""
        telling = [x for x in nodes if not isinstance(x, s.Number) and x.text != "[]"] or nodes
        shapes = list(dict.fromkeys(x for x in map(self.of, telling) if x != Shape()))
        if len(shapes) > 1 and all(self.is_numeric(each.kind) for each in shapes):
            return shapes[0]._replace(kind=NUMBER)
        return shapes[0]._replace(kind="") if shapes[1:] else next(iter(shapes), Shape())

    def of(self, node: s.Expression) -> Shape:
        return self._once(self._shapes, node, self._shape)

    def _shape(self, node: s.Expression) -> Shape:
        match node:
            case s.Name():
                return self._name(node)
            case s.Amounts(keys):
                return Shape(NUMBER, per=(self._counted([key.text for key in keys]),))
            case s.Arithmetic(left, _, right) if per := self.of(left).per or self.of(right).per:
                return Shape(NUMBER, per=per)
            case s.Arithmetic(left, _, right) if self.of(left).many or self.of(right).many:
                return self._common((left, right))._replace(many=True)
            case s.Number() | s.Negative() | s.Arithmetic():
                return Shape(NUMBER)
            case s.Comparison() | s.Member() | s.Not() | s.Logic():
                return Shape(TRUTH)
            case s.Range():
                return Shape(NUMBER, many=True)
            case s.Group(inner):
                return self.of(inner)
            case s.Listing(items):
                return Shape(self._common(items).kind, many=True)
            case s.Comprehension(element):
                return Shape(self.of(element).kind, many=True)
            case s.Index(subject) | s.Draw(_, subject):
                return self.of(subject).member()
            case s.Conditional(then, _, otherwise):
                return self._common((then, otherwise))
            case s.Attribute(subject, key):
                if kind := self.whole(subject) or self.home(node):
                    return Shape(kind)
                return self._attribute(self.of(subject).kind, key.text)
            case s.Call():
                return self._call(node)
        return Shape()

    def _counted(self, keys: Sequence[str]) -> str:
        """The component that has these items. Among several, one that the state counts by."""
        homes = [name for name, x in self._program.components.items() if {*keys} <= x.index.keys()]
        counted = {kind for each in self.model.state.values() for kind in self.of_name(each).per}
        return min(homes, key=lambda name: name not in counted, default="")

    def _attribute(self, kind: str, name: str) -> Shape:
        if name in (own := self.attributes(kind)):
            return Shape(own[name])
        items = self.model.components[kind].items if kind in self.model.components else ()
        written = (self.of(each.attributes[name]) for each in items if name in each.attributes)
        unstated = Shape(NUMBER if name == "number" else "")
        return next((shape for shape in written if shape.kind), unstated)

    def home(self, node: s.Node) -> str:
        """The component whose item it names outright: `red`, the cell `a1`, or `left.1`."""
        first = node
        while isinstance(first, s.Attribute):
            first = first.subject
        if isinstance(first, s.Name) and not isinstance(self.model.binding(first), Item | None):
            return ""
        homes = (name for name, x in self._program.components.items() if node.text in x.index)
        return next((name for name in homes if name in self.model.components), "")

    def _name(self, node: s.Name) -> Shape:
        named = self.model.binding(node)
        if isinstance(named, Local | d.Declaration):
            return self.of_name(named)
        return VALUES.get(self.built_in(node)) or Shape(self.home(node))

    def _call(self, node: s.Call) -> Shape:
        if kind := self.whole(node.callee):
            return Shape(kind)
        if called := self.model.callee(node):
            return self.of_name(called)
        name = node.callee.text
        if name in GIVES_TRUTH or name in GIVES_NUMBER:
            return Shape(TRUTH if name in GIVES_TRUTH else NUMBER)
        if name in ("min", "max") and node.arguments[1:]:
            for shape in (each for each in map(self.of, node.arguments) if each.per):
                return shape  # amounts, entry by entry
        if name == "position":
            return Shape(POSITION)
        if name == "links" and node.arguments:
            places = self.model.components.get(self.of(node.arguments[0]).kind)
            return Shape((places.link or LINK) if places else "", many=True)
        if name == "after" and node.arguments:
            return self.of(node.arguments[-1])
        at = GIVES_ONE.get(name, GIVES_MANY.get(name))
        if at is None or at >= len(node.arguments):
            return Shape()
        return Shape(self.of(node.arguments[at]).kind, many=name in GIVES_MANY)
