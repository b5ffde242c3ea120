"""`verdict`, `fit`, `fit-class`, `audit`, `compare`, `mix`, `history` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli import analysis_options as shared
from rifflelab.cli.analysis_options import (
    FiltersButSize,
    answer_side_by_side,
    check_only_for_riffles,
    draw,
    lab_for,
    plot_file,
)
from rifflelab.cli.options import AsJson, Except, Who, argument, flag, switch
from rifflelab.cli.output import answer, warn
from rifflelab.models.options import ROUTINE_HELP, FilterOptions, ProofOptions, ShuffleOptions
from rifflelab.models.shuffles import RIFFLE
from rifflelab.models.user_files import user_path
from rifflelab.workflows.context.budget import budget_of, ended_by_ctrl_c


def verdict(
    context: typer.Context,
    who: Annotated[
        str, typer.Argument(metavar="WHO", help="A shuffler's name, or a model such as dealer.")
    ],
    *,
    shuffle: str | None = shared.SHUFFLE,
    cards: int | None = shared.CARDS,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Say how many riffles you need, what gives your deck away, and what to change."""
    with lab_for(context, seed, filters, cards) as lab:
        from rifflelab.report.analysis.packets.verdict import (
            packet_verdict_document,
            packet_verdict_page,
        )
        from rifflelab.report.analysis.scope import filters_in_words
        from rifflelab.report.analysis.verdict import verdict_document, verdict_page
        from rifflelab.workflows.analysis.verdict import VerdictAnswer, ask_verdict

        found, scope = ask_verdict(who, lab, shuffle), filters_in_words(filters)
    if isinstance(found, VerdictAnswer):
        answer(as_json, verdict_page(found, scope), verdict_document(found))
    else:
        answer(as_json, packet_verdict_page(found, scope), packet_verdict_document(found))


