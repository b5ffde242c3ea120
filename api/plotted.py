"""The public `Fit`. It is made here because only the layers above `report/` can draw."""

from typing import TYPE_CHECKING

from rifflelab.workflows.analysis.fit import PersonFit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Fit(PersonFit):
    """One person's riffles of one deck size: described, and fitted by every model.

    `rifflelab.fit` makes one. Pass it to `trick`, `mix` or `deal` to use its best model. Shares
    and the cut have a `.value`, and a 95% interval from `.low` to `.high`.

    Attributes:
        cards: The size of the deck.
        recordings: How many entries were used. A deck order may hold up to three riffles.
        riffles: How many riffles they hold.
        ambiguous_orders: Deck orders that more than one sequence of riffles could have made.
        drops: The `packet_shares` of 1, 2, 3, 4 and 5 or more cards, and how often the top and
            bottom cards stay. None if only cuts were recorded.
        cuts: The `mean` and `sd` of the top half's size. None if no cut was seen.
        models: Every model, best predictor of riffles held out of the fit first.
        best: The name of the model that is used, one of those that tie for the lead.
        is_gsr: The test of "this is the textbook riffle", with `.rejected` and `.p_value`.
        is_dealer: The same for a dealer's 80% single cards and 18% pairs (Aldous and Diaconis
            1986). None if only cuts were recorded.
        checks: Features of the recordings, each beside the range that the best model predicts.
        passing_model: The best model if it passes every check, else another that does, or None.
        repeats: Riffles that are the same, card for card, as an earlier one.
        choice: Why the best model was preferred to the others that tie.
        odd: Recordings that are wildly unlike the rest, each with its `index`. They are still used.
        name: Whose riffles they are.
        technique: How they were riffled, if they came from a database.
        simulated: Whether any of them was simulated, and not measured.
        selection_cautions: Those about which recordings were used. `cautions` has them all.
        odd_effect: What the odd recordings do to the answer, if there are any.
        places: Each recording's id if it came from a database, or else its place in the list.
        sample: The patterns and cuts that were seen.
        laws: Their own way with each packet shuffle in the database, which `estimate` passes on.

    Example:
        >>> me = rifflelab.fit(["TBBTTBTBBTBT", "BTBTTBBTBTTB"], name="me")
        >>> me.riffles, round(me.drops.packet_shares[0].value, 2), me.estimate("clump").name
        (2, 0.67, 'me:clump')
    """

    def plot(self, model: str | None = None) -> "Figure":
        """Draw the packets, the cuts, every riffle, and a model's coefficients, with any cautions.

        Args:
            model: Whose coefficients, such as "rhythm". Without one, the best model's.

        Returns:
            A pyplot figure, for `savefig` or `pyplot.show`.

        Example:
            >>> rifflelab.fit(["TBBTTBTBBTBT", "BTBTTBBTBTTB"]).plot().savefig("fit.png")
        """
        from matplotlib import pyplot

        from rifflelab.report.plots.habits import coefficients_chart, fit_charts
        from rifflelab.report.plots.render import figure_of

        coefficients = coefficients_chart(self.fitted(model or self.best))
        charts = [*fit_charts(self), *filter(None, [coefficients])]
        return figure_of(charts, self.cautions, pyplot.figure)
