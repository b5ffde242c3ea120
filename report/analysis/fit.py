"""`fit` in words, tables and JSON, led by where the hands sit from clumpy to dealer-neat."""

from collections import defaultdict
from dataclasses import asdict, astuple

from rifflelab.fitting import features
from rifflelab.fitting.results import (
    STICKY,
    Check,
    Difference,
    FittedModel,
    HypothesisTest,
    Preference,
    RuledOut,
)
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import riffle_noun, riffles_counted, shuffler_of
from rifflelab.models.refusal import Give, Message
from rifflelab.models.riffles.catalogue import FULLEST
from rifflelab.report.analysis.phrases import measured, technique_clause
from rifflelab.report.blocks.numbers import (
    UNKNOWN,
    cards_with_range,
    marked_percent,
    more_riffles,
    percent,
    percent_with_range,
)
from rifflelab.report.blocks.page import Note, Page, Picture, Table, caution_page, counted, listed
from rifflelab.workflows.analysis.fit import AT_THE_TABLE, PersonFit, summary_records

_PHRASES = {
    features.SINGLES: "single cards are {} of packets, not {}",
    features.PAIRS: "pairs are {} of packets, not {}",
    features.LONGER: "packets of three or more are {} of packets, not {}",
    features.CUT_MEAN: "the average cut is {} cards, not {}",
    features.CUT_SD: "the cut varies by {} cards, not {}",
    features.TOP_STAYS: "the top card stays {} of the time, not {}",
    features.BOTTOM_STAYS: "the bottom card stays {} of the time, not {}",
}
_PLACES = {
    "gsr": "the textbook riffle (GSR)",
    "casual": "a casual shuffler",
    "vegas": "a Las Vegas dealer",
    "dealer": "an 80/18 dealer",
}
_PREFERENCES = {
    Preference.KNOWS_PEOPLE: "it starts from what people's hands are like, which helps most "
    "when riffles are few",
    Preference.FEWEST_BITS: "it has the fewest bits",
    Preference.SIMPLEST: "it is the simplest",
}
_LOWEST, _HIGHEST, _COLUMNS = 0.3, 1.0, 70


def fit_page(fit: PersonFit, *, with_checks: bool = False, with_neatness: bool = True) -> Page:
    page: Page = [" ".join([neatness_sentence(fit), *_sticky_cards(fit)])] * with_neatness
    if fit.drops:
        page.append(neatness_scale(fit.drops.packet_shares[0], fit))
    page.append(_test_sentence("the textbook riffle, GSR", fit.is_gsr))
    if fit.is_dealer:
        page.append(_test_sentence("the 80/18 dealer", fit.is_dealer))
    page += [_habits_table(fit), _selection_sentence(fit), _ranking_table(fit)]
    if with_checks:
        page += [_checks_table(fit), *_coefficient_tables(fit)]
    page += caution_page(fit.cautions)
    if fit.ambiguous_orders:
        page.append(
            Note(
                f"{counted(fit.ambiguous_orders, 'order')} could have come about in several "
                f"ways. Each way counts by its chance under the {FULLEST.name} model."
            )
        )
    if fit.riffles:
        more = more_riffles(fit.riffles, riffle_noun(fit.technique))
        halving = "" if fit.riffles_wanted else f" {more}."  # a caution has asked for more
        page.append(Note(f"Ranges are 95% intervals.{halving}"))
    if not with_checks:
        passed = sum(check.passes for check in fit.checks)
        checked = f"The best model passes {passed} of {len(fit.checks)} checks."
        page.append(Note(Message(checked, Give("check", True, then="to see them"))))
    return page


