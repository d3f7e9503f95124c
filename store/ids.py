"""Random public ids."""

import base64
import os

# 71 bits: among ten million tracks, a clash has about one chance in sixty million.
LENGTH = 12


def new_id() -> str:
    # Twice as many characters as needed, since one in 32 is not a letter or a digit.
    characters = base64.b64encode(os.urandom(LENGTH * 3 // 2)).translate(None, b"+/")
    return characters[:LENGTH].decode()
