"""Takes a rule file through the whole pipeline, to a `Game` that can be started."""

from __future__ import annotations

import os
import pickle
import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from interpreter import native
from interpreter.check import Checked, Cleared, Request, Setting, check
from interpreter.diagnostics import (
    Diagnostic,
    OptionError,
    RulesError,
    has_errors,
    in_order,
    suggest,
)
from interpreter.engine import Runner, State
from interpreter.limits import Limits
from interpreter.lower import lower, lower_for_mistakes
from interpreter.lower.diagrams import build_groups
from interpreter.model import Model, model_of
from interpreter.program.machine import Program
from interpreter.read import RuleFile, Trial, read_rules, rules_from_sources
from interpreter.read.nodes import Text
from interpreter.read.tuning import is_tuning
from interpreter.wording import Words, typed, wording_mistakes

if TYPE_CHECKING:
    from interpreter.native.state import Stepper

ENGINES = ("native", "reference")
BotChoice = tuple[str, Mapping[str, str]]  # a bot of the rule file, and its parameters


class EngineNotice(UserWarning):
    """The games run on the slower reference engine, though the native one was asked for."""


def checked_engine(engine: str) -> str:
    if engine not in ENGINES:
        raise OptionError(f"there is no engine `{engine}`; {suggest(str(engine), ENGINES)}")
    return engine


@dataclass(frozen=True)
class Options:
    """One way to play a rule file. Values of parameters are text, as after `--set`."""

    players: int | None = None
    variants: tuple[str, ...] = ()
    parameters: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    limits: Limits = field(default_factory=Limits)
    bots: tuple[BotChoice, ...] = ()
    trial: Trial | None = None
    queries: tuple[Text, ...] = ()
    routines: tuple[Text, ...] = ()
    inherit: bool = True  # see `RuleFile.resolve`


class Game:
    """A checked game, made by `load`. `name`, `players` and `start` are the public API."""

    _seated: Game | None = None

    def __init__(self, rules: RuleFile, options: Options) -> None:
        self.rules = rules
        try:
            self._load(options)
        except RulesError as problem:
            if not self._load_unmerged(options, problem):
                raise
        self.words = Words(self.model, self.program, options.language, options.variants)
        self.name = self.words.title

    def _load_unmerged(self, options: Options, problem: RulesError) -> bool:
        """An edition may state a variant again because the inherited one does not suit it."""
        if not problem.diagnostics or not (places := self.rules.restated(options.variants)):
            return False
        if options.variants[1:] and has_errors(self.rules.resolve(options.variants)[1]):
            return False  # two variants clash, and dropping one's rules would hide that
        try:
            self._load(replace(options, inherit=False))
        except RulesError:
            return False
        message = "the inherited variant does not load here, so this one replaces it whole"
        hint = "if that is meant, list `variants.NAME` under `remove`"
        first = next(each for each in problem.diagnostics if each.severity == "error")
        note = first.span, first.message
        self.warnings.append(Diagnostic(places[0], message, hint, "warning", (note,)))
        return True

    def _load(self, options: Options) -> None:
        tunings = {name: value for name, value in options.parameters.items() if is_tuning(name)}
        rules, declared = self.rules.tuned(tunings), _declared(options)
        self.model = model_of(
            rules, options.variants, options.trial, options.inherit, options.limits
        )
        self.player_counts, mistakes = self.model.players, [*self.model.mistakes]
        try:
            if self.model.broken:
                raise RulesError
            self.players = _players(options.players, self.player_counts)
            o = self.options = replace(options, players=self.players)
            request = Request(self.players, declared, o.bots, o.queries, o.routines, o.limits)
            checked, self.parameters = self._check(request)
            mistakes += checked.diagnostics
            mistakes += wording_mistakes(self.model, checked.program)
            self.program = self._lower(checked)
        except OptionError:
            if not has_errors(mistakes):
                raise
        except RulesError as more:
            mistakes += more.diagnostics
        if has_errors(mistakes) and tunings:
            Game(self.rules, replace(options, parameters=declared))  # the file's own come first
            raise _refused(tunings, mistakes)
        if has_errors(mistakes):
            raise RulesError(*mistakes)
        self.warnings = in_order(mistakes)

    def _check(self, request: Request) -> tuple[Checked, dict[str, Setting]]:
        return check(self.model, request, build_groups)

    def _lower(self, checked: Checked) -> Program:
        return lower(checked)

    def __repr__(self) -> str:
        return f"<Game {self.name!r} for {self.players}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A game travels to other processes as its text."""
        return _from_parcel, (self._parcel,)

    def __deepcopy__(self, memo: object = None) -> Game:
        """A game of its own, whereas those that are unpickled alike are shared."""
        return _from_sources(*pickle.loads(self._parcel))

    __copy__ = __deepcopy__

    @cached_property
    def _parcel(self) -> bytes:
        return pickle.dumps((self.rules.sources, self.options, self.words.lexicon.catalogues))

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.program, self)

    @cached_property
    def stepper(self) -> Stepper | None:
        """What plays native states, if llvmlite is installed."""
        if not native.available():
            notice = self.words.phrase("report_slow_for_library", library="llvmlite")
            warnings.warn(notice, EngineNotice, stacklevel=4)
            return None
        from interpreter.native.state import Stepper

        return Stepper(self.runner, self.words)

    def start(self, engine: str = "reference") -> State:
        """The position at the first move or draw. The native engine compiles on first use."""
        if engine != "reference" and checked_engine(engine) and (stepper := self.stepper):
            return stepper.start()
        return State(self.runner, self.words)

    def changed(self, **options: Any) -> Game:
        """The same rule file, with some of the `Options` changed."""
        return Game(self.rules, replace(self.options, **options))

    def seating(self, bots: tuple[BotChoice, ...]) -> Game:
        """With these bots. The last such game is kept, since a script may simulate many times."""
        if bots == self.options.bots:
            return self
        if (seated := self._seated) is None or seated.options.bots != bots:
            seated = self._seated = self.changed(bots=bots)
        return seated

    @property
    def default_bot(self) -> str:
        return next((name for name, bot in self.model.bots.items() if bot.default), "random")

    def outline(self) -> Checked:
        """Play as it is checked, before `arrange` and `fits` are worked out from the constraints.

        Bots, measures and invariants are left out, and so is the test of the finished layout.
        """
        model, options = copy(self.model), self.options
        model.bots, model.measures, model.invariants = {}, {}, {}
        request = Request(
            self.players, _declared(options), limits=options.limits, tests_layout=False
        )
        return check(model, request, build_groups)[0]


