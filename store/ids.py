"""Random public ids."""

import secrets
import string

ALPHABET = string.ascii_letters + string.digits
# 71 bits: among ten million tracks, a clash has about one chance in sixty million.
LENGTH = 12


def new_id() -> str:
    number = secrets.randbits(128)
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(LENGTH))
