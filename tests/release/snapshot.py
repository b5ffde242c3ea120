"""What a release promises, taken from whichever rifflelab is installed.

At a release, with that commit installed:

    python tests/release/snapshot.py tests/release/$(git rev-parse --short HEAD)

The folder is never edited afterwards. Its interface.json is {part: {subject: [fact, ...]}}, and
test_release.py takes the same facts from today's code. The calls in interface.py are the subjects,
so add to them and change none. Every riffle is made up.
"""

import json
import shutil
import sys
from pathlib import Path

from interface import PARTS, facts_of
from stored_data import (
    DATABASE,
    EXPORTS,
    MODEL_FILE,
    ask,
    contents,
    empty_folder,
    model_figures,
    populate,
)


def take(folder):
    documents = {"interface.json": {part: facts_of(part) for part in PARTS}}
    with empty_folder():
        populate()
        ask(f"fit me --save {MODEL_FILE}")
        for name in EXPORTS:
            ask(f"export -o {name}")
        documents |= {"contents.json": contents(), "model-figures.json": model_figures(MODEL_FILE)}
        folder.mkdir()
        for name in (DATABASE, MODEL_FILE, "class.csv", *EXPORTS):
            shutil.copy(name, folder)
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    take(Path(sys.argv[1]).resolve())
