"""Records as JSON text and as files. What is read here comes from a stranger."""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Iterator
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from interpreter.diagnostics import Attachment, Source, Span
from interpreter.game import Options
from interpreter.limits import DEFAULT_LIMITS, Limits, raise_hint
from interpreter.play import output
from interpreter.play.records import Record, RecordError, Result, Seating, unusual
from interpreter.read import Trial, validate
from interpreter.read.catalogues import Catalogue
from interpreter.read.files import sheet_text
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.sheet_files import is_workbook

VERSION = 1
DEEPEST = 6  # the format itself goes five deep
MOST_VALUES = 5_000  # apart from the moves


def to_json(record: Record) -> str:
    options, seating, result = record.options, record.seating, record.result
    trial = options.trial
    data = {
        "record": VERSION,
        "options": _filled(
            players=options.players,
            variants=options.variants,
            parameters=dict(options.parameters),
            language=options.language,
            limits=unusual(options.limits),
            inherit=options.inherit,
            **{"try": trial and {"path": trial.path, "entry": trial.index + 1}},
        ),
        "seating": seating
        and {"seats": seating.seats, "seed": str(seating.seed), "game": seating.number}
        | _filled(names=[name or None for name in seating.names]),
        "result": _filled(**result._asdict()),
    }
    files = _filled(
        rules=[_file(source) for source in record.sources],
        catalogues=[_file(each.source) for each in record.catalogues],
    )
    return json.dumps({**_filled(**data), "moves": record.moves, **files}, indent=1) + "\n"


def _file(source: Source) -> dict[str, object]:
    return {
        "name": source.name,
        "text": source.text,
        **_filled(sheets=[*map(_sheet, source.sheets)]),
    }


def _sheet(sheet: Attachment) -> dict[str, str]:
    if is_workbook(sheet.written):
        return {"name": sheet.written, "base64": base64.b64encode(sheet.data).decode()}
    return {"name": sheet.written, "text": sheet_text(sheet.name, sheet.data)}


