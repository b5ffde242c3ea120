"""Every way to an order, one by one: the plain twin of the listing in `fitting/evidence.py`."""

from itertools import combinations_with_replacement

from rifflelab.models.threads import patterns_of_labels, thread_numbers


def ways_to(order, riffles):
    """Every sequence of patterns that makes `order`, first riffle first."""
    numbers = thread_numbers(order)
    spare_labels = 2**riffles - numbers[-1] - 1
    if spare_labels < 0:
        return
    for rises in combinations_with_replacement(range(len(order) + 1), spare_labels):
        labels = [numbers[card] + sum(rise <= card for rise in rises) for card in order]
        yield patterns_of_labels(labels, riffles)
