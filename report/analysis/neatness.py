"""Where hands sit from clumpy to dealer-neat, by the one figure that every source publishes."""

from rifflelab.models.interval import Interval
from rifflelab.report.blocks.numbers import percent, percent_with_range
from rifflelab.report.blocks.page import Picture
from rifflelab.workflows.analysis.fit import Fit

_PLACES = {
    "gsr": "the textbook riffle (GSR)",
    "casual": "a casual shuffler",
    "vegas": "a Las Vegas dealer",
    "dealer": "an 80/18 dealer",
}
_LOWEST, _HIGHEST, _COLUMNS = 0.3, 1.0, 70


def _landmarks(fit: Fit) -> dict[str, float]:
    """Shares of single cards, lowest first."""
    marks = ((name, shares[0]) for name, shares in fit.references.shares.items())
    return dict(sorted(marks, key=lambda mark: mark[1]))


def neatness_sentence(fit: Fit) -> str:
    if fit.drops is None:
        return f"Only cuts of {fit.name} are recorded, so nothing is known of the packets."
    singles, marks = fit.drops.packet_shares[0], _landmarks(fit)
    apart = [name for name in marks if fit.differs_in_singles(marks[name], is_gsrs=name == "gsr")]
    below = [name for name in apart if marks[name] < singles.value]
    above = [name for name in apart if marks[name] > singles.value]
    places = [
        f"{word} than {_PLACES[name]} at {percent(marks[name])}"
        + " (by a sharper test than that interval)" * (marks[name] in singles)
        for word, names in (("neater", below[-1:]), ("clumpier", above[:1]))
        for name in names
    ]
    return (
        f"{percent_with_range(singles)} of {fit.name}'s packets are single cards: "
        f"{', and '.join(places) or 'too few riffles to say whether that is clumpy or neat'}."
    )


def neatness_scale(singles: Interval, fit: Fit) -> Picture:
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


def neater_or_clumpier(lead: Interval) -> str:
    """For a difference in the share of single cards."""
    if 0 in lead:
        return "not clearly different from"
    return "neater than" if lead.value > 0 else "clumpier than"
