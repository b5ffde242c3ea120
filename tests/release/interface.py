"""What a program may rely on, as facts: commands, JSON keys, routes and Python signatures."""

import inspect
import re
import time
from collections.abc import Sequence
from enum import Enum
from operator import attrgetter
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer
from fastapi.testclient import TestClient
from stored_data import DATABASE, PATTERN, ask, empty_folder, made_up_patterns, populate

import rifflelab
from rifflelab.cli.main import app
from rifflelab.web.app import create_app
from rifflelab.web.guard import Access

REQUIRED = "requires "
"""The one kind of fact that may be dropped later, and may not be added."""


def commands():
    root = typer.main.get_command(app)
    named = {"rifflelab": root} | {f"rifflelab {name}": one for name, one in root.commands.items()}
    return {name: list(_command_facts(command)) for name, command in named.items()}


def _command_facts(command):
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
        for spelling in spellings:
            if parameter.required:
                yield REQUIRED + spelling
            yield from (f"{spelling} {fact}" for fact in _parameter_facts(parameter))


def _parameter_facts(parameter):
    kind = parameter.type_descriptor.annotation
    if get_origin(kind) is list:
        (kind,) = get_args(kind)
    if getattr(parameter, "is_flag", False):
        yield "takes no value"
    elif get_origin(kind) is Literal or issubclass(kind, Enum):
        yield from (f"takes {_plain(choice)!r}" for choice in get_args(kind) or kind)
    else:
        yield f"takes {kind.__name__}"
    if parameter.multiple or parameter.nargs == -1:
        yield "may be repeated"
    if not parameter.required:
        yield f"defaults to {_plain(parameter.default)!r}"
    if parameter.envvar:
        yield f"is read from {parameter.envvar}"


def _plain(value):
    return value.value if isinstance(value, Enum) else value


TRICKS = (
    "premo",
    "premo-stage",
    "lone-card",
    "card-reading",
    "long-distance",
    "guessing",
    "new-age",
    "gilbreath",
)
JSON_COMMANDS = (
    "list",
    "list me",
    "list me --removed",
    "show 48",
    "fit me --check",
    "compare me trainee",
    "rank",
    "history me",
    "demo",
    "report me -o me.html",
    "mix --under me --riffles 2 --measure all --advise",
    "mix --cards 8 --riffles 3 --measure all",
    "mix --under me --riffles 5 --prove --work 0.05",
    "mix --under dealer --cards 16 --routine riffle,cut --repeats 1",
    "mix --cards 8 --routine faro --repeats 1",
    *(f"trick {name} --cards 12 --riffles 2 --trials 100 --alone" for name in TRICKS),
    "trick half-in-the-bag --riffles 0-1 --trials 100 --alone",
    "trick half-in-the-bag --classes 3 --riffles 0 --trials 100 --alone",
    "deal pair --riffles 2 --trials 1000",
    "deal keepable --cards 20 --lands 8 --players 2 --seat each --riffles 2 --precision 0.05",
    "find 1 9 12 2 10 3 4 11 5 13 6 14 7 15 8 16",
    "stack",
    "stack mnemonica",
    "stack half-in-the-bag",
    "export -o copy.csv",
    "backup copy.db",
    # These change the database, so they come last.
    "record me --read top-first --top L",
    f"add me {PATTERN}",
    "add me '1 9 2 10 3 11 4 12 5 13 6 14 7 15 8 16' --start numbered",
    "import class.csv --dry-run",
    "import spoilt.txt --shuffler me --skip-bad",
    f"edit 1 {PATTERN}",
    "edit --sitting 1 --reverse",
    "remove 2",
    "restore 2",
    "rename trainee dealer-to-be",
)


def json_keys():
    populate()
    Path("spoilt.txt").write_text(f"{PATTERN}\n{PATTERN[1:]}\n", encoding="utf-8")
    return {command: key_paths(ask(command, f"{PATTERN}\n")) for command in JSON_COMMANDS}


def key_paths(document):
    """Every key, at any depth, as `results[].model`."""

    def under(path, value):
        if isinstance(value, dict):
            for key, inner in value.items():
                yield f"{path}.{key}"
                yield from under(f"{path}.{key}", inner)
        elif isinstance(value, list):
            for inner in value:
                yield from under(f"{path}[]", inner)

    return sorted({path.removeprefix(".") for path in under("", document)})


# The browser app

HOME = "http://127.0.0.1:8052"
PAGES = (
    "/",
    "/record",
    "/record?who=me",
    "/upload",
    "/recordings?who=me",
    "/recordings?who=me&removed=1",
    "/recordings/1",
    "/recordings/47",
    "/recordings/49",
    "/sittings/1",
    "/hands?who=me",
    "/compare",
    "/try/mix",
    "/try/trick",
    "/try/deal",
    "/find?under=dealer",
    "/find/spread",
)


def web():
    populate()
    site = create_app(Path(DATABASE).resolve(), Access(("127.0.0.1",), 8052))
    facts = {
        "routes": sorted(
            f"{method.upper()} {re.sub('{.*?}', '{}', path)}"
            for path, methods in site.openapi()["paths"].items()
            for method in methods
        )
    }
    with TestClient(site, HOME, headers={"Origin": HOME}) as client:
        for route, reply in _json_replies(client):
            facts[f"JSON of {route}"] = key_paths(reply)
        for page in PAGES:
            html = client.get(page).raise_for_status().text
            names = re.findall(r'<(?:input|select|textarea|button)\b[^>]*?\sname="(.*?)"', html)
            facts[f"fields of {page}"] = sorted(set(names))
    return facts


