"""One random draw of every free symbol, and a record of what was met while using it."""

import zlib
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
from mpmath import mp, mpf

from logitbook.equations.arithmetic import Value, each
from logitbook.equations.errors import NotANumberError
from logitbook.equations.kinds import Dice, Kind
from logitbook.equations.namespace import Namespace
from logitbook.equations.tree import Key, Node, Symbol

# n, d and K differ from each other and from d - 1 and K - 1, so a wrong axis cannot hide.
SIZES = [(7, 3, 5), (8, 5, 3), (6, 3, 5)]
SIZE_KEYS = {name: Symbol(name).key for name in ("n", "d", "K")}


class Sample:
    """Sample number `seed`. A symbol's value depends only on the seed and on its own name.

    `usual` replaces the sizes n, d and K. `spend` is told of each number that is computed.
    """

    def __init__(
        self,
        namespace: Namespace,
        seed: int,
        coarse: bool = False,
        usual: tuple[int, int, int] | None = None,
        spend: Callable[[int], None] = lambda count: None,
    ) -> None:
        self.namespace, self.seed, self.coarse, self.spend = namespace, seed, coarse, spend
        self.meanings = dict(namespace.values)
        self.kinds = {
            key: meaning
            for layer in reversed(namespace.values.maps)
            for key, meaning in layer.items()
            if isinstance(meaning, Kind)
        }
        self.sizes = self._sizes(usual or SIZES[seed if seed < len(SIZES) else 0])
        self.pending: set[Key] = set()  # free symbols whose values are being computed
        self.free: dict[Key, Value] = {}
        self.loose: dict[Key, list[str]] = {}  # indices that a definition takes from its user
        self.rough = False  # a value came from double precision
        self.constant = False  # "+ const" was met
        self.branches: dict[tuple[Node, int], set[int]] = {}  # (node, ways) -> ways taken
        self.nudged: Node | None = None  # the printed number to move by half its last digit

    def axes(self, key: Key) -> tuple[str, ...]:
        """The axes with which a name was declared, even if it has since been given a value."""
        return self.kinds[key].axes if key in self.kinds else ()

    def _sizes(self, usual: tuple[int, int, int]) -> dict[str, int]:
        given: dict[str, int] = {}
        for key, meaning in self.meanings.items():
            if isinstance(meaning, list | tuple | np.ndarray):
                given.update(zip(self.axes(key), np.shape(meaning), strict=False))
        for name, key in SIZE_KEYS.items():
            if isinstance(self.meanings.get(key), int):
                given[name] = self.meanings[key]
        for name, size in zip(SIZE_KEYS, usual, strict=True):
            while name not in given and size in given.values():
                size += 1
            given.setdefault(name, size)
        return {name: given[name] for name in SIZE_KEYS}

    def draw(self, key: Key, kind: Kind, read: Callable[..., Any], again: bool = False) -> Value:
        """The symbol's value, or with `again` a second and independent one."""
        name = zlib.crc32(repr((key, again)).encode())
        rng = np.random.default_rng([self.seed, name])
        heads = (np.random.default_rng([self.seed // 2, name, 1]).integers(2) + self.seed) % 2
        scale = 1 if self.seed < len(SIZES) else rng.choice([0.05, 0.3, 1, 3])
        shape = tuple(self.sizes.get(axis) or int(read(axis)) for axis in kind.axes)
        dice = Dice(rng, bool(heads), scale, self.coarse, min(self.seed, 2), read)
        return self.adopt(kind.draw(dice, shape), exact=True)

    def adopt(self, value: object, exact: bool = False) -> Value:
        """Python's numbers as ours. A short decimal is exact; a long one is rough."""

        def number(entry: Any) -> mpf:
            if not isinstance(entry, mpf):
                text = repr(float(entry))
                self.rough |= not exact and len(Decimal(text).normalize().as_tuple().digits) > 12
                entry = mpf(text)
            if not mp.isfinite(entry):
                raise NotANumberError(f"the spec supplies {entry}")
            return entry

        if isinstance(value, set | frozenset):
            return frozenset(map(number, value))
        return each(number, np.asarray(value, dtype=object)[()])

    def took(self, node: Node, way: int, ways: int = 2) -> None:
        """Note which way a branching node went."""
        self.branches.setdefault((node, ways), set()).add(way)
