"""The names of what is measured in riffles, as users read them."""

SINGLES = "single cards"
PAIRS = "pairs"
LONGER = "packets of 3 or more"
CUT_MEAN = "average cut"
CUT_SD = "spread of the cut"
FIRST_PACKET = "first packet to fall"
LAST_PACKET = "last packet to fall"
TOP_STAYS = "top card stays"
BOTTOM_STAYS = "bottom card stays"
NEATNESS_SD = "spread of neatness"
EQUAL_NEIGHBOURS = "equal packets in a row"

# Of one riffle.
CUT = "cut"
MEAN_PACKET = "average packet"
LONGEST_PACKET = "longest packet"

IN_CARDS = frozenset(
    {CUT_MEAN, CUT_SD, FIRST_PACKET, LAST_PACKET, CUT, MEAN_PACKET, LONGEST_PACKET}
)
"""The rest are shares, from 0 to 1."""
