"""What the tests and the studies share: the command line, on a database and cache of their own."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from rifflelab.cli.main import main

REAL_RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def database(tmp_path):
    return tmp_path / "riffles.db"


@pytest.fixture(autouse=True)
def keep_out_of_the_users_folders(database, tmp_path, monkeypatch):
    monkeypatch.setenv("RIFFLELAB_DB", str(database))
    monkeypatch.setenv("RIFFLELAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def run(capsys):
    """Run the command line in this process, on the test's own database."""

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run_command


@pytest.fixture
def enter(run, tmp_path):
    def enter_patterns(who, patterns, *options):
        path = tmp_path / "riffles.txt"
        path.write_text("\n".join(patterns))
        outcome = run("import", path, "--shuffler", who, "--cards", len(patterns[0]), *options)
        assert outcome.code == 0, outcome.err

    return enter_patterns


@pytest.fixture(scope="session")
def real_recording():
    """The path of a file of other people's riffles, which the project may not ship."""

    def find(name):
        if not (REAL_RECORDINGS / name).exists():
            pytest.skip(f"{name} is other people's work and is not shipped with the project")
        return REAL_RECORDINGS / name

    return find
