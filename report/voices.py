"""How a mend is worded: as a flag in the terminal, a control on a page, or prose in the report."""

import shlex
from dataclasses import dataclass
from statistics import median_high

from rifflelab.collect.choices import NotationOptions, SittingOptions
from rifflelab.models.options import OptionGroup
from rifflelab.models.refusal import (
    ByPlace,
    Give,
    LeaveOut,
    LookAt,
    Mend,
    Message,
    Narrow,
    NarrowOne,
    PlainVoice,
    RunCommand,
    Voice,
    values_of,
)
from rifflelab.report.blocks.page import SCREEN_WIDTH
from rifflelab.report.recording.ruler import how_to_mend, ruler

_GROUPS: list[type[OptionGroup]] = [*OptionGroup.__subclasses__(), NotationOptions, SittingOptions]
LABELS = {each.name: each.metadata["label"] for group in _GROUPS for each in group.controls()} | {
    "advise": "Find the cheapest change",
    "by": "Order by",
    "column": "Column of riffles",
    "dates": "Dates like 01/02",
    "decklist": "Decklist",
    "fill_down": "An empty cell repeats the one above",
    "keep_all": "Read totals, summaries and copies too",
    "labels": "Labels in the file",
    "measure": "More measures",
    "routines": "House routines",
    "runs": "Each riffle runs",
    "seed": "Seed",
    "sheet": "Sheets to read",
    "shuffler": "Shuffler",
    "skip_bad": "Skip bad rows",
    "standard": "House standard",
    "tolerance": "Near enough to random",
    "trials": "Trials",
    "under": "Hands",
    "weekly": "Show week by week",
}
"""The options that some page has a control for."""

_MOST_REPAIRS_IN_A_COLUMN = 12
_FLAGS = {
    "no_was_cut": "--no-cut",
    "database": "--db",
    "executor": "--cluster",
    "output": "-o",
}
_PAGES = {
    "record": "Record",
    "audit": "Audit (under My hands)",
    "fit": "My hands",
    "verdict": "My hands",
    "mix": "Try",
    "trick": "Try",
}
_BUTTONS = {
    "remove": "Remove",
    "restore": "Restore",
    "reverse": "It was read backwards",
    "swap_halves": "The halves were swapped",
}


class TerminalVoice(Voice):
    def repairs(self, message: Message) -> list[str]:
        """Mending by place comes last, so that a long list cannot push it off the screen."""
        lines = super().repairs(message)
        if len(lines) > _MOST_REPAIRS_IN_A_COLUMN:
            lines = _in_columns(lines)
        shown = [mend for mend in message.mends if isinstance(mend, ByPlace)]
        return [*lines, *(f"\n{ruler(one)}\n{how_to_mend(one)}" for one in shown)]

    def clause(self, mend: Mend | str) -> str:
        if isinstance(mend, ByPlace):
            if mend.before_changes:
                return "if another card is wrong too, add that change, by the places below"
            return "if it is a slip, mend it by place, as shown below"
        return super().clause(mend)

    def option(self, option: str) -> str:
        return _FLAGS.get(option) or f"--{option.replace('_', '-')}"

    def give(self, mend: Give) -> str:
        if isinstance(mend, NarrowOne):
            return f"write `{shlex.quote(mend.narrowed_model)}` for the name"
        settings = " or ".join(self._setting(mend.option, value) for value in values_of(mend))
        return f"give {settings or f'{mend.how} {self.option(mend.option)}'.lstrip()}"

    def run(self, mend: RunCommand) -> str:
        return f"run `{self.command_line(mend)}`"

    def command_line(self, mend: RunCommand) -> str:
        """One that can be pasted into a shell, whatever a name in it holds."""
        arguments = (shlex.quote(str(argument)) for argument in mend.arguments)
        flags = {name: self._setting(name, value) for name, value in mend.options.items()}
        words = ["rifflelab", flags.pop("database", ""), mend.command, *arguments, *flags.values()]
        return " ".join(filter(None, words))

    def _setting(self, option: str, value: object) -> str:
        if isinstance(value, bool):
            return self.option(option if value else f"no_{option}")
        return f"{self.option(option)} {shlex.quote(str(value))}"


