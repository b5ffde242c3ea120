"""How tall a picture's indices are. The finder knows few sizes, so the picture is tried at many."""

from statistics import median

from PIL import Image

from rifflelab.collect.photo.finding import found_in, largest_factor
from rifflelab.collect.photo.naming import PLAIN, read_at_a_glance
from rifflelab.collect.photo.picture import resized

_FIRST_SIDE, _STEP = 240, 1.8
_LEAST_HEAT, _MOST_TO_READ = 0.4, 120
# A court seen very small can pass for a few indices, so a few do not end the search early.
_FEW, _PLENTY, _USUAL_SIDE = 3, 25, 1500


def index_height_in(picture: Image.Image) -> float | None:
    """The usual one, in pixels, by the size at which most indices can be read."""
    best: list[float] = []
    factor = min(_FIRST_SIDE / max(picture.size), 1)
    while factor <= largest_factor(picture):
        sized = resized(picture, factor)
        found = [each for each in found_in(sized) if each.heat > _LEAST_HEAT]
        read = read_at_a_glance(sized, sorted(found, key=lambda one: -one.heat)[:_MOST_TO_READ])
        heights = [one.index.height / factor for one in read if one.clarity > PLAIN]
        if len(heights) > len(best):
            best = heights
        elif len(best) >= (_FEW if max(sized.size) > _USUAL_SIDE else _PLENTY):
            break
        factor *= _STEP
    return median(best) if best else None