def fit_document(fit: PersonFit) -> dict[str, object]:
    drops, cuts = fit.drops, fit.cuts
    shares = drops.packet_shares if drops else None
    return {
        "shuffler": fit.name,
        "simulated": fit.simulated,
        "cards": fit.cards,
        "technique": fit.technique,
        "riffles": fit.riffles,
        "recordings": fit.recordings,
        "ambiguous_orders": fit.ambiguous_orders,
        "packets": drops.packets if drops else 0,
        "packet_shares": shares and [share.value for share in shares],
        "packet_shares_low": shares and [share.low for share in shares],
        "packet_shares_high": shares and [share.high for share in shares],
        **flattened({"top_stays": drops.top_stays if drops else None}),
        **flattened({"bottom_stays": drops.bottom_stays if drops else None}),
        "cut": {
            "count": cuts.count if cuts else 0,
            **flattened({"mean": cuts.mean if cuts else None, "sd": cuts.sd if cuts else None}),
        },
        "best": fit.best,
        "choice": fit.choice and asdict(fit.choice),
        "summary": summary_records(fit.fitted(fit.best).coefficients),
        "models": [
            record | {"summary": summary_records(fitted.coefficients)}
            for record, fitted in zip(fit.records(), fit.models, strict=True)
        ],
        "tests": {"gsr": _test_document(fit.is_gsr), "dealer": _test_document(fit.is_dealer)},
        "checks": [{**asdict(check), "passes": check.passes} for check in fit.checks],
        "passing_model": fit.passing_model,
        "odd": [{"id": fit.places[each.index]} | asdict(each) for each in fit.odd],
        "odd_effect": fit.odd_effect and asdict(fit.odd_effect),
        "cautions": fit.cautions,
    }


def _test_document(test: HypothesisTest | None) -> dict[str, object] | None:
    return {"rejected": test.rejected, **asdict(test)} if test else None


def _selection_sentence(fit: PersonFit) -> str:
    tied = [each.name for each in fit.models if each.tied]
    if len(tied) == 1 or fit.choice is None:
        return f"The {fit.best} model predicts these riffles best."
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in fit.choice.ruled_out:
        by_reason[_why_ruled_out(each)].append(each.model)
    ruled_out = "".join(f" {why.format(listed(names))}" for why, names in by_reason.items())
    return (
        f"The models {listed(tied)} tie as predictors.{ruled_out} Of "
        f"{'the rest' if ruled_out else 'these'}, {fit.best} is used: "
        f"{_PREFERENCES[fit.choice.preference]}."
    )


def _why_ruled_out(ruled_out: RuledOut) -> str:
    """With a place for the models' names."""
    if not ruled_out.missed:
        return "The test of GSR, above, rules out {}."
    return f"A check of {AT_THE_TABLE[ruled_out.missed[0]]} is missed by {{}}."


def _test_sentence(hypothesis: str, test: HypothesisTest) -> str:
    p_value = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.2g}"
    if not test.rejected:
        return f"Is this {hypothesis}? It may be: these recordings do not rule it out ({p_value})."
    effects = "; ".join(map(_effect, test.differences[:3]))
    return f"Is this {hypothesis}? No ({p_value}): {effects}."


def _effect(difference: Difference) -> str:
    numbers = (difference.observed, difference.expected)
    return _PHRASES[difference.measure].format(*(_amount(difference.measure, n) for n in numbers))


def _amount(measure: str, number: float, places: int = 0) -> str:
    """`places` are those of a percentage. Cards get one more."""
    return f"{number:.{places + 1}f}" if measure in features.IN_CARDS else percent(number, places)


def _habits_table(fit: PersonFit) -> Table:
    known, dealer = fit.references, fit.references.shares["dealer"]
    rows = []
    if drops := fit.drops:
        (singles, pairs, *_), ends = known.shares["gsr"], known.gsr_end_stays
        for measure, own, textbook, published in (
            (features.SINGLES, drops.packet_shares[0], singles, dealer[0]),
            (features.PAIRS, drops.packet_shares[1], pairs, dealer[1]),
            (features.LONGER, drops.longer_share, 1 - singles - pairs, 1 - sum(dealer)),
            (features.TOP_STAYS, drops.top_stays, ends, None),
            (features.BOTTOM_STAYS, drops.bottom_stays, ends, None),
        ):
            shown = UNKNOWN if published is None else percent(published)
            rows.append([measure, percent_with_range(own, 1), percent(textbook, 1), shown])
    if cuts := fit.cuts:
        for measure, cut, textbook, assumed in zip(
            (features.CUT_MEAN, f"{features.CUT_SD} (sd)"),
            (cuts.mean, cuts.sd),
            known.cut_mean_and_sd["gsr"],
            known.cut_mean_and_sd["dealer"],
            strict=True,
        ):
            rows.append(
                [measure, cards_with_range(cut), f"{textbook:.2f}", f"assumed {assumed:.1f}"]
            )
    standing, technique = measured(fit.simulated), technique_clause(fit.technique)
    return Table(
        ["", f"{fit.name} ({standing})", "GSR (exact)", "dealer (published)"],
        rows,
        title=f"{riffles_counted(fit.riffles, fit.technique)} of {fit.cards} cards{technique}",
    )


