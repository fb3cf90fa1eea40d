"""A rule file with the files that it extends, ready to be resolved for any of its variants."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from interpreter.diagnostics import (
    Diagnostic,
    OptionError,
    RulesError,
    Source,
    Span,
    error,
    in_order,
    suggest,
)
from interpreter.limits import DEFAULT_LIMITS, EXTENDS_DEPTH, Limits
from interpreter.read import files, sheet_files, sheets
from interpreter.read import variants as layers
from interpreter.read.catalogues import Catalogue, find
from interpreter.read.document import (
    COMPONENT_KINDS,
    TIES,
    Address,
    bare,
    copy,
    declarations,
    drop,
    inner,
    main_key,
    put,
    write_out,
)
from interpreter.read.items import write_out_items
from interpreter.read.nodes import Map, Seq, Text
from interpreter.read.shape import validate
from interpreter.read.translations import keep_base_language
from interpreter.read.tree import duplicate, read_tree
from interpreter.read.tuning import tune

FORMAT = 1


class Trial(NamedTuple):
    """One entry, counted from 0, of the `try` of the declaration at `path`."""

    path: Address
    index: int  # type: ignore[assignment]


@dataclass(frozen=True, eq=False)
class RuleFile:
    """`sources` and `paths` start with the file itself, and go on to those that it extends.

    `diagnostics` holds the mistakes of shape, whose causes have been pruned from the tree.
    `base` is the game with no variant. Each of the `variants` sums up what all the files say of it.
    `languages` has that of each source. A source carries its sheets, whose files are `sheet_paths`.
    """

    sources: tuple[Source, ...]
    paths: tuple[Path, ...]
    variants: dict[str, Map]
    diagnostics: list[Diagnostic]
    base: Map
    languages: tuple[str, ...]
    catalogues: tuple[Catalogue, ...]
    _layers: dict[str, list[Map]]
    sheet_paths: tuple[Path, ...] = ()
    headers: tuple[sheets.Header, ...] = ()
    _tunings: tuple[tuple[str, str], ...] = ()

    @property
    def files(self) -> list[Path]:
        """All that was read. Unless `sources` or `catalogues` differ, two readings are the same."""
        catalogues = (each.path for each in self.catalogues if each.path)
        return [*self.paths, *self.sheet_paths, *catalogues]

    def inherited(self, limits: Limits = DEFAULT_LIMITS) -> RuleFile:
        """The game that this edition extends."""
        return rules_from_sources(self.sources[1:], limits, self.catalogues)

    def tuned(self, settings: Mapping[str, str]) -> RuleFile:
        """With attributes set as after `--set`. A mistake's source is named by its setting."""
        return _tuned(self, tuple(settings.items())) if settings else self

    def resolve(
        self, variants: Sequence[str] = (), trial: Trial | None = None, inherit: bool = True
    ) -> tuple[Map, list[Diagnostic]]:
        """The game under these variants in long form, and the mistakes found in merging them.

        If the result is `broken`, a whole section was lost, and checking it would only be noise.
        Without `inherit`, a variant is only what the last file to state it says.
        """
        chosen = {k: own if inherit else own[-1:] for k, own in self._chosen(variants).items()}
        game = copy(self.base)
        diagnostics = layers.conflicts(chosen)
        clashed = bool(diagnostics)
        for *earlier, last in chosen.values():
            for number, layer in enumerate(earlier):
                layers.apply(game, layer, earlier[:number])  # what the edition outdates lapses
            found = layers.apply(game, last, earlier)
            diagnostics += [] if clashed else found
        if trial:
            _try(game, trial)
        diagnostics += write_out_items(game)
        given = Map(game.span)
        for name, value in self._tunings:
            span = Span(Source(name, value), 1, 1, len(value))
            put(given, Text(name, span), Text(value, span))
        diagnostics += [*tune(game, game.map("set")), *tune(game, given)]
        drop(game, "set")
        return game, diagnostics

    def restated(self, variants: Sequence[str]) -> list[Span]:
        """Where an edition states one of these variants again."""
        return [own[-1].span for own in self._chosen(variants).values() if own[1:]]

    def clash(self, *variants: str) -> bool:
        """Whether two of them change the same rule, and so exclude each other."""
        return bool(layers.conflicts(self._chosen(variants)))

    def _chosen(self, variants: Sequence[str]) -> dict[str, list[Map]]:
        chosen = {}
        for name in (unicodedata.normalize("NFC", each) for each in variants):
            if name not in self.variants:
                hint = suggest(name, self.variants)
                raise OptionError(f"{self.sources[0].name} has no variant `{name}`; {hint}")
            chosen[name] = self._layers[name]
        return chosen


