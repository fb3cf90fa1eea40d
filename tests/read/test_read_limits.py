"""Each limit on a rule file just below and just above, and mutations of our own files."""

import json

import pytest
from jsonschema import Draft202012Validator
from reading import GAME, edited, mistakes, read

from interpreter.diagnostics import RulesError, Source
from interpreter.limits import Limits
from interpreter.read import bundled, data_folder, declarations, read_rules, read_tree, validate

PIECES = [*"\t\n :#-[]{},'\"|>!&*?\\\u00a0\u0301é“", ": ", " #", "- ", "<<: ", "&a ", "*a", "\n  "]
PIECES += ["add", "remove", "set", "extends", "variants", "try", "require", "do", '"\\ud800"']


def test_file_size(tmp_path):
    path = tmp_path / "game.yaml"
    path.write_bytes(GAME.encode().ljust(2 * 1024 * 1024, b"#"))
    assert read_rules(path).diagnostics == []
    path.write_bytes(path.read_bytes() + b"#")
    with pytest.raises(RulesError, match=r"(?s)game.yaml:37:.*--limit file_bytes"):
        read_rules(path)
    assert "file_bytes" in mistakes(path.read_text(encoding="utf-8"))[0].hint
    assert read_rules(path, Limits(file_bytes=2**62)).diagnostics == []


def test_nesting():
    def nested(depth):  # the file, `parameters` and `goal` are three levels
        return edited("21", "[" * (depth - 3) + "1" + "]" * (depth - 3))

    assert mistakes(nested(64)) == []
    for depth in (65, 500_000):
        [found] = mistakes(nested(depth))
        assert (found.span.line, "more than 64 deep" in found.message) == (5, True)


def test_nesting_through_aliases():
    text = "- &a " + "[" * 32 + "]" * 32 + "\n- {}*a{}"
    read_tree(Source("a", text.format("[" * 31, "]" * 31)), Limits())
    with pytest.raises(RulesError, match="more than 64 deep"):
        read_tree(Source("a", text.format("[" * 32, "]" * 32)), Limits())


def test_nodes_after_aliases():
    # The outer list, 199 lists of 1,000 nodes, and 999 more.
    text = "- &a [" + "1," * 999 + "]\n" + "- *a\n" * 198 + "- 1\n" * 999
    read_tree(Source("a", text), Limits())
    with pytest.raises(RulesError, match=r"(?s)a:1199:3: .*200,000.*--limit yaml_nodes"):
        read_tree(Source("a", text + "- 1"), Limits())


def test_a_flood_of_mistakes_is_cut_short():
    assert len(mistakes(GAME + "".join(f"k{n}: 1\n" for n in range(200)))) == 200
    found = mistakes(GAME + "".join(f"k{n}: 1\n" for n in range(5000)))
    assert len(found) < 210 and any("stopped after 200" in each.message for each in found)


def test_extends(tmp_path):
    (tmp_path / "0.yaml").write_bytes(GAME.encode())
    for n in range(1, 10):
        (tmp_path / f"{n}.yaml").write_text(f"extends: {n - 1}.yaml")
    rules = read_rules(tmp_path / "8.yaml")
    assert [path.name for path in rules.paths] == [f"{n}.yaml" for n in range(8, -1, -1)]
    with pytest.raises(RulesError, match="more than 8 deep"):
        read_rules(tmp_path / "9.yaml")
    for base, words in [
        ("2.yaml", "in a circle"),
        ("file:///game.yaml", "on this computer"),
        ("gone.yaml", "0.yaml:1:10: error: there is no rule file"),
    ]:
        (tmp_path / "0.yaml").write_text(f"extends: {base}")
        with pytest.raises(RulesError, match=words):
            read_rules(tmp_path / "2.yaml")


def test_schemas_are_valid_and_describe_every_key():
    for path in data_folder("schemas").glob("*.json"):
        Draft202012Validator.check_schema(json.loads(path.read_bytes()))
    schema = json.loads((data_folder("schemas") / "rules.schema.json").read_bytes())
    for owner in (schema, *schema["$defs"].values()):
        for key, each in owner.get("properties", {}).items():
            target = schema["$defs"].get(each.get("$ref", "").rpartition("/")[2], {})
            assert each.get("description") or target.get("description"), key


def mutated(text, rng):
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        n, other = rng.randrange(len(lines)), rng.choice(lines)
        line, piece = lines[n], rng.choice(PIECES)
        at, (key, _, value) = rng.randint(0, len(line)), line.partition(":")
        lines[n] = rng.choice(
            [
                line[:at] + piece + line[at:],
                line[:at] + line[at + rng.randint(1, 9) :],
                f"{key}:{other.partition(':')[2]}",
                f"{key.removesuffix(key.lstrip())}{piece}:{value}",
                other,
                "",
            ]
        )
    return "\n".join(lines)


@pytest.mark.fuzz(quick=400, share=10)
def test_mutations_give_a_sound_tree_or_a_diagnostic(inputs):
    variants = "variants:\n  a:\n    set: {goal: 3}\n    remove: [actions.pass]\n  b:\n    add:\n"
    texts = [GAME + variants + "      state:\n        won: bool\n"]
    games = [path.read_text(encoding="utf-8") for path in bundled()]
    trees = refused = 0
    for rng in inputs:
        text = mutated(rng.choice(games if rng.random() < 0.2 else texts), rng)
        try:
            rules = read(text)
        except RulesError as problem:
            assert ": error: " in str(problem), text
            refused += 1
            continue
        trees += 1
        document, found = rules.resolve(list(rules.variants))
        assert all(str(each).encode() for each in rules.diagnostics + found)
        if not any(each.severity == "error" for each in rules.diagnostics):
            assert not any(each.broken for _, each in declarations(document)), text
        if not document.broken:
            left = [each for each in validate(document, "rules") if each.severity == "error"]
            assert [each for each in left if "needs `format`" not in each.message] == [], text
    assert trees > refused // 3