def _ranking_table(fit: PersonFit) -> Table:
    def behind(each: FittedModel) -> str:
        if not each.bits_behind:
            return ""
        error = "" if each.bits_behind_error is None else f"±{each.bits_behind_error:.2f}"
        return f"{each.bits_behind:.2f}{error}"

    return Table(
        ["model", "", "bits", "behind ±se", ""],
        [
            [
                each.name,
                each.model.summary,
                f"{each.bits:.2f}",
                behind(each),
                "best" if each.name == fit.best else "tie" if each.tied else "",
            ]
            for each in fit.models
        ],
        title="Surprise at riffles held out of the fit, in bits per riffle: fewer is better",
        text_columns=2,
    )


def _checks_table(fit: PersonFit) -> Table:
    def row(check: Check) -> list[str]:
        numbers = (check.observed, *astuple(check.predicted))
        seen, mean, low, high = (_amount(check.measure, each, 1) for each in numbers)
        return [check.measure, seen, mean, f"{low} to {high}", "" if check.passes else "missed"]

    return Table(
        ["", "recorded", "predicted", "usual range", ""],
        [row(check) for check in fit.checks],
        title=f"The recordings beside what the {fit.best} model predicts (simulated)",
    )


def _coefficient_tables(fit: PersonFit) -> list[Table]:
    """None for GSR, which has no coefficients."""
    rows = [
        [each.name, f"{value:.2f}", f"{each.standard_error:.2f}", f"{low:.2f} to {high:.2f}"]
        for each in fit.fitted(fit.best).coefficients
        for value, low, high in [astuple(each.interval)]
    ]
    title = f"The coefficients of the {fit.best} model (estimated)"
    return [Table(["", "value", "se", "95% interval"], rows, title)] if rows else []


def _landmarks(fit: PersonFit) -> dict[str, float]:
    """Shares of single cards, lowest first."""
    marks = ((name, shares[0]) for name, shares in fit.references.shares.items())
    return dict(sorted(marks, key=lambda mark: mark[1]))


def neatness_sentence(fit: PersonFit) -> str:
    who = shuffler_of(fit.name)
    if fit.drops is None:
        return (
            f"{opening(does(who, 'have'))} recorded only cuts, so nothing is known of the packets."
        )
    singles, marks = fit.drops.packet_shares[0], _landmarks(fit)
    apart = [name for name in marks if fit.differs_in_singles(marks[name], is_gsrs=name == "gsr")]
    below = [name for name in apart if marks[name] < singles.value]
    above = [name for name in apart if marks[name] > singles.value]
    places = [
        f"{word} than {_PLACES[name]}"
        + " (by a test of each drop, which is sharper than that range)" * (marks[name] in singles)
        for word, names in (("neater", below[-1:]), ("clumpier", above[:1]))
        for name in names
    ]
    share = marked_percent(singles, measured(fit.simulated))
    share += f" of {whose(who)} packets are single cards."
    if not places:
        few = riffle_noun(fit.technique, 2)
        return f"{share} There are too few {few} to say whether that is clumpy or neat."
    return f"{share} That is {', and '.join(places)}."


def _sticky_cards(fit: PersonFit) -> list[str]:
    ends = {"bottom": fit.drops.bottom_stays, "top": fit.drops.top_stays} if fit.drops else {}
    return [
        f"{opening(whose(shuffler_of(fit.name)))} {end} card sticks: it stays put in "
        f"{marked_percent(stays, measured(fit.simulated))} of {riffle_noun(fit.technique, 2)}."
        for end, stays in ends.items()
        if stays.value >= STICKY and stays.low > fit.references.gsr_end_stays
    ]


def neatness_scale(singles: Interval, fit: PersonFit) -> Picture:
    def column(share: float) -> int:
        return round(max(share - _LOWEST, 0) / (_HIGHEST - _LOWEST) * _COLUMNS)

    hands = [" "] * column(singles.low) + ["="] * (column(singles.high) - column(singles.low) + 1)
    hands[column(singles.value)] = "#"
    axis, names, shares = ["-"] * (_COLUMNS + 1), "", ""
    for name, share in _landmarks(fit).items():
        axis[column(share)] = "+"
        start = max(column(share) - len(name) // 2, len(names) + 1)
        names = names.ljust(start) + name
        shares = shares.ljust(start) + percent(share).center(len(name))
    axis[:7], axis[-5:] = "clumpy ", " faro"
    return Picture("\n".join(["".join(hands), "".join(axis), names, shares.rstrip()]))
