"""The features of a fit, and the designs that suit their size and the way they are stored."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitbook.arrays import Mask, Vector
from logitbook.fitting.memory import require_room_for_copy
from logitbook.frames import is_dask, is_sparse
from logitbook.model import Penalty
from logitbook.model.chunked import CentredLate, Chunked, Distributed
from logitbook.model.coordinates import Coordinates
from logitbook.model.designs import FEW_COLUMNS, Dense, Design
from logitbook.model.sparse import Sparse
from logitbook.passes import Survey, survey
from logitbook.storage import Features


@dataclass(frozen=True, eq=False)
class Columns:
    """The `features` of the caller's rows that are `kept`, after a column of ones or not.

    `roundings` holds the relative error with which the caller stored each feature.
    """

    features: Features
    has_intercept: bool
    roundings: Vector
    kept: Mask

    @cached_property
    def scaled(self) -> Coordinates:
        """The coordinates of a fit without a penalty, in which the units make no difference."""
        return self._coordinates(penalised=False)

    @cached_property
    def centred(self) -> Coordinates:
        """The coordinates of a penalised fit. Scaling would change the penalty."""
        return self._coordinates(penalised=True)

    def design(self, penalty: Penalty | None = None, many: bool = False) -> Design:
        """The design for this penalty, and for two classes or `many`. A path makes it once."""
        key = penalised, copied = bool(penalty and penalty.strength), self._is_copied(penalty, many)
        if key not in self._designs:
            self._designs[key] = self._design(self.centred if penalised else self.scaled, copied)
        return self._designs[key]

    def _is_copied(self, penalty: Penalty | None, many: bool) -> bool:
        """Whether a copy of X repays its making: by quicker steps, or quicker choice of columns."""
        if not isinstance(self.features, np.ndarray):
            return False
        is_wide = self.has_intercept + self.features.shape[1] > FEW_COLUMNS
        if is_wide and penalty and penalty.l2 and not penalty.l1:
            return False
        return many or not Chunked.suits(self.features)

    def _design(self, frame: Coordinates, copied: bool) -> Design:
        if copied:
            require_room_for_copy(*self.features.shape)
            return Dense(frame.columns(self.features))
        if is_sparse(self.features):
            return Sparse.of(self.features, frame)
        if is_dask(self.features):
            return Distributed(self.features, frame, self.survey)
        return (Chunked if frame.is_far else CentredLate)(self.features, frame)

    def _coordinates(self, penalised: bool) -> Coordinates:
        if not is_dask(self.features):
            return Coordinates.of(self.features, self.has_intercept, penalised=penalised)
        sample, _, ends = self.survey
        return Coordinates.of(sample, self.has_intercept, penalised=penalised, ends=ends)

    @cached_property
    def survey(self) -> Survey:
        """The first pass over a Dask array, which checks its values too."""
        numbers = range(len(self.kept)) if self.kept.all() else np.flatnonzero(self.kept)
        return survey(self.features, numbers)

    @cached_property
    def _designs(self) -> dict[tuple[bool, bool], Design]:
        return {}
