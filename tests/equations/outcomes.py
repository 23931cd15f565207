"""Distributions that more than one spec takes expectations over."""

from itertools import product
from math import prod


def independent_labels(probabilities):
    """Every list of labels, after its probability."""
    for labels in product((0, 1), repeat=len(probabilities)):
        yield prod(p if y else 1 - p for p, y in zip(probabilities, labels, strict=True)), labels


def two_labels(first, given_one, given_zero):
    """Every pair of a label and a second one that depends on it, after the pair's probability."""
    for y, second in ((1, given_one), (0, given_zero)):
        for chance, (x,) in independent_labels([second]):
            yield chance * (first if y else 1 - first), y, x