def _in_columns(lines: list[str]) -> list[str]:
    """Across and then down. A line that is wider than most takes several columns."""
    cells = [line[2:] for line in lines]
    width = median_high(map(len, cells)) + 1
    rows = [""]
    for cell in cells:
        if rows[-1] and len(rows[-1] + cell) > SCREEN_WIDTH:
            rows.append("")
        rows[-1] += cell.ljust((len(cell) // width + 1) * width)
    return [row.rstrip() for row in rows]


@dataclass(frozen=True)
class PageVoice(Voice):
    lacks: tuple[str, ...] = ()
    """Controls that other pages have, and this one does not."""

    def without(self, *options: str) -> "PageVoice":
        return PageVoice(self.lacks + options)

    def only(self, *options: str) -> "PageVoice":
        return self.without(*(option for option in LABELS if option not in options))

    def links(self, message: str) -> dict[str, str]:
        mends = message.mends if isinstance(message, Message) else ()
        ids = (each for mend in mends if isinstance(mend, LookAt) for each in mend.ids)
        return {f"Open #{each}": f"/recordings/{each}" for each in ids}

    def clause(self, mend: Mend | str) -> str:
        if isinstance(mend, LookAt):
            return ""
        if isinstance(mend, NarrowOne) and not self.offers(mend.option):
            return mend.around(f"write {mend.narrowed_model} under “Other hands”")
        if isinstance(mend, Narrow) and mend.option in self.lacks:
            name = f"NAME:{mend.option}={mend.value or '...'}"
            return mend.around(f"write {name} under “Other hands”")
        if isinstance(mend, Give) and mend.option == "carry":
            return mend.around("press “Carry it along the chain”")
        if isinstance(mend, Give | LeaveOut) and mend.option == "prove":
            mend = type(mend)("budget", when=mend.when, then=mend.then)  # that asks for a proof
        return super().clause(mend)

    def offers(self, option: str) -> bool:
        return option in LABELS and option not in self.lacks

    def option(self, option: str) -> str:
        return f"“{LABELS.get(option, option)}”"

    def give(self, mend: Give) -> str:
        control, values = self.option(mend.option), " or ".join(map(str, values_of(mend)))
        if mend.value is True:
            return f"tick {control}"
        if values:
            return f"set {control} to {values}"
        return f"choose {mend.how} {control}" if mend.how else f"fill in {control}"

    def leave_out(self, option: str) -> str:
        return f"clear {self.option(option)}"

    def run(self, mend: RunCommand) -> str:
        if mend.command not in ("list", "show", "edit", *_BUTTONS):
            page = _PAGES.get(mend.command)
            return f"open {page}" if page else ""
        asked = (mend.command, *mend.options)
        steps = [f"press “{_BUTTONS[name]}”" for name in asked if name in _BUTTONS]
        facts = mend.options.keys() & {"date", "deck", "technique", "shuffler", "shuffle"}
        steps += (self.give(Give(name, mend.options[name])) for name in facts)
        steps = steps or ["correct it"] * (mend.command == "edit")
        return " and ".join(["open Browse (under Record)", *steps])


class ReportVoice(PlainVoice):
    """For a file that is sent or printed. Its reader can only ask for one of other recordings."""

    def clause(self, mend: Mend | str) -> str:
        if not isinstance(mend, Narrow):
            return super().clause(mend)
        if isinstance(mend, NarrowOne):
            return mend.around("ask for a report on those sittings")
        which = "another" if mend.value is None else "every"
        what = {"cards": "deck size"}.get(mend.option, mend.option)
        return mend.around(f"ask for a report on {which} {what}")


TERMINAL, PAGE, REPORT = TerminalVoice(), PageVoice(), ReportVoice()
