import io
import sys

import pytest

from interpreter.cli import main


@pytest.fixture
def rulesrun(capsys, monkeypatch):
    """Runs a command with no terminal. Gives its exit status, its output and its errors."""
    monkeypatch.setenv("RULESRUN_TRACEBACK", "1")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as ended:
            main([*map(str, arguments)])
        return ended.value.code, *capsys.readouterr()

    return run
