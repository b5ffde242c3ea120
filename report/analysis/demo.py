"""`demo`: a fit and a comparison, with what they are made of said first."""

from rifflelab.report.analysis.compare import compare_page
from rifflelab.report.analysis.fit import fit_page
from rifflelab.report.blocks.page import Page, Picture
from rifflelab.workflows.analysis.compare import Comparison
from rifflelab.workflows.analysis.demo import HANDS, RIFFLES, SHUFFLER


def demo_page(comparison: Comparison) -> Page:
    return [
        f"These {RIFFLES} riffles are simulated, from the `{HANDS}` model. They were stored in a "
        "throw-away database, then fitted and compared just as yours would be.",
        Picture(f"$ rifflelab fit {SHUFFLER}"),
        *fit_page(comparison.fit),
        Picture(f"$ rifflelab compare {SHUFFLER}"),
        *compare_page(comparison),
        "Now your own hands:",
        Picture("    rifflelab record me"),
    ]