def _filled(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def from_json(text: str | bytes, name: str = "record", limits: Limits = DEFAULT_LIMITS) -> Record:
    """Raises `RecordError`. The moves and the result are checked only by `records.replay`."""
    data = _parsed(text, name, limits)
    moves = data.get("moves")
    if isinstance(moves, list):  # the schema would take far longer over these than the engine
        if len(moves) > limits.game_moves:
            message = f"this record has more than {limits.game_moves:,} moves"
            raise RecordError(name, message, raise_hint("game_moves"))
        for number, move in enumerate(moves, 1):
            if not isinstance(move, str):
                raise _damaged(name, f"move {number:,} is not text")
        data["moves"] = []
    tree = _tree(data, "", name, iter(range(MOST_VALUES)))
    assert isinstance(tree, Map)
    for span, message, *_ in validate(tree, "record"):
        raise _damaged(name, f"at `{span.source.name or '/'}`, {message}")
    assert isinstance(moves, list)
    result = tree.map("result")
    winners, scores = (tuple(map(int, _texts(result, key))) for key in ("winners", "scores"))
    ending = Result(result.string("status"), winners, scores, result.string("fault"))
    catalogues = tuple(
        Catalogue(each.name, each.text.encode(errors="replace"), limits=limits)
        for each in _sources(tree, "catalogues", name)
    )
    sources, options, seating = (
        _sources(tree, "rules", name),
        _options(tree, name),
        _seating(tree, name),
    )
    return Record(sources, options, tuple(moves), ending, seating, name, catalogues)


def _sources(tree: Map, key: str, name: str) -> tuple[Source, ...]:
    return tuple(
        Source(file.string("name"), _texts(file, "text")[0], tuple(_sheets(file, name)))
        for file in tree.seq(key)
        if isinstance(file, Map)
    )


def _sheets(file: Map, name: str) -> Iterator[Attachment]:
    for sheet in file.seq("sheets"):
        assert isinstance(sheet, Map)
        written = sheet.string("name")
        try:
            data = base64.b64decode(sheet.string("base64"), validate=True)
        except ValueError:
            raise _damaged(name, f"the sheet `{written[:80]}` is no longer base64") from None
        text = "".join(_texts(sheet, "text")).encode(errors="replace")
        yield Attachment(written, PurePath(written).name, data or text)


def _largest(limits: Limits) -> int:
    """Room for the rule text with its escapes, and for long names in every move."""
    return 8 * limits.file_bytes + 100 * limits.game_moves


def _parsed(text: str | bytes, name: str, limits: Limits) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise _damaged(name, "a key is there twice")
        return found

    if len(text) > _largest(limits):
        message = f"this record is longer than {_largest(limits):,} bytes"
        raise RecordError(name, message, raise_hint("game_moves"))
    try:
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text
        data = json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as problem:
        if problem.doc.lstrip()[:1] == "{":
            place = f"line {problem.lineno}, column {problem.colno}"
            raise _damaged(name, f"it is cut short or no longer JSON, at {place}") from None
        data = None
    except UnicodeDecodeError:
        raise _damaged(name, "it is not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise _damaged(name, "a number is too long, or the nesting too deep") from None
    if not isinstance(data, dict) or "record" not in data:
        raise RecordError(name, "this is no record", "`rulesrun FILE --record OUT` makes one")
    if isinstance(version := data["record"], int) and version > VERSION:
        message = f"this record is in format {version}, and this rulesrun reads format {VERSION}"
        raise RecordError(name, message, "install a newer rulesrun")
    return data


def _damaged(name: str, reason: str) -> RecordError:
    return RecordError(name, f"this record is damaged: {reason}")


def _tree(value: Any, path: str, name: str, budget: Iterator[int], depth: int = 0) -> Node:
    """JSON as the nodes that `validate` takes. Each span bears its path, as it has no line."""
    if next(budget, None) is None or depth > DEEPEST:
        raise _damaged(name, f"it holds far too much at `{path}`")
    span = Span(Source(path, ""), 1, 1)

    def inner(key: object, each: Any) -> Node:
        return _tree(each, f"{path}/{str(key)[:40]}", name, budget, depth + 1)

    if isinstance(value, dict):
        values = {key: inner(key, each) for key, each in value.items()}
        return Map(span, values, {key: Text(key, span) for key in value})
    if isinstance(value, list):
        return Seq([inner(*each) for each in enumerate(value)], span)
    return Text("" if value is None else value if isinstance(value, str) else str(value), span)


def _texts(parent: Map, key: str) -> tuple[str, ...]:
    return tuple(each.value for each in parent.seq(key) if isinstance(each, Text))


def _options(tree: Map, name: str) -> Options:
    options = tree.map("options")
    parameters, limits, trial = (options.map(key) for key in ("parameters", "limits", "try"))
    if unknown := limits.values.keys() - {field.name for field in fields(Limits)}:
        raise _damaged(name, f"no limit is called `{min(unknown)[:40]}`")
    return Options(
        int(options.string("players")),
        _texts(options, "variants"),
        {key: parameters.string(key) for key in parameters.values},
        options.string("language") or None,
        Limits(**{key: int(limits.string(key)) for key in limits.values}),
        trial=Trial(_texts(trial, "path"), int(trial.string("entry")) - 1)
        if trial.values
        else None,
        inherit=options.flag("inherit"),
    )


def _seating(tree: Map, name: str) -> Seating | None:
    if "seating" not in tree:
        return None
    seating = tree.map("seating")
    seed, number = int(seating.string("seed")), int(seating.string("game"))
    if max(seed, number) >= 2**64:
        raise _damaged(name, "its seed or game number has more than 64 bits")
    return Seating(_texts(seating, "seats"), seed, number, _texts(seating, "names"))


def load(path: str | os.PathLike[str], limits: Limits = DEFAULT_LIMITS) -> Record:
    data = bytearray()
    with open(path, "rb") as file:
        while len(data) <= _largest(limits) and (more := file.read(1 << 20)):
            data += more
    return from_json(bytes(data), os.fspath(path), limits)


def save(record: Record, path: str | os.PathLike[str]) -> None:
    output.write(path, to_json(record), "record")
