"""Narrows a large library to a few thousand candidates, by scanning 24 bytes for each track.

Every track is scanned, so a filter costs no recall, however far from the seed its tracks lie.
Codes are only ever added. A stale one wastes a place in a shortlist and does no other harm, since
candidates are compared exactly afterwards.
"""

from dataclasses import dataclass
from typing import Any, BinaryIO, Self

import faiss
import numpy as np

from store.indexes.masks import Mask

# The rotation spreads the variance, which our vectors hold in their first dimensions.
RECIPE = "RR{dimensions},PQ48x4fs"
TRAINED_ON = 20_000
ADDED_AT_ONCE = 50_000
# The codes are made afresh when the library has grown this many times, or this share is stale.
GROWTH, STALE_SHARE = 4, 0.25
LEAST_CANDIDATES, CANDIDATES_PER_RESULT = 4000, 10


@dataclass(frozen=True)
class Shortlister:
    codes: Any
    numbers: np.ndarray  # The track of each code.
    trained_at: int  # How many tracks there were.

    @classmethod
    def updated(
        cls, before: Self | None, matrix: np.ndarray, present: Mask, changed: np.ndarray
    ) -> Self:
        count = int(np.count_nonzero(present))
        if (
            before
            and count <= GROWTH * before.trained_at
            and len(before.numbers) + len(changed) <= (1 + STALE_SHARE) * count
        ):
            # A copy, since searches may be running on the one that is open.
            codes = faiss.deserialize_index(faiss.serialize_index(before.codes))
            numbers, trained_at = np.concatenate([before.numbers, changed]), before.trained_at
        else:
            numbers = changed = np.flatnonzero(present)
            dimensions, trained_at = matrix.shape[1], count
            recipe = RECIPE.format(dimensions=dimensions)
            codes = faiss.index_factory(dimensions, recipe, faiss.METRIC_INNER_PRODUCT)
            codes.train(matrix[numbers[:: max(count // TRAINED_ON, 1)]])
        for start in range(0, len(changed), ADDED_AT_ONCE):
            codes.add(matrix[changed[start : start + ADDED_AT_ONCE]])
        return cls(codes, numbers, trained_at)

    @classmethod
    def read(cls, file: BinaryIO) -> Self:
        trained_at, numbers = int(np.load(file)), np.load(file)
        return cls(faiss.deserialize_index(np.load(file)), numbers, trained_at)

    def write(self, file: BinaryIO) -> None:
        for array in (self.trained_at, self.numbers, faiss.serialize_index(self.codes)):
            np.save(file, array)

    def candidates(self, target: np.ndarray, count: int, among: Mask | None) -> np.ndarray:
        """Track numbers, in order, among which the nearest `count` very likely are."""
        only = faiss.SearchParameters()
        if among is not None:
            bits = np.packbits(among.take(self.numbers), bitorder="little")
            only = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        faiss.omp_set_num_threads(1)  # Requests already run side by side.
        wanted = max(LEAST_CANDIDATES, CANDIDATES_PER_RESULT * count)
        places = self.codes.search(target[None], wanted, params=only)[1][0]
        return np.unique(self.numbers[places[places >= 0]])
