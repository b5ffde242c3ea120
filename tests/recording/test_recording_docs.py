import re
from pathlib import Path

import pytest
import typer

from rifflelab.cli.main import app
from rifflelab.collect.readers.columns import FIELDS, plain_heading
from rifflelab.models.stacks import stack_names

DOCS = Path(__file__).parents[2] / "docs"
RECORDING = (DOCS / "recording.md").read_text(encoding="utf-8")
FORMATS = (DOCS / "formats.md").read_text(encoding="utf-8")
PHOTOS = (DOCS / "photos.md").read_text(encoding="utf-8")


def recording_commands():
    commands = typer.main.get_command(app).commands
    return {name: each for name, each in commands.items() if each.rich_help_panel == "Record"}


@pytest.mark.parametrize("name", recording_commands())
def test_every_command_and_option_is_in_the_reference(name):
    reference = RECORDING.partition("## Reference")[2]
    assert f"| `{name}" in reference
    reference += FORMATS.partition("## Options")[2].partition("\n## ")[0]
    reference += PHOTOS.partition("## Commands")[2].partition("\n## ")[0]
    for parameter in recording_commands()[name].params:
        for option in (one for one in parameter.opts if one.startswith("--")):
            assert re.search(rf"`(-o FILE, )?{option}[ `]", reference), option


def test_every_heading_and_named_order_is_documented():
    documented = set(map(plain_heading, re.findall("`([^`\n]+)`", FORMATS)))
    assert {name for names in FIELDS.values() for name in names.split()} <= documented
    assert all(f"`{name}`" in RECORDING for name in stack_names())
