"""That the manual covers the product. `.ci/documented_commands.py` runs its examples."""

import inspect
import re
from pathlib import Path

import pytest
import typer

import rifflelab
from rifflelab.cli.main import app
from rifflelab.comparison.mixing.measures.catalogue import MEASURES, TRACKING
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.models.routines.steps.catalogue import STEPS

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
MANUAL = "\n".join(PAGES.values())
COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_option_a_mention(name):
    examples = "".join(re.findall(r"^```(?:sh|console)\n.*?^```", MANUAL, re.DOTALL | re.MULTILINE))
    assert re.search(rf"^(\$ )?rifflelab (--db \S+ )?{name}\b", examples, re.MULTILINE)
    for parameter in COMMANDS[name].params:
        spellings = [each for each in (*parameter.opts, *parameter.secondary_opts) if "--" in each]
        assert not spellings or any(re.search(f"[` ]{each}[ `]", MANUAL) for each in spellings)


def test_an_option_takes_the_same_kind_of_value_in_every_command():
    kinds = {}
    for command in COMMANDS.values():
        for parameter in command.params:
            kinds.setdefault(parameter.opts[0], set()).add(parameter.metavar)
    differing = {name for name, each in kinds.items() if name.startswith("--") and len(each) > 1}
    # One count or one sitting when recording, and several when asking.
    assert differing <= {"--riffles", "--sitting", "--check"}


@pytest.mark.parametrize("name", rifflelab.__all__)
def test_every_public_name_and_argument_is_in_the_python_reference(name):
    public, page = getattr(rifflelab, name), PAGES[ROOT / "docs" / "python.md"]
    (row,) = re.findall(rf"^\| `{name}\b.*", page, re.MULTILINE)
    if inspect.isfunction(public):
        assert re.findall(r"\w+", row.split("`")[1])[1:] == list(
            inspect.signature(public).parameters
        )


def test_every_link_within_the_manual_leads_somewhere():
    for path, page in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page):
            linked = (path.parent / target).resolve() if target else path
            assert linked.exists(), (path.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[linked.resolve()], re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, (path.name, target, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [
        path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in readme
    ] == []


@pytest.mark.parametrize(
    ("command", "option", "names"),
    [
        ("mix", "measure", [*MEASURES, TRACKING, "all"]),
        ("mix", "routine", STEPS.keys() - {"faro"}),  # short for out-faro
        ("trick", "name", TRICKS),
    ],
)
def test_the_help_lists_every_choice_and_no_other(command, option, names):
    (text,) = (each.help for each in COMMANDS[command].params if each.name == option)
    listed = re.split(", or |, | or ", text.rpartition(": ")[2].removesuffix("."))
    assert sorted(choice.partition(":")[0] for choice in listed) == sorted(names)
