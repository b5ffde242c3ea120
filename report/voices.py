"""How a mend is worded: as a flag in the terminal, a control on a page, or prose in the report."""

import shlex

from rifflelab.models.options import OPTION_LABELS
from rifflelab.models.refusal import Give, Mend, Narrow, PlainVoice, RunCommand, Voice, values_of

LABELS = OPTION_LABELS | {
    "advise": "Find the cheapest mend",
    "column": "Column of riffles",
    "cut": "Cut",
    "date": "Date",
    "dates": "Dates like 01/02",
    "first": "First packet",
    "labels": "Labels in the file",
    "measure": "More measures",
    "notation": "Notation",
    "read": "End that comes first",
    "seed": "Seed",
    "separated": "Halves prepared, not cut",
    "shuffler": "Shuffler",
    "skip_bad": "Skip bad rows",
    "top": "Top half",
    "trials": "Trials",
    "under": "Hands",
}
"""The options that a page has a control for."""

_FLAGS = {"database": "--db", "executor": "--cluster", "output": "-o"}
_PAGES = {
    "record": "open Record",
    "list": "open Browse",
    "fit": "open My hands",
    "trick": "open Try",
    **dict.fromkeys(("show", "edit", "remove", "restore"), "open it under Browse"),
}


class TerminalVoice(Voice):
    def option(self, option: str) -> str:
        return _FLAGS.get(option) or f"--{option.replace('_', '-')}"

    def give(self, mend: Give) -> str:
        settings = " or ".join(self._setting(mend.option, value) for value in values_of(mend))
        return f"give {settings or f'{mend.how} {self.option(mend.option)}'.lstrip()}"

    def run(self, mend: RunCommand) -> str:
        return f"run `{self.command_line(mend)}`"

    def command_line(self, mend: RunCommand) -> str:
        """One that can be pasted into a shell, whatever a name in it holds."""
        arguments = (shlex.quote(str(argument)) for argument in mend.arguments)
        settings = (self._setting(*setting) for setting in mend.options.items())
        return " ".join(["rifflelab", mend.command, *arguments, *settings])

    def _setting(self, option: str, value: object) -> str:
        if isinstance(value, bool):
            return self.option(option if value else f"no_{option}")
        return f"{self.option(option)} {shlex.quote(str(value))}"


class PageVoice(Voice):
    def offers(self, option: str) -> bool:
        return option in LABELS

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
        return _PAGES.get(mend.command, f"use `rifflelab {mend.command}` in a terminal")


class ReportVoice(PlainVoice):
    """For a file that is sent or printed. Its reader can only ask for one of other recordings."""

    def clause(self, mend: Mend | str) -> str:
        if not isinstance(mend, Narrow):
            return super().clause(mend)
        which = "another" if mend.value is None else mend.value
        what = {"cards": "deck size"}.get(mend.option, mend.option)
        return mend.around(f"ask for a report on {which} {what}")


TERMINAL, PAGE, REPORT = TerminalVoice(), PageVoice(), ReportVoice()