def fit(
    context: typer.Context,
    who: Who,
    check: bool = switch("--check", "Show the best model's predictions and coefficients."),
    save: Path | None = flag("FILE", "Save the best model, for --under file:FILE."),
    plot: Path | None = shared.PLOT,
    *,
    shuffle: str | None = shared.SHUFFLE,
    filters: FilterOptions,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Describe a shuffler's packets and cut, and find the model that fits best."""
    plot = plot_file(plot)
    with lab_for(context, seed, filters) as lab:
        from rifflelab.models import model_file
        from rifflelab.report.analysis.fit import fit_document, fit_page
        from rifflelab.report.analysis.packets.fit import packet_fit_document, packet_fit_page
        from rifflelab.workflows.analysis.fit import PersonFit
        from rifflelab.workflows.context.resolve import hands_of

        shuffle = lab.shuffle_meant(who, shuffle)
        found = lab.fit(who) if shuffle == RIFFLE else lab.fit_packets(who, shuffle)
        if isinstance(found, PersonFit):
            page, document = fit_page(found, with_checks=check), fit_document(found)
        else:
            page, document = packet_fit_page(found, check), packet_fit_document(found)
        hands = hands_of(who, lab) if save else None
    if save and hands:
        model_file.save(hands, user_path(save))
        what = f"the {found.best} model" if isinstance(found, PersonFit) else "the hands"
        warn(f"Saved {what}. Use it with --under file:{save}")
    answer(as_json, page, document)
    if plot:
        from rifflelab.report.plots.habits import fit_charts
        from rifflelab.report.plots.shuffles import breaks_chart

        charts = fit_charts(found) if isinstance(found, PersonFit) else [breaks_chart(found)]
        draw(charts, found.cautions, plot)


def audit(
    context: typer.Context,
    who: Who,
    shuffle: str | None = flag(
        "KIND", "Such as wash. Without it, the commonest that has no model."
    ),
    plot: Path | None = shared.PLOT,
    *,
    filters: FilterOptions,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Test whether a wash, a machine or any other shuffle can be told from random."""
    plot = plot_file(plot)
    with lab_for(context, seed, filters) as lab:
        from rifflelab.report.analysis.audit import audit_document, audit_page
        from rifflelab.workflows.analysis.audit import ask_audit

        found = ask_audit(who, shuffle, lab)
    answer(as_json, audit_page(found), audit_document(found))
    if plot:
        from rifflelab.report.plots.shuffles import audit_chart

        draw([audit_chart(found.audit)], found.cautions, plot)


def fit_class(
    context: typer.Context,
    names: list[str] | None = argument("WHO", "Without names, everyone."),
    *,
    filters: FilterOptions,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Fit several people together, each borrowing from the rest."""
    with lab_for(context, seed, filters) as lab:
        from rifflelab.report.analysis.classes.class_fit import class_document, class_page
        from rifflelab.workflows.analysis.classes.class_fit import fit_class

        found = fit_class(names or [], lab)
    answer(as_json, class_page(found), class_document(found))


def compare(
    context: typer.Context,
    who: Who,
    models: list[str] | None = argument("MODEL", shared.MODEL_HELP),
    full: bool = switch("--full", "Show every figure, and the other fitted models' columns."),
    *,
    shuffle: str | None = shared.SHUFFLE,
    shuffles: Annotated[ShuffleOptions, Except("riffles", "repeats", "shuffle")],
    cards: int | None = shared.CARDS,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Set a shuffler beside GSR and a dealer: the verdict, packets, cut and tricks."""
    with lab_for(context, seed, filters, cards) as lab:
        from rifflelab.report.analysis.compare import compare_document, compare_page
        from rifflelab.workflows.analysis.compare import compare
        from rifflelab.workflows.analysis.packets.table import PacketFits, by_person

        shuffle, others = lab.shuffle_meant(who, shuffle), models or []
        if shuffle != RIFFLE:
            check_only_for_riffles(routine=shuffles.routine)
        found = (
            compare(who, others, lab, shuffles, with_other_fits=full or as_json)
            if shuffle == RIFFLE
            else by_person([who, *others], shuffle, lab)
        )
    if isinstance(found, PacketFits):
        answer_side_by_side(as_json, found)
    else:
        answer(as_json, compare_page(found, is_full=full), compare_document(found))


def mix(
    context: typer.Context,
    under: list[str] | None = shared.UNDER,
    *,
    routine: list[str] | None = flag(
        "STEPS", f"Repeat to set several side by side. {ROUTINE_HELP}"
    ),
    shuffles: Annotated[ShuffleOptions, Except("routine")],
    cards: int | None = shared.CARDS,
    decks: int | None = shared.DECKS,
    standard: Path | None = flag("FILE", "Pass or fail by this TOML file's limits on tracking."),
    measure: list[str] | None = flag(
        "NAMES",
        "Also: cards, colours, suits, neighbours, threads, separation, information, "
        "matching, tracking, or all.",
    ),
    among: str | None = flag("N", "Count the matches expected among this many decks (1e20)."),
    advise: bool = switch("--advise", "Find the cheapest change that mends the worst leak."),
    proof: ProofOptions,
    cluster: str | None = shared.CLUSTER,
    plot: Path | None = shared.PLOT,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Measure how far from random a deck is, what gives it away, and what to change.

    For a shoe, it says what can be tracked: rifflelab mix --decks 6 --routine stepladder
    """
    allowed, plot = budget_of(proof), plot_file(plot)
    with ended_by_ctrl_c(allowed), lab_for(context, seed, filters, cards, cluster) as lab:
        from rifflelab.report.analysis.mixing.mix import mix_document, mix_page
        from rifflelab.workflows.analysis.mixing.mix import ask_mix
        from rifflelab.workflows.analysis.mixing.shoe import ProcedureQuestion
        from rifflelab.workflows.context.resolve import resolve_all

        shoe = ProcedureQuestion.asked(shuffles, routine or (), decks, standard)
        lab = shoe.sized(lab)
        estimates, series = resolve_all(under, lab), shoe.procedures[0]
        found = ask_mix(
            estimates, series, lab, measure or (), among, advise, proof.threshold, allowed, shoe
        )
    answer(as_json, mix_page(found), mix_document(found))
    if plot:
        from rifflelab.report.plots.mixing import mix_charts

        draw(mix_charts(found), found.cautions, plot)


def history(
    context: typer.Context,
    who: Who,
    filters: FilterOptions,
    shuffle: str | None = shared.SHUFFLE,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Show progress from sitting to sitting, and tiring within one."""
    with lab_for(context, seed, filters) as lab:
        from rifflelab.report.analysis.history import history_document, history_page
        from rifflelab.workflows.analysis.history import history
        from rifflelab.workflows.analysis.packets.table import PacketFits, by_sitting

        shuffle = lab.shuffle_meant(who, shuffle)
        found = history(who, lab) if shuffle == RIFFLE else by_sitting(who, shuffle, lab)
    if isinstance(found, PacketFits):
        answer_side_by_side(as_json, found)
    else:
        answer(as_json, history_page(found), history_document(found))


def demo(context: typer.Context, seed: int = shared.SEED, as_json: AsJson = False) -> None:
    """Run the whole job on simulated riffles, in a throw-away database."""
    with lab_for(context, seed) as lab:
        from rifflelab.report.analysis.compare import compare_document, demo_page
        from rifflelab.workflows.analysis.compare import demo

        found = demo(lab, with_other_fits=as_json)
    answer(as_json, demo_page(found), compare_document(found))