class Draft(Game):
    """Has all of a game's mistakes and names, without the work that only playing needs.

    Drafts with the same parameters may share a `cleared`, which spares them work.
    """

    def __init__(
        self,
        rules: RuleFile,
        options: Options,
        with_blocks: bool = False,
        cleared: dict[Model, Cleared] | None = None,
    ) -> None:
        self._with_blocks, self._cleared = with_blocks, {} if cleared is None else cleared
        super().__init__(rules, options)

    def _check(self, request: Request) -> tuple[Checked, dict[str, Setting]]:
        cleared = self._cleared.setdefault(self.model, Cleared(self.model))
        return super()._check(replace(request, cleared=cleared))

    def _lower(self, checked: Checked) -> Program:
        return lower_for_mistakes(checked, self._with_blocks)


def _declared(options: Options) -> dict[str, str]:
    return {name: value for name, value in options.parameters.items() if not is_tuning(name)}


def _refused(tunings: Mapping[str, str], mistakes: list[Diagnostic]) -> OptionError:
    errors = [each for each in mistakes if each.severity == "error"]
    span, message, hint, *_ = next((e for e in errors if e.span.source.name in tunings), errors[0])
    if (name := span.source.name) in tunings:
        message = f"`{name}` cannot be set to `{tunings[name]}`: {message}"
    else:
        settings = ", ".join(f"`{name}` set to `{value}`" for name, value in tunings.items())
        message = f"with {settings}, the rules fail at {span}: {message}"
    return OptionError(f"{message}; {hint}" if hint else message)


@lru_cache(maxsize=4)
def _from_parcel(parcel: bytes) -> Game:
    """Each state brings its game along, which should be loaded and compiled only once."""
    game = _from_sources(*pickle.loads(parcel))
    game._parcel = parcel
    return game


def _from_sources(sources: Any, options: Options, catalogues: Any = ()) -> Game:
    return Game(rules_from_sources(sources, options.limits, catalogues), options)


def _players(wanted: int | None, counts: range) -> int:
    if wanted is not None and wanted not in counts:
        takes = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else f"exactly {counts[0]}"
        raise OptionError(f"this game takes {takes} players, not {wanted!r}")
    return counts[0] if wanted is None else int(wanted)


def load(
    path: str | os.PathLike[str],
    players: int | None = None,
    variants: Sequence[str] = (),
    parameters: Mapping[str, object] | None = None,
    *,
    language: str | None = None,
    limits: Limits | None = None,
) -> Game:
    """Reads and checks a rule file. Raises `RulesError`, which lists every mistake."""
    limits = limits or Limits()
    chosen = (variants,) if isinstance(variants, str) else tuple(variants)
    settings = {typed(name): typed(value) for name, value in (parameters or {}).items()}
    return Game(read_rules(path, limits), Options(players, chosen, settings, language, limits))
