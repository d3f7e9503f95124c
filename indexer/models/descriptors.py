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


def word_matrix(msd_labels: Sequence[str], mtt_labels: Sequence[str]) -> Floats:
    """Turns both networks' tag probabilities, joined, into a mean score for each word."""
    rows = [
        np.concatenate([np.isin(msd_labels, MSD_WORDS.get(word, ())),
                        np.isin(mtt_labels, MTT_WORDS.get(word, ()))])
        for word in WORDS
    ]  # fmt: skip
    return np.array([row / row.sum() for row in rows], np.float32).T