def _json_replies(client):
    def get(path):
        return client.get(path).raise_for_status().json()

    def post(path, **form):
        return client.post(path, data=form).raise_for_status().json()

    def job_of(page):
        return re.search(r'data-(?:job|laid)="(\w+)"', client.get(page).text)[1]

    yield "POST /record", post("/record", who="me", text=PATTERN, key="0" * 32)
    yield "POST /record/{}/undo", post("/record/2/undo")

    long_work = job_of("/try/mix?ask=1&under=dealer&budget=600")
    yield "GET /jobs/{}, unfinished", get(f"/jobs/{long_work}")
    yield "POST /jobs/{}/cancel", post(f"/jobs/{long_work}/cancel")

    table, deadline = job_of("/find"), time.monotonic() + 300
    while "html" not in (status := get(f"/jobs/{table}")):
        assert time.monotonic() < deadline, f"the table was never laid: {status}"
        time.sleep(0.05)
    yield "GET /jobs/{}, finished", status
    deck = re.search(r'data-start="(.*?)"', status["html"])[1]
    yield "POST /find/{}/riffle", post(f"/find/{table}/riffle", deck=deck, cut="26")
    yield "POST /find/{}/move", post(f"/find/{table}/move", deck=deck)


# Python

METHODS = (
    "Fit.estimate",
    "Fit.to_frame",
    "RiffleModel.cut_weights",
    "RiffleModel.first_log_odds",
    "RiffleModel.switch_log_odds",
    "RiffleModel.neatness_mixture",
)


def python():
    facts = {"rifflelab.__all__": sorted(rifflelab.__all__)}
    for name in [*rifflelab.__all__, *METHODS]:
        if name != "Refusal":  # a built-in exception has no signature
            facts[f"rifflelab.{name}"] = list(signature_facts(attrgetter(name)(rifflelab)))
    refusal = rifflelab.Refusal("why")
    facts["Refusal('why')"] = [
        f"is a ValueError: {isinstance(refusal, ValueError)}",
        f"reads {str(refusal)!r}",
    ]
    for subject, result, attributes in _results():
        facts[subject] = list(_result_facts(result, attributes.split()))
    return facts


def signature_facts(function):
    """The order of keyword-only parameters is left out, since no caller can depend on it."""
    for place, one in enumerate(inspect.signature(function).parameters.values(), 1):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            yield f"takes any {one.kind.description} arguments"
            continue
        if one.kind is not one.KEYWORD_ONLY:
            yield f"{one.name} is argument {place}"
        if one.kind is not one.POSITIONAL_ONLY:
            yield f"{one.name} is a keyword"
        if one.default is one.empty:
            yield REQUIRED + one.name
        else:
            yield f"{one.name} defaults to {one.default!r}"


def _results():
    """What the manual's examples return, each with the attributes that the manual names."""
    drops = []

    class Biased(rifflelab.RiffleModel):
        name = "biased"
        priors = {"lean": (0.0, 1.5)}  # noqa: RUF012

        def switch_log_odds(self, drop):
            drops[:] = [drop]
            return drop.gsr_log_odds + self["lean"] * (2 * drop.from_top - 1)

    fit = rifflelab.fit(made_up_patterns(6, 0.8, seed=0), name="me", extra_models=[Biased])
    shares = "drops.packet_shares.0"
    yield (
        "a fit",
        fit,
        "best models drops cuts is_gsr is_dealer checks cautions "
        f"{shares}.value {shares}.low {shares}.high",
    )
    yield "an estimate", fit.estimate("clump"), "model.coefficients uncertainty notes cautions"
    yield "a model of one's own", fit.estimate("biased").model, "name priors coefficients"
    yield (
        "a drop",
        drops[0],
        "from_top packet top_left bottom_left this_left other_left left gsr_log_odds cards",
    )
    trick = rifflelab.trick("premo", [fit, "gsr"], riffles="1-2", trials=100)
    yield "a trick", trick, "notes cautions"
    mix = rifflelab.mix(Biased(lean=0.5), cards=8, riffles=2, measure="all", advise=True)
    yield (
        "a mix",
        mix,
        "notes cautions verdicts.0.at_least verdicts.0.enough results.0.advice.remedy",
    )
    events = ["pair", lambda hand: hand[0][-1] == hand[1][-1]]
    deal = rifflelab.deal(events, fit, cards=52, hand=5, riffles=2, trials=1000)
    yield "a deal", deal, "notes cautions"


def _result_facts(result, attributes):
    for path in attributes:
        value = result
        try:
            for step in path.split("."):
                value = value[int(step)] if step.isdigit() else getattr(value, step)
        except AttributeError:
            continue
        yield f"has .{path}"
        if path in ("notes", "cautions"):
            is_sequence = isinstance(value, Sequence) and not isinstance(value, str)
            holds = is_sequence and all(isinstance(text, str) for text in value)
            yield f".{path} is a sequence of str: {holds}"
    if hasattr(result, "to_frame"):
        yield from (f"to_frame() has {column}" for column in result.to_frame().columns)
    if hasattr(result, "_repr_html_"):
        yield "shows in a notebook"


PARTS = {"commands": commands, "json": json_keys, "web": web, "python": python}


def facts_of(part):
    with empty_folder():
        return PARTS[part]()