@lru_cache(8)  # the same object, so that its model is kept too
def _tuned(rules: RuleFile, settings: tuple[tuple[str, str], ...]) -> RuleFile:
    return replace(rules, _tunings=settings)


def read_rules(name: str | os.PathLike[str], limits: Limits = DEFAULT_LIMITS) -> RuleFile:
    """Finds and reads a rule file. Raises `RulesError` only if there is no tree to go on with."""
    paths = [files.find(os.fspath(name))]
    chain = [_read(files.load_source(paths[0], limits), limits, paths[0])]
    while base := _base_of(chain):
        try:
            path = files.find(base.value.strip().replace("\\", "/"), beside=paths[-1])
            source = files.load_source(path, limits)
        except OptionError as problem:
            message, _, hint = problem.args[0].partition("; ")
            raise error(base.span, message, hint) from None
        if any(files.is_same(path, earlier) for earlier in paths):
            message = f"these files extend each other in a circle, back to `{source.name}`"
            raise error(base.span, message, "one of them must be a whole game, without `extends`")
        paths.append(path)
        chain.append(_read(source, limits, path))
    rules = _assemble(chain, tuple(paths), find(paths, limits))
    return replace(
        rules,
        sheet_paths=tuple(path for file in chain for path in file.sheet_paths),
        headers=tuple(each for file in chain for each in file.headers),
    )


def rules_from_sources(
    sources: Sequence[Source], limits: Limits = DEFAULT_LIMITS, catalogues: Sequence[Catalogue] = ()
) -> RuleFile:
    """The same from text alone: the file itself, and then each file that the last one extends."""
    if not sources:
        raise OptionError("there is no rule text to read")
    chain: list[_File] = []
    for source in sources:
        data = source.text[: limits.file_bytes + 1].encode(errors="replace")
        if len(data) > limits.file_bytes:
            raise files.too_big(source.name, data, limits)
        chain.append(_read(source, limits))
        if not (base := _base_of(chain)):
            return _assemble(chain, (), tuple(catalogues))
    assert base
    raise error(base.span, f"the text of `{base.value}` is missing", "give it after this file's")


class _File(NamedTuple):
    root: Map
    diagnostics: list[Diagnostic]
    sheet_paths: tuple[Path, ...] = ()
    headers: tuple[sheets.Header, ...] = ()


def _read(source: Source, limits: Limits, path: Path | None = None) -> _File:
    """With a `path`, its sheets are fetched from beside that. Otherwise the source has them."""
    root, diagnostics = read_tree(source, limits)
    if isinstance(root, Map):
        _refuse_newer(root)
    edition = isinstance(root, Map) and "extends" in root
    diagnostics += validate(root, "rules")
    if not isinstance(root, Map) or (edition and "extends" not in root):
        raise RulesError(*diagnostics)
    for layer in layers_of(root):
        write_out(layer)
        diagnostics += _beyond_schema(layer)
    named = [each for layer in layers_of(root) for each in sheet_files.references(layer)]
    if path and named:  # Every span must lead to the whole source, so the tree is made again.
        attached, paths = sheet_files.load_all(named, path, limits)
        return _read(replace(source, sheets=attached), limits)._replace(sheet_paths=paths)
    headers: list[sheets.Header] = []
    for layer in layers_of(root):
        diagnostics += sheets.write_in(layer, limits, headers)
    return _File(root, diagnostics, headers=tuple(headers))


def _refuse_newer(root: Map) -> None:
    """Comes before all else, since a newer format's keys would each look like a mistake."""
    version = root.string("format")
    if re.fullmatch("[0-9]{1,9}", version) and int(version) > FORMAT:
        message = f"this file is in format {version}, and this rulesrun reads format {FORMAT}"
        raise error(root.values["format"].span, message, "install a newer rulesrun")


