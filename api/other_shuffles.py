"""Shuffles that are no riffles: `fit_packets` learns a packet shuffle, and `audit` tests any."""

from collections.abc import Iterable
from numbers import Integral

from rifflelab.hands import lab_on
from rifflelab.models.packets.restacking import restacked
from rifflelab.models.pattern import checked_size
from rifflelab.models.recording import SeenShuffle
from rifflelab.models.refusal import Give, LeaveOut, Refusal
from rifflelab.models.shuffles import CUT, OVERHAND, shuffle_named
from rifflelab.report.analysis.audit import audit_lines
from rifflelab.values import Database, check_one_size, is_list, items_of
from rifflelab.workflows.analysis.audit import AuditAnswer, ask_audit, audit_orders
from rifflelab.workflows.analysis.packets.fit import PacketFit
from rifflelab.workflows.context.lab import Lab, checked_packet_shuffle
from rifflelab.workflows.recording.browsing import check_exists


class ShuffleAudit(AuditAnswer):
    """Print it for the three lines that a card player reads. `to_frame()` has a row a sign."""

    @property
    def p_value(self) -> float:
        """For all the signs together. At 0.05 or under, the shuffle is told from random."""
        return self.audit.p_value

    @property
    def signs(self) -> list[str]:
        """Those that gave it away, clearest first."""
        return [test.sign.value for test in self.audit.giveaways]

    def __str__(self) -> str:
        return "\n".join([*audit_lines(self), *(f"Caution: {each}" for each in self.cautions)])


def fit_packets(
    packets: str | Iterable[Iterable[int]],
    *,
    shuffle: str = OVERHAND,
    name: str = "fit",
    database: Database | None = None,
    seed: int = 0,
) -> PacketFit:
    """Describe one person's overhands, strips, boxes or cuts, and fit a law to them.

    Args:
        packets: A list for each shuffle, of its packets' sizes as they came off the top. Or, with
            `database`, a shuffler's name.
        shuffle: "overhand", "strip", "box" or "cut".
        name: Whose they are, as the answers will call them. A shuffler keeps their own.
        database: The file that holds that shuffler's recordings.
        seed: The same seed gives the same fit.

    Returns:
        A fit with `to_frame()` and `cautions`, which `trick`, `mix` and `deal` take as hands.

    Example:
        >>> rifflelab.fit_packets([[2, 20, 30], [1, 9, 12, 30]]).to_frame().packets_mean.item()
        3.5
    """
    lab = _lab_for(packets, database, seed)
    if isinstance(packets, str):
        return lab.fit_packets(packets, shuffle)
    shuffle, seen = checked_packet_shuffle(name, shuffle), []
    for place, sizes in _lists_of_numbers(packets, "packets"):
        if len(sizes) < 2 or min(sizes) < 1 or (shuffle == CUT and len(sizes) > 2):
            mend = f"Give {'two' if shuffle == CUT else 'two or more'} sizes, each from 1."
            raise Refusal(f"{place} is not the packets of a shuffle.", mend)
        checked_size(sum(sizes))
        seen.append((place, SeenShuffle(restacked(sizes), shuffle)))
    check_one_size([(place, one.cards) for place, one in seen])
    return PacketFit(name, [one for _, one in seen], lab.stream)


def audit(
    orders: str | Iterable[Iterable[int]],
    *,
    shuffle: str | None = None,
    name: str = "me",
    database: Database | None = None,
    seed: int = 0,
) -> ShuffleAudit:
    """Test whether some shuffles can be told from random. It needs no model of them.

    Args:
        orders: A list for each shuffle: top card first, the place that each card started from,
            counted from 0 or from 1. Or, with `database`, a shuffler's name.
        shuffle: Its name, such as "wash". Without it, a shuffler's commonest that has no model.
        name: Whose they are, as the answer will call them. A shuffler keeps their own.
        database: The file that holds that shuffler's recordings.
        seed: The same seed gives the same p-value.

    Returns:
        An answer with `p_value`, the `signs` that gave the shuffle away, and `to_frame()`.

    Example:
        >>> cut = [*range(26, 52), *range(26)]
        >>> rifflelab.audit([cut]).p_value < 0.001
        True
    """
    lab = _lab_for(orders, database, seed)
    if isinstance(orders, str):
        return ShuffleAudit(**vars(ask_audit(orders, shuffle, lab)))
    read = _lists_of_numbers(orders, "orders")
    for place, order in read:
        checked_size(len(order))
        if sorted(order) not in (list(range(len(order))), list(range(1, len(order) + 1))):
            raise Refusal(f"{place} is not an order.", "Give each starting place once.")
    check_one_size([(place, len(order)) for place, order in read])
    from_zero = [tuple(card - top for card in order) for _, order in read for top in [min(order)]]
    return ShuffleAudit(
        **vars(audit_orders(name, shuffle_named(shuffle or "unnamed"), from_zero, lab))
    )


def _lab_for(given: object, database: Database | None, seed: int) -> Lab:
    lab = lab_on(database, seed)
    if isinstance(given, str) and not lab.database:
        mend = Give("database", "PATH", when="If it is a shuffler's name")
        raise Refusal("That is one string.", "Give a list of numbers for each shuffle.", mend)
    if lab.database and not isinstance(given, str):
        raise Refusal("A database is read only for a shuffler's name.", LeaveOut("database"))
    if lab.database:
        check_exists(lab.database)
    return lab


def _lists_of_numbers(given: object, name: str) -> list[tuple[str, list[int]]]:
    """Each beside its place."""
    lists = []
    for place, each in items_of(given, name):
        items = [item for _, item in items_of(each, place)] if is_list(each) else [None]
        numbers = [int(item) for item in items if isinstance(item, Integral)]
        if len(numbers) < len(items):
            mend = "Give one list for each shuffle, even for one."
            raise Refusal(f"{place} is not a list of whole numbers.", mend)
        lists.append((place, numbers))
    if not lists:
        raise Refusal(f"There are no {name}.", "Give those of at least one shuffle.")
    return lists
