"""From texts to a sparse design matrix: counts of words, tf-idf and hashing.

A row is a list of tokens, such as words. Column 0 of every matrix here is the intercept's ones.
"""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from logitbook.arrays import Vector, checked_count
from logitbook.learning.sparse import SparseMatrix

Rows = Iterable[Sequence[str]]


def words(text: str) -> list[str]:
    """The runs of letters, in lower case. It suits English, and no script without spaces."""
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).lower())


def vocabulary(rows: Rows) -> dict[str, int]:
    """A column for each token, from 1 up, in alphabetical order."""
    tokens = {token for row in _checked(rows) for token in row}
    return {token: j for j, token in enumerate(sorted(tokens), start=1)}


def bag_of_words(rows: Rows, columns: Mapping[str, int]) -> SparseMatrix:
    """How often each token is in each row. A token that has no column is left out."""
    if not all(1 <= j <= len(columns) for j in columns.values()):
        raise ValueError(f"The columns must go from 1 to {len(columns)}, as vocabulary's do.")
    return _counts(rows, columns.get, width=1 + len(columns))


def hashed(rows: Rows, width: int) -> SparseMatrix:
    """The same counts with no vocabulary: a token's own bytes choose its column."""

    def column(token: str) -> int:
        # Not Python's hash(), which changes each time that Python starts.
        return 1 + zlib.crc32(token.encode()) % (width - 1)

    return _counts(rows, column, checked_count(width, "width", least=2))


def idf(counts: SparseMatrix) -> Vector:
    """For each column, the logarithm of n over the number of rows that use it, or 0 if none do."""
    used = np.bincount(counts.columns, minlength=counts.shape[1])
    return np.log(len(counts) / np.where(used, used, len(counts)))


def tf_idf(counts: SparseMatrix, rarity: Vector) -> SparseMatrix:
    """Each count times its column's `idf`, and then each row scaled to length 1. The ones stay."""
    is_token = counts.columns > 0
    values = counts.values * rarity[counts.columns] * is_token
    lengths = np.sqrt(np.bincount(counts.rows, values**2))
    values = values / np.where(lengths, lengths, 1)[counts.rows]
    return replace(counts, values=np.where(is_token, values, counts.values))


def _counts(rows: Rows, column: Callable[[str], int | None], width: int) -> SparseMatrix:
    table = [[0, *filter(None, map(column, row))] for row in _checked(rows)]
    places = np.array([i * width + j for i, row in enumerate(table) for j in row], dtype=np.int64)
    places, counts = np.unique(places, return_counts=True)
    numbers, columns = np.array(np.divmod(places, width), dtype=np.intp)
    return SparseMatrix(numbers, columns, counts.astype(float), (len(table), width))


def _checked(rows: Rows) -> Rows:
    for row in rows:
        if isinstance(row, str):  # whose letters would pass for tokens
            raise TypeError("Each row must be a list of tokens. Pass [words(t) for t in texts].")
        yield row
