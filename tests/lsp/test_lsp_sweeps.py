"""Every name of whole games, and many places in damaged ones. These ask no server, to be quick."""

import random
import shutil
from pathlib import Path

import market
import pytest
from babel.messages.pofile import read_po, write_po
from probing import damaged, probe
from sweeping import STYLES, behaviour, on_disk, restyled, rounds

from interpreter.game import Options
from interpreter.limits import deep_recursion
from interpreter.lsp import renaming
from interpreter.lsp.index import Index
from interpreter.read import data_folder, read_rules
from interpreter.translation import update

HERE = Path(__file__).resolve().parent
deep = pytest.mark.deep


@pytest.fixture
def odd(tmp_path):
    """With a catalogue in which all is translated."""
    path = shutil.copytree(HERE / "odd", tmp_path / "odd").resolve() / "odd.yaml"
    made = update(read_rules(path), "fr", Options())
    catalogue = read_po(made.text.splitlines())
    for each in catalogue:
        if each.context:
            each.string = "m" if each.context.endswith(".gender") else f"« {each.id} »"
    with made.path.open("wb") as file:
        write_po(file, catalogue)
    return path


def rename_all(path, texts):
    """Gives the names that were refused."""
    indexes, was = [Index(texts, str(path))], behaviour(texts, str(path))
    batches, refused = rounds(indexes)
    assert sum(map(len, batches)) > len(indexes[0].found.declared)
    for edits in batches:
        renaming.refuse_changes(indexes, renamed := texts.edited(edits))
        assert behaviour(renamed, str(path)) == was
    return set(refused)


@deep
@pytest.mark.parametrize("style", [None, *STYLES])
def test_a_game_plays_the_same_under_new_names(odd, style):
    text = odd.read_text("utf-8")
    texts = on_disk().changed({str(odd): restyled(text, style)} if style else {})
    assert behaviour(texts, str(odd))["mistakes"] == "[]"
    assert not rename_all(odd, texts)


@deep
@pytest.mark.parametrize(
    "path",
    [
        data_folder("rules") / "classics/leducpoker.yaml",
        *(HERE.parent / f"language/{name}.yaml" for name in ("cards", "maps", "names", "amounts")),
    ],
    ids=lambda path: path.stem,
)
def test_other_games_do_too(path):
    assert rename_all(path.resolve(), on_disk()) <= {"player", "title"}


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 60), marks=deep)])
def test_damaged_files_get_answers(odd, seeds):
    for name, text in market.FILES.items():
        (odd.parent / name).write_text(text, "utf-8")
    for seed in seeds:
        chance = random.Random(seed)
        path = odd.with_name(chance.choice([*market.FILES, "market.yaml", "odd.yaml"]))
        text, is_yaml = path.read_text("utf-8"), path.suffix == ".yaml"
        if is_yaml and chance.random() < 0.4:
            text = restyled(text, chance.choice(STYLES))
        root = path if is_yaml else odd.with_name("market.yaml")
        with deep_recursion():
            probe(str(path), *damaged(text, chance), chance, str(root))
