"""Makes real audio files from the demo's synthesiser."""

import shutil
from functools import cache

import numpy as np
from mediafile import MediaFile

from demo.encoding import write_audio
from demo.library import PIECES, render

RATE = 22_050


@cache
def _rendered(number):
    return render(PIECES[number], RATE)


def tune(number=0, seconds=4.0):
    """Part of a demo piece, repeated if need be. Each number gives different audio."""
    later, piece = divmod(number, len(PIECES))
    return np.resize(_rendered(piece)[later * RATE :], round(seconds * RATE))


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def song(path, number=0, seconds=4.0, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_audio(path, tune(number, seconds), RATE)
    return retag(path, **tags) if tags else path


def retag(path, **tags):
    media = MediaFile(path)
    media.update(tags)
    media.save()
    return path


def copies(source, folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    return [shutil.copyfile(source, folder / f"{n:04}{source.suffix}") for n in range(count)]
