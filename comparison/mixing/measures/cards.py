"""How well mixed one card is, if nobody cares about the rest."""

from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy


def single_cards(study: MixingStudy, count: int) -> Figures:
    mixing = study.after(count)
    return {
        "top_card_distance": Figure.computed(mixing.top.distance),
        "bottom_card_distance": Figure.computed(mixing.bottom.distance),
        "any_card_distance": Figure.computed(mixing.worst_card_distance),
    }
