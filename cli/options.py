"""What all commands share: a few options, and the spelling out of option groups as flags."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, get_args, get_origin

import typer

from rifflelab.models.options import OptionGroup, typed_as
from rifflelab.report.voices import TERMINAL

Who = Annotated[str, typer.Argument(metavar="WHO", help="The shuffler's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]


def database(context: typer.Context) -> Path:
    """The file that `--db`, RIFFLELAB_DB or the user's data folder names."""
    path: Path = context.obj
    return path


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
            flags = [flag for flag in _flags(kind) if flag.name not in mark.names]
            groups[name] = kind, flags
            parameters += flags
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**given: object) -> None:
        gathered = {
            name: group(**{flag.name: given.pop(flag.name) for flag in flags})
            for name, (group, flags) in groups.items()
        }
        command(**given, **gathered)

    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _flags(group: type[OptionGroup]) -> Iterator[Parameter]:
    spelt = {each.name: TERMINAL.option(each.name) for each in fields(group)}
    for each in fields(group):
        flag = typer.Option(
            spelt[each.name],
            metavar=each.metadata["metavar"],
            help=each.metadata["help"].format_map(spelt),
            rich_help_panel=group.heading,
            case_sensitive=False,
        )
        hint = Annotated[typed_as(each), flag]  # type: ignore[valid-type]
        yield Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=hint)
