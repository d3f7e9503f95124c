"""Opens a text file in whichever encoding it was saved, and numbers its lines."""

import codecs
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.limits import MAX_LINE
from indexer.sources.catalogue.rows import Fault

Line = tuple[int, str]

UNDECODED = "\udcff"  # A lone surrogate, which no decoder gives for sound bytes.
UNDECODED_REASON = "it holds bytes that are not text in the encoding of the rest of the file"
# Given more Latin code pages to choose from, chardet misreads one Western catalogue in five.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (*UNICODE, "ascii", "cp1252", "cp1251", "cp932", "cp949", "gb18030")
BLOCK, SAMPLE_BLOCKS = 64, 256
codecs.register_error("undecoded", lambda error: (UNDECODED, getattr(error, "end", 0)))


def open_text(path: Path) -> TextIO:
    with path.open("rb") as file:
        sample = file.read(4 * BLOCK) + b"".join(islice(_accented(file), SAMPLE_BLOCKS))
    encoding = chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InvalidInputError("The file is not text. Save it as CSV, JSON Lines or xlsx.")
    return path.open(encoding=encoding, errors="undecoded")


def _accented(file: BinaryIO) -> Iterator[bytes]:
    """The blocks that say something of the encoding, however late in the file they come."""
    while chunk := file.read(1024 * BLOCK):
        if not chunk.isascii():
            blocks = (chunk[start : start + BLOCK] for start in range(0, len(chunk), BLOCK))
            yield from (block for block in blocks if not block.isascii())


def numbered(file: TextIO) -> Iterator[Line | Fault]:
    read = partial(file.readline, MAX_LINE + 1)
    for number, line in enumerate(iter(read, ""), 1):
        if len(line) <= MAX_LINE:
            yield number, line
            continue
        yield Fault(number, f"the line is longer than {MAX_LINE:,} characters")
        while line and not line.endswith("\n"):
            line = read()
