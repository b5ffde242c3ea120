"""Run every `rifflelab` command and Python example in the manual's code blocks, as written.

Each page gets a folder and a database of its own. The program is the one beside this Python.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import rifflelab
from rifflelab.models.arrays import as_text

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(sys.executable).with_name("rifflelab")
STARTS_EMPTY = "recording.md"
SITTINGS = [
    ("me", "amateur", 52, 20, "2026-05-01", "table"),
    ("me", "amateur", 52, 20, "2026-06-15", "table"),
    ("me", "casual", 99, 5, "2026-04-01", "mash"),
    ("trainee", "vegas", 52, 20, "2026-06-15", "table"),
]
"""What the examples take to be recorded: who, simulated from, cards, riffles, date, technique."""
RUNS_UNTIL_CTRL_C = {"serve", "--prove", "--budget"}
SECONDS_TO_CTRL_C = 15
SAVED_AS = r"```\w*\n([^`]*)```\s+With that saved as `([\w.]+)`"
"""A file that a page shows, and that its examples then read."""


def class_file() -> str:
    rng = np.random.default_rng(0)
    rows = [
        f"{who},{date},{technique},{cards},{pattern}"
        for who, model, cards, riffles, date, technique in SITTINGS
        for pattern in as_text(rifflelab.load(model).model.table(cards).sample(riffles, rng))
    ]
    return "\n".join(["shuffler,date,technique,cards,pattern", *rows])


def examples_in(page: str) -> list[list[str]]:
    """A page's Python blocks are one script, since each may use the names of the last."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    shell = "".join(text for kind, text in blocks if kind != "python").replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?rifflelab (.*)$", shell, re.MULTILINE)
    examples = [[str(PROGRAM), *shlex.split(line, comments=True)] for line in lines]
    if script := "".join(text for kind, text in blocks if kind == "python"):
        examples.append([sys.executable, "-c", script])
    return examples


def fault_in(example: list[str], folder: str) -> str:
    settings = {"RIFFLELAB_DB": f"{folder}/riffles.db", "RIFFLELAB_CACHE": f"{folder}/cache"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(example, cwd=folder, env=os.environ | settings, **streams) as running:
        try:
            patience = SECONDS_TO_CTRL_C if RUNS_UNTIL_CTRL_C & set(example) else None
            said, _ = running.communicate(timeout=patience)
        except subprocess.TimeoutExpired:
            running.send_signal(signal.SIGINT)
            said, _ = running.communicate()
    return f"FAILED: {shlex.join(example[1:])}\n{said.decode()}" if running.returncode else ""


def faults_on(page: Path) -> list[str]:
    """One for each example, empty if it ran."""
    examples = examples_in(page.read_text(encoding="utf-8"))
    with TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docs" / "table.jpg", folder)
        for text, name in re.findall(SAVED_AS, page.read_text(encoding="utf-8"), re.DOTALL):
            Path(folder, name).write_text(text, encoding="utf-8")
        if examples and page.name != STARTS_EMPTY:
            Path(folder, "recorded.csv").write_text(class_file())
            examples.insert(0, [str(PROGRAM), "import", "recorded.csv"])
        return [fault_in(example, folder) for example in examples]


if __name__ == "__main__":
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    with ThreadPoolExecutor(2) as pool:
        faults = [fault for on_page in pool.map(faults_on, pages) for fault in on_page]
    print(*filter(None, faults), f"{faults.count('')} of {len(faults)} examples ran.", sep="\n")
    sys.exit(any(faults) or not faults)
