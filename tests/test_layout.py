"""That the source stays easy to find one's way in."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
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


def test_no_two_modules_import_each_other_even_on_use():
    modules = {
        ".".join(["rifflelab", *path.relative_to(ROOT).with_suffix("").parts]): path
        for path in SOURCES
    }
    imports = {
        module: {
            imported
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for imported in (node.module, *(f"{node.module}.{each.name}" for each in node.names))
        }
        for module, path in modules.items()
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("rifflelab.web.analyses") < order.index("rifflelab.web.worker")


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
