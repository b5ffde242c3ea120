"""How commands declare their flags and arguments, singly or by the group."""
# ruff: noqa: ANN401

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from rifflelab.models.options import OptionGroup, typed_as
from rifflelab.report.voices import TERMINAL

Who = Annotated[str, typer.Argument(metavar="WHO", help="The shuffler's name.")]
# An empty metavar keeps `<bool>` out of the help, where it would seem to ask for a value.
AsJson = Annotated[
    bool, typer.Option("--json", metavar="", help="Print only JSON on standard output.")
]


def database(context: typer.Context) -> Path:
    """The file that `--db`, RIFFLELAB_DB or the user's data folder names."""
    path: Path = context.obj
    return path


def flag(metavar: str | None, text: str, *names: str, default: object = None, **more: Any) -> Any:
    """A parameter's default that makes it a flag. A choice may be typed in any case."""
    metavar = metavar or ""
    return typer.Option(default, *names, metavar=metavar, help=text, case_sensitive=False, **more)


def switch(name: str, text: str, **more: Any) -> Any:
    return typer.Option(False, name, metavar="", help=text, **more)


YES = switch("--yes", "Take what is read in pictures as right, without asking.")


def argument(metavar: str, text: str, *, required: bool = False, **more: Any) -> Any:
    """`metavar` is the bare name: the usage line adds the brackets and the dots."""
    return typer.Argument(... if required else None, metavar=metavar, help=text, **more)


class Except:
    """`Annotated[Group, Except("cut")]` is the group, for a command that has no such flag."""

    def __init__(self, *names: str) -> None:
        self.names = names


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees a flag for each option of a group, and the command receives the group."""
    parameters: list[Parameter] = []
    groups: dict[str, tuple[type[OptionGroup], list[Parameter]]] = {}
    for name, parameter in signature(command).parameters.items():
        hint = parameter.annotation
        kind, mark = get_args(hint) if get_origin(hint) is Annotated else (hint, Except())
        if isinstance(kind, type) and issubclass(kind, OptionGroup):
            flags = [each for each in _flags(kind) if each.name not in mark.names]
            groups[name] = kind, flags
            parameters += flags
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**given: object) -> None:
        gathered = {
            name: group(**{each.name: given.pop(each.name) for each in flags})
            for name, (group, flags) in groups.items()
        }
        command(**given, **gathered)

    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _flags(group: type[OptionGroup]) -> Iterator[Parameter]:
    spelt = {each.name: TERMINAL.option(each.name) for each in fields(group)}
    for each in fields(group):
        text, panel = each.metadata["help"].format_map(spelt), group.heading
        made = flag(
            each.metadata["metavar"],
            text,
            spelt[each.name],
            default=each.default,
            rich_help_panel=panel,
        )
        kind = list[str] if each.metadata["repeats"] else typed_as(each)
        yield Parameter(each.name, Parameter.KEYWORD_ONLY, default=made, annotation=kind)
