"""That the source stays easy to find one's way in."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = ("api", "cli", "web", "report", "workflows", "collect", "fitting", "comparison", "models")
SOURCES = [path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]
ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_no_name_is_given_to_two_classes():
    names = Counter(
        node.name
        for path in SOURCES
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert names["Refusal"] == 1
    assert [name for name, times in names.items() if times > 1] == []


def test_every_file_and_function_that_the_manual_names_exists():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    named = re.findall(rf"`((?:{'|'.join(LAYERS)})/[\w/.]*)(?::(\w+))?`", manual)
    assert len(named) > 30
    for path, name in named:
        assert (ROOT / path).exists(), path
        if name:
            source = (ROOT / path).read_text(encoding="utf-8")
            assert re.search(rf"^ *(def |class |){name}\b", source, re.MULTILINE), (path, name)


def test_the_architecture_page_names_every_folder():
    folders = {path.parent.name for path in SOURCES}
    assert sorted(name for name in folders if f"{name}/" not in ARCHITECTURE) == []