def layers_of(root: Map) -> Iterator[Map]:
    variants = root.map("variants")
    for layer in (root, *(inner(variants, key) for key in list(variants.keys.values()))):
        yield layer
        yield layer.map("add")


def _beyond_schema(layer: Map) -> Iterator[Diagnostic]:
    """The mistakes of shape that a schema cannot describe kindly."""
    for section in (layer.map("define"), layer.map("steps")):
        first: dict[str, Text] = {}
        for key in list(section.keys.values()):
            if first.setdefault(bare(key.value), key) is not key:
                yield duplicate(Text(bare(key.value), key.span), first[bare(key.value)])
                drop(section, key.value)
    for _, action in layer.map("actions").declarations():
        if "because" in (rules := action.map("require")) and "rule" in rules:
            hint = "give it one, and indent `rule` and `because` under that"
            yield Diagnostic(rules.keys["rule"].span, "this requirement has no name", hint)
            drop(action, "require")
    components = layer.map("components")
    for key, component in list(components.declarations()):
        kinds = [kind for kind in component.values if kind in (*COMPONENT_KINDS, "sheet")]
        if len(kinds) != 1 and not component.broken:
            span = component.keys[kinds[1]].span if kinds else key.span
            choice = "`items`, `ring`, `grid`, `hex`, `parts`, `sheet`"
            message = f"`{key.value}` needs exactly one of {choice}"
            yield Diagnostic(span, message, "named items go under `items`")
            put(components, key, Map(key.span, broken=True))


def _base_of(chain: list[_File]) -> Text | None:
    base = chain[-1].root.text("extends")
    if base and files.is_remote(base.value):
        hint = "save a copy beside this file, and name that"
        raise error(base.span, "`extends` takes only a file on this computer", hint)
    if base and len(chain) > EXTENDS_DEPTH:
        message = f"editions extend each other more than {EXTENDS_DEPTH} deep"
        raise error(base.span, message, "this limit is fixed; extend an earlier file directly")
    return base


def _assemble(
    chain: list[_File], paths: tuple[Path, ...], catalogues: tuple[Catalogue, ...]
) -> RuleFile:
    diagnostics = [each for file in chain for each in file.diagnostics]
    game, *editions = (file.root for file in reversed(chain))
    stated = {key.value: [copy(each)] for key, each in game.map("variants").declarations()}
    languages = [game.string("language", "en")]
    for edition in editions:
        languages.insert(0, edition.string("language", languages[0]))
        keep_base_language(game, edition)
        before = dict(game.map("variants").values)
        diagnostics += layers.apply(game, edition)
        layers.add_scenarios(game, edition, None)
        _retitle(game, edition)
        # A variant that the edition has removed starts afresh, even if it is stated again.
        now = game.map("variants").values
        stated = {name: stated[name] if before.get(name) is now[name] else [] for name in now}
        for key, variant in edition.map("variants").declarations():
            stated[key.value].append(variant)
    variants = list(game.map("variants").declarations())
    drop(game, "variants")
    for key, variant in variants:
        layers.add_scenarios(game, variant, key)
    sources = tuple(file.root.span.source for file in chain)
    if not game.string("name"):
        put(game, Text("name", game.span), Text(PurePath(sources[0].name).stem, game.span))
    by_name = {key.value: variant for key, variant in variants}
    return RuleFile(
        sources, paths, by_name, in_order(diagnostics), game, tuple(languages), catalogues, stated
    )


def _retitle(game: Map, edition: Map) -> None:
    for name in ("name", "language", *TIES):
        if name in edition:
            put(game, edition.keys[name], edition.values[name])
            for code, words in game.map("words").declarations():
                if name not in edition.map("words").map(code.value):
                    drop(words, name)


def _try(game: Map, trial: Trial) -> None:
    wanted = tuple(map(bare, trial.path))
    for path, declaration in declarations(game):
        options = declaration.values.get("try")
        found = tuple(map(bare, path)) == wanted and isinstance(options, Seq)
        if found and 0 <= trial.index < len(declaration.seq("try")):
            option = declaration.seq("try")[trial.index]
            put(declaration, Text(main_key(path, declaration), option.span), option)
            return
    raise OptionError(f"`{'.'.join(trial.path)}` has no entry {trial.index + 1} under `try`")
