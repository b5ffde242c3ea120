"""How well and how fast pictures are read: python benchmarks/photos.py [FOLDER] [--tables N].

FOLDER has real photographs, each beside a CSV of its indices' `card`, `x` and `y`. The drawn
tables use fonts and decks that training never saw, which `make training-stock` installs.
"""

import argparse
import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from rifflelab.collect.photo.picture import resized
from rifflelab.collect.photo.scan import rows_in
from rifflelab.collect.photo.sightings import Rows, order_of
from rifflelab.models.card import PACK, Deck
from rifflelab.models.refusal import Refusal

Labels = list[tuple[str, complex]]
# Half the height of an index in those photographs, as a share of their side.
NEAR = 0.025


def variants_of(photo: Path) -> Iterator[tuple[str, Image.Image, Labels]]:
    picture = Image.open(photo).convert("RGB")
    with photo.with_suffix(".csv").open() as file:
        labels = [(r["card"], complex(float(r["x"]), float(r["y"]))) for r in csv.DictReader(file)]
    yield "as taken", picture, labels
    yield "half again", resized(picture, 1.5), labels
    yield "two thirds", resized(picture, 2 / 3), labels
    turned = [(card, complex(place.imag, 1 - place.real)) for card, place in labels]
    yield "turned", picture.transpose(Image.Transpose.ROTATE_90), turned


def marked(rows: Rows, labels: Labels) -> tuple[set[str], list[str]]:
    """The cards that are in a right place, and those that are sure and in none."""
    seen = [each for row in rows for each in row]
    right = {
        each.card
        for each in seen
        if any(c == each.card and abs(at - complex(each.x, each.y)) < NEAR for c, at in labels)
    }
    return right, [each.card for each in seen if each.sure and each.card not in right]


def touches(read: Deck, true: Deck) -> int:
    """Each card that is out of step takes one, whether it is missing, misnamed or misplaced."""
    in_step = SequenceMatcher(None, read, true, autojunk=False).get_matching_blocks()
    strangers = len(set(read) - set(true))
    return len(true) - sum(block.size for block in in_step) + strangers


def drawn_tables(count: int, size: tuple[int, int]) -> Iterator[tuple[Image.Image, Deck]]:
    sys.path.append(str(Path(__file__).parents[1] / "training"))
    from faces import random_design
    from scenes import table_of_rows
    from stock import HELD_OUT, stock_of

    stock = stock_of(HELD_OUT)
    for number in range(count):
        rng = np.random.default_rng([1, number])
        rows = rng.permutation(PACK).reshape(4, 13).tolist()
        design = random_design(stock, rng, printed_share=0.4)
        yield table_of_rows(rows, design, stock, size, rng).picture, tuple(np.ravel(rows).tolist())


def real_photographs(folder: Path) -> None:
    for photo in sorted(folder.glob("*.jpg")):
        for variant, picture, labels in variants_of(photo):
            rows = rows_in(picture, PACK)
            right, wrong = marked(rows, labels)
            doubtful = sum(not each.sure for row in rows for each in row)
            print(
                f"{photo.name} {variant}: {len(right)} of {len(dict(labels))} in place, "
                f"{doubtful} doubtful, {len(wrong)} wrong and sure"
            )


def tables(count: int) -> None:
    needed, doubtful = [], []
    for picture, deck in drawn_tables(count, (2000, 1500)):
        try:
            rows = rows_in(picture, PACK)
        except Refusal:
            rows = []
        needed.append(touches(order_of(rows), deck))
        doubtful.append(sum(not each.sure for row in rows for each in row))
    right, near = (sum(each <= most for each in needed) for most in (0, 2))
    print(f"Of {count} drawn tables, {right} need no touch, and {near} at most two.")
    print(f"{np.mean(doubtful):.2f} cards a table are marked doubtful.")


def speed() -> None:
    """The whole command, beside one that only decodes the same picture."""
    # Not getrusage, whose peak a child inherits from this process.
    peak = "print(open('/proc/self/status').read(), file=sys.stderr)"
    programs = {
        "decoding": "from PIL import Image; Image.open(sys.argv[1]).load()",
        "scan": "from rifflelab.cli.main import app; app(['scan', sys.argv[1]], standalone_mode=0)",
    }
    [(picture, _)] = drawn_tables(1, (4000, 3000))
    with TemporaryDirectory() as folder:
        for megapixels in (12, 50):
            path = Path(folder, "table.jpg")
            resized(picture, (megapixels / 12) ** 0.5).save(path, quality=92)
            seconds = {}
            for name, program in programs.items():
                command = [sys.executable, "-c", f"import sys; {program}; {peak}", path]
                runs = []
                for _ in range(5):
                    began = time.perf_counter()
                    run = subprocess.run(command, capture_output=True, text=True, check=True)
                    runs.append(time.perf_counter() - began)
                seconds[name] = float(np.median(runs))
            megabytes = int(run.stderr.partition("VmHWM:")[2].split()[0]) // 1024
            print(
                f"{megapixels} megapixels: {seconds['scan']:.1f} s and {megabytes} MB, "
                f"{seconds['scan'] / seconds['decoding']:.1f} times as long as decoding it"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--tables", type=int, default=200)
    options = parser.parse_args()
    speed()
    if options.folder:
        real_photographs(options.folder)
    tables(options.tables)
