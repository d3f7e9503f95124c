"""Words for a sound, each drawn from one or more of the networks' labels.

MSD knows styles; MTT knows instruments and voices. Decades, and genres that the genre head
predicts, are left out.
"""

from collections.abc import Sequence

import numpy as np

from indexer.arrays import Floats
from indexer.models.instruments import INSTRUMENTS

MSD_WORDS = {
    **{
        word: (word,)
        for word in ("acoustic", "alternative", "dance", "experimental", "funk", "instrumental")
    },
    "chill": ("chill", "chillout"),
    "female vocals": ("female vocalists", "female vocalist"),
    "hard rock": ("hard rock",),
    "house": ("House",),
    "indie": ("indie", "indie rock", "indie pop"),
    "mellow": ("Mellow",),
    "oldies": ("oldies",),
    "punk": ("punk",),
}
MTT_WORDS = {
    **{word: (word,) for word in (*INSTRUMENTS, "opera", "techno", "fast", "slow")},
    "choir": ("choir", "choral"),
    "male vocals": ("male", "man", "male vocal", "male voice"),
    "soft": ("soft", "quiet"),
}
WORDS = (*MSD_WORDS, *MTT_WORDS)
# MTT's labels that count against a word.
AGAINST = {
    "instrumental": ("vocal", "vocals", "singing", "male", "female", "man", "woman"),
    "male vocals": ("female", "woman", "female vocal", "female voice"),
}
AGAINST_WEIGHT = 0.5


def word_matrix(msd_labels: Sequence[str], mtt_labels: Sequence[str]) -> Floats:
    """Turns both networks' tag probabilities, joined, into a score for each word."""

    def mean_of(msd: Sequence[str], mtt: Sequence[str]) -> np.ndarray:
        row = np.concatenate([np.isin(msd_labels, msd), np.isin(mtt_labels, mtt)])
        return np.asarray(row / max(row.sum(), 1))

    rows = [
        mean_of(MSD_WORDS.get(word, ()), MTT_WORDS.get(word, ()))
        - AGAINST_WEIGHT * mean_of((), AGAINST.get(word, ()))
        for word in WORDS
    ]
    return np.array(rows, np.float32).T
