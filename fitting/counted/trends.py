"""Change in the share of single cards: from sitting to sitting, and within a sitting."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from rifflelab.fitting.counted.describe import count_packets
from rifflelab.fitting.evidence import Evidence
from rifflelab.models.interval import LEVEL, Interval

MIN_SITTINGS = 3
MIN_SPARE_RECORDINGS = 5


def singles_by_recording(sittings: Sequence[Evidence]) -> pd.DataFrame:
    """One row for each recording of riffles, in the order made."""
    frames = []
    for number, evidence in enumerate(sittings):
        counts = count_packets(evidence.patterns)
        columns = {
            "sitting": number,
            "riffles": evidence.riffles,
            "singles": evidence.totals(counts.singles),
            "packets": evidence.totals(counts.packets),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True).query("riffles > 0")


def change_per_sitting(recordings: pd.DataFrame) -> Interval | None:
    """Each sitting counts once, because a good day is not progress."""
    sittings = recordings.groupby("sitting").sum()
    if len(sittings) < MIN_SITTINGS:
        return None
    frame = pd.DataFrame(
        {"share": sittings["singles"] / sittings["packets"], "when": np.arange(len(sittings))}
    )
    return _slope(frame - frame.mean(), means_removed=1)


def change_per_ten_riffles(recordings: pd.DataFrame) -> Interval | None:
    """Within sittings: each is compared only with itself."""
    frame = pd.DataFrame(
        {
            "share": recordings["singles"] / recordings["packets"],
            "when": recordings.groupby("sitting")["riffles"].cumsum() / 10,
        }
    )
    sittings = recordings["sitting"].nunique()
    if len(frame) - sittings - 1 < MIN_SPARE_RECORDINGS:
        return None
    return _slope(frame - frame.groupby(recordings["sitting"]).transform("mean"), sittings)


def _slope(centred: pd.DataFrame, means_removed: int) -> Interval:
    # Rounding stops float noise in identical riffles from passing for a trend.
    regression = OLS(centred["share"].round(12).to_numpy(), centred["when"].to_numpy())
    regression.df_resid = len(centred) - means_removed - 1
    line = regression.fit()
    low, high = line.conf_int(1 - LEVEL)[0]
    return Interval(float(line.params[0]), float(low), float(high))
