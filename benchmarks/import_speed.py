"""How importing grows with the file, and how quickly the recording commands start.

    python benchmarks/import_speed.py [--formats txt csv jsonl xlsx orders export]

Each figure is from a fresh process: CPU seconds (user and system), elapsed seconds and peak memory.
Exits non-zero if 100,000 riffles take over 12 times as long as 10,000, or over 500 MB.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rifflelab.models.pattern import riffled
from rifflelab.models.stacks import stack_named

SMALL, LARGE = 10_000, 100_000
MAX_RATIO, MAX_MEGABYTES = 12, 500
FORMATS = ("txt", "csv", "jsonl", "xlsx", "orders", "export")
COMMAND = [sys.executable, "-c", "from rifflelab.cli.main import main; main()"]
HEADER = ("shuffler", "date", "deck", "pattern")


@dataclass(frozen=True)
class Cost:
    cpu: float
    elapsed: float
    megabytes: float


def cost_of(*command: object) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, peak_bytes / 1e6)


def patterns(count: int) -> Iterator[str]:
    rng = random.Random(count)
    return ("".join(rng.choices("TB", k=52)) for _ in range(count))


def rows(count: int) -> Iterator[tuple[str, ...]]:
    for number, pattern in enumerate(patterns(count)):
        yield "me", f"2025-03-{1 + 28 * number // count:02}", "old", pattern


def lines(form: str, count: int) -> Iterator[str]:
    if form == "csv":
        yield ",".join(HEADER)
        yield from map(",".join, rows(count))
    elif form == "jsonl":
        yield from (json.dumps(dict(zip(HEADER, row, strict=True))) for row in rows(count))
    elif form == "orders":
        deck = list(stack_named("new-deck", 52) or ())
        yield " ".join(deck)
        for pattern in patterns(count):
            yield " ".join(deck := riffled(deck, pattern))
    else:
        yield from patterns(count)


def write_file(form: str, count: int, file: Path) -> None:
    """Streamed, because a child's peak memory starts from that of this process."""
    if form == "xlsx":
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append(HEADER)
        for row in rows(count):
            sheet.append(row)
        book.save(file)
    elif form == "export":
        source, database = file.with_suffix(".source"), file.with_suffix(".source-db")
        write_file("csv", count, source)
        cost_of(*COMMAND, "--db", database, "import", source)
        cost_of(*COMMAND, "--db", database, "export", "-o", file, "--format", "jsonl")
    else:
        with file.open("w", encoding="utf-8") as out:
            out.writelines(f"{line}\n" for line in lines(form, count))


def import_cost(form: str, count: int, folder: Path) -> Cost:
    file = folder / f"{form}-{count}.{form}"
    write_file(form, count, file)
    return cost_of(*COMMAND, "--db", file.with_suffix(".db"), "import", file, "--shuffler", "me")


def show_start_up(folder: Path) -> None:
    add = (*COMMAND, "--db", folder / "small.db", "add", "me", next(patterns(1)))
    cost_of(*add)
    print("| command | CPU s | elapsed s |\n|---|---|---|")
    for name, command in {
        "Python alone": (sys.executable, "-c", ""),
        "`--help`": (*COMMAND, "--help"),
        "`add`": add,
    }.items():
        best = min((cost_of(*command) for _ in range(5)), key=lambda cost: cost.cpu)
        print(f"| {name} | {best.cpu:.2f} | {best.elapsed:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    formats = parser.parse_args().formats
    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        show_start_up(Path(scratch))
        print("\n| file | 10,000: CPU s | 100,000: CPU s | ratio | elapsed s | peak MB |")
        print("|---|---|---|---|---|---|")
        for form in formats:
            small, large = (import_cost(form, count, Path(scratch)) for count in (SMALL, LARGE))
            ratio = large.cpu / small.cpu
            print(
                f"| {form} | {small.cpu:.1f} | {large.cpu:.1f} | {ratio:.1f} "
                f"| {large.elapsed:.1f} | {large.megabytes:.0f} |",
                flush=True,
            )
            if ratio > MAX_RATIO or large.megabytes > MAX_MEGABYTES:
                missed.append(form)
    if missed:
        sys.exit(f"Over the limit: {', '.join(missed)}")


if __name__ == "__main__":
    main()
