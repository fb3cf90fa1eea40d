"""The JSON Schemas that editors use, applied to a tree whose scalars are all text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from interpreter.diagnostics import printable
from interpreter.limits import give_way
from interpreter.read import slips
from interpreter.read.files import data_folder
from interpreter.read.nodes import Map, Node, Seq
from interpreter.read.scalars import Scalar

INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})")
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


class _Typed(str):
    """A scalar's text, which the schema may take for a number or a truth value."""

    node: Node


def errors(node: Node, schema_name: str) -> Iterator[ValidationError]:
    """A slip comes as an error of `contentMediaType`, whose `instance` is the diagnostic."""
    found: Iterator[ValidationError] = _validator(schema_name).iter_errors(_instance(node))
    return found


@cache
def json_checker(schema_name: str) -> Callable[[object], str]:
    return checker_of(_file(f"{schema_name}.schema.json"))


def checker_of(schema: dict[str, Any]) -> Callable[[object], str]:
    """For plain JSON, in which 1.0 is no integer. Gives the first mistake, or nothing."""
    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, v: type(v) is int)
    validator = validators.extend(Draft202012Validator, type_checker=types)(schema)  # type: ignore[no-untyped-call]

    def check(value: object) -> str:
        found = next(validator.iter_errors(value), None)
        return printable(f"at `{found.json_path[:80]}`, {found.message[-200:]}") if found else ""

    return check


def whole(schema_name: str) -> dict[str, Any]:
    """With each `$ref` replaced by its target."""
    return _linked(f"{schema_name}.schema.json", "")


def _instance(node: Node) -> Any:
    if isinstance(node, Map):
        entries = {key: _instance(value) for key, value in node.values.items()}
        return node if node.broken else entries
    if isinstance(node, Seq):
        return [_instance(item) for item in node.items]
    if not node.value.strip():
        return None
    text = _Typed(node.value.strip())
    text.node = node
    return text


@cache
def _validator(name: str) -> Any:
    plain = Draft202012Validator.VALIDATORS

    def bound(keyword: str) -> Any:
        def check(validator: Any, limit: Any, instance: Any, schema: Any) -> Any:
            if _looks_like(NUMBER, instance):
                number = int(instance) if _looks_like(INTEGER, instance) else float(instance)
                yield from plain[keyword](numbers, limit, number, schema)

        return check

    numbers = Draft202012Validator({})
    types = Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "integer": lambda _, value: _looks_like(INTEGER, value),
            "number": lambda _, value: _looks_like(NUMBER, value),
            "boolean": lambda _, value: isinstance(value, str) and value.lower() in _TRUTHS,
        }
    )
    keywords = {
        "enum": _enum,
        "const": lambda validator, value, *rest: _enum(validator, [value], *rest),
        "contentMediaType": _content,
        **{keyword: bound(keyword) for keyword in BOUNDS},
    }
    extended = validators.extend(Draft202012Validator, keywords, type_checker=types)  # type: ignore[no-untyped-call]
    return extended(whole(name))


_TRUTHS = ("true", "false")


def _looks_like(pattern: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and bool(pattern.fullmatch(value))


def as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _enum(validator: Any, values: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    if instance not in values and instance not in map(as_typed, values):
        yield ValidationError("")


def _content(validator: Any, kind: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
    give_way()
    node = getattr(instance, "node", None)
    if isinstance(node, Scalar) and (slip := slips.misread(node, kind)):
        yield ValidationError("", instance=slip)


@cache
def _file(name: str) -> Any:
    return json.loads((data_folder("schemas") / name).read_bytes())


def self_contained(name: str) -> dict[str, Any]:
    """With the files that it refers to among its `$defs`, each name led by that of its file."""
    main = f"{name}.schema.json"
    definitions: dict[str, Any] = {}
    files = [main]

    def key(file: str, definition: str) -> str:
        return definition if file == main else f"{file.partition('.')[0]}.{definition or 'schema'}"

    def moved(schema: Any, file: str) -> Any:
        if isinstance(schema, list):
            return [moved(each, file) for each in schema]
        if not isinstance(schema, dict):
            return schema
        result = {k: moved(v, file) for k, v in schema.items() if k not in ("$schema", "$defs")}
        if "$ref" in schema:
            other, _, pointer = schema["$ref"].partition("#")
            if other and other not in files:
                files.append(other)
            result["$ref"] = f"#/$defs/{key(other or file, pointer.removeprefix('/$defs/'))}"
        return result

    root = moved(_file(main), main)
    for file in files:  # which grows on the way
        whole = {} if file == main else {"": _file(file)}
        for definition, schema in (whole | _file(file).get("$defs", {})).items():
            definitions[key(file, definition)] = moved(schema, file)
    return {"$schema": _file(main)["$schema"], **root, "$defs": definitions}


_LINKED: dict[tuple[str, str], dict[str, Any]] = {}


def _linked(file: str, pointer: str) -> dict[str, Any]:
    """A schema with each `$ref` replaced by its target, so that no look-up is left for later."""
    if (file, pointer) not in _LINKED:
        schema = _file(file)
        for step in pointer.split("/")[1:]:
            schema = schema[step]
        linked = _LINKED[file, pointer] = {}  # entered first, since a schema may contain itself
        linked.update(_link(schema, file))
    return _LINKED[file, pointer]


def _link(schema: Any, file: str) -> Any:
    if isinstance(schema, list):
        return [_link(each, file) for each in schema]
    if not isinstance(schema, dict):
        return schema
    # `$schema` would switch jsonschema back to its standard validator.
    rest = {key: _link(value, file) for key, value in schema.items() if key[:1] != "$"}
    if "$ref" not in schema:
        return rest
    other, _, pointer = schema["$ref"].partition("#")
    target = _linked(other or file, pointer)
    if rest.keys() <= {"description", "examples", "title", "default"}:
        return target | rest if target else target  # Empty: it is still being linked.
    return {**rest, "allOf": [target, *rest.get("allOf", [])]}
