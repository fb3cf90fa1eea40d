"""Games written in place, and the command line run in this process."""

import json
import textwrap

import pytest

from interpreter.cli import main
from interpreter.diagnostics import Source
from interpreter.game import Game, Options
from interpreter.read import rules_from_sources


def text_of(body, players=2):
    return f"format: 1\nname: Small\nplayers: {players}\n{textwrap.dedent(body)}"


def game_of(body, players=2, **options):
    rules = rules_from_sources([Source("small.yaml", text_of(body, players))])
    return Game(rules, Options(**options))


def run(capsys, *arguments, status=0):
    """The JSON if it is asked for, and otherwise all that is printed, with its lines joined up."""
    with pytest.raises(SystemExit) as ended:
        main([str(each) for each in arguments])
    out, err = capsys.readouterr()
    assert ended.value.code == status, err
    return json.loads(out) if "--json" in arguments else " ".join((out + err).split())
