import pytest

from interpreter.cli import main


@pytest.fixture
def rulesrun(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULESRUN_TRACEBACK", "1")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(*words):
        with pytest.raises(SystemExit) as ending:
            main(words)
        printed = capsys.readouterr()
        return ending.value.code, printed.out if "--json" in words else printed.out + printed.err

    return run
