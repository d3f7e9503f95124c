"""Finds the audio in a file, apart from its tags, and hashes it.

The hash lets a track keep its identity when its file is moved and retagged at once. It covers the
length and four samples of the audio, so it costs the same for any file.
"""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, Literal

SAMPLES, SAMPLE_BYTES = 4, 8192
MAX_HEADERS = 20_000  # Chunks or pages before the audio. A 50 MB cover in an Ogg file takes 12,000.
# Retagging renumbers an Ogg file's pages, which changes their checksums too.
OGG_PAGE_HEADER = re.compile(rb"OggS\0.{21}", re.DOTALL)
OGG_HEADER_BYTES = 27
ASF_HEADER_ID = bytes.fromhex("3026b2758e66cf11")

Read = Callable[[int, int], bytes]  # From an offset, a number of bytes.


@dataclass(frozen=True)
class Payload:
    container: str | None  # As FFmpeg names it. None if the first bytes do not tell.
    size: int
    digest: str


def find_payload(file: BinaryIO) -> Payload:
    size = file.seek(0, os.SEEK_END)

    def read(offset: int, count: int) -> bytes:
        file.seek(min(max(offset, 0), size))
        return file.read(count)

    start, end = _after_leading_tags(read), _before_trailing_tags(read, size)
    container = _container(read(start, 12))
    if container in LOCATORS:
        start, length = LOCATORS[container](read, start) or (start, None)
        end = end if not length else min(start + length, size)
    length = max(end - start, 0)

    digest = hashlib.blake2b(str(length).encode(), digest_size=16)
    for number in range(1, SAMPLES + 1):
        stop = start + length * number // SAMPLES
        first = max(stop - SAMPLE_BYTES, start)
        sample = read(first, max(stop - first, 0))
        if container == "ogg":  # The ends may hold part of a header.
            sample = OGG_PAGE_HEADER.sub(b"", sample)[OGG_HEADER_BYTES:-OGG_HEADER_BYTES]
        digest.update(sample)
    return Payload(container, length, digest.hexdigest())


def _container(head: bytes) -> str | None:
    if head[4:8] == b"ftyp":
        return "mov"
    if head.startswith(ASF_HEADER_ID):
        return "asf"
    if len(head) > 1 and head[0] == 0xFF and head[1] & 0xE0 == 0xE0:
        return "mp3" if head[1] & 0x06 else "aac"  # ADTS has MPEG's sync word, and layer 0.
    return MAGIC.get(head[:4])


def _after_leading_tags(read: Read) -> int:
    offset = 0
    for _ in range(MAX_HEADERS):
        header = read(offset, 10)
        if len(header) < 10 or not header.startswith(b"ID3"):
            break
        size = sum((byte & 0x7F) << (7 * place) for place, byte in enumerate(header[:5:-1]))
        offset += size + (20 if header[5] & 0x10 else 10)
    return offset


def _before_trailing_tags(read: Read, end: int) -> int:
    if read(end - 128, 3) == b"TAG":  # ID3v1
        end -= 128
    footer = read(end - 32, 32)
    if len(footer) == 32 and footer.startswith(b"APETAGEX"):
        end -= int.from_bytes(footer[12:16], "little") + (32 if footer[23] & 0x80 else 0)
    return end


# Each of these gives the audio's offset and, where the container states it, its length.
Span = tuple[int, int | None] | None


def _flac(read: Read, offset: int) -> Span:
    offset += 4
    for _ in range(MAX_HEADERS):
        header = read(offset, 4)
        offset += 4 + int.from_bytes(header[1:], "big")
        if not header or header[0] & 0x80:
            break
    return offset, None


def _ogg(read: Read, offset: int) -> Span:
    for _ in range(MAX_HEADERS):
        header = read(offset, OGG_HEADER_BYTES)
        if (
            len(header) < OGG_HEADER_BYTES
            or int.from_bytes(header[6:14], "little", signed=True) > 0
        ):
            break  # Pages of tags have no position in time.
        offset += len(header) + header[-1] + sum(read(offset + len(header), header[-1]))
    return offset, None


def _chunk(read: Read, offset: int, name: bytes, order: Literal["little", "big"]) -> Span:
    for _ in range(MAX_HEADERS):
        header = read(offset, 8)
        if len(header) < 8:
            break
        size = int.from_bytes(header[4:], order)
        if header.startswith(name):
            return offset + 8, size
        offset += 8 + size + size % 2
    return None


def _wav(read: Read, offset: int) -> Span:
    data = _chunk(read, offset + 12, b"data", "little")
    if data and read(offset + 12, 4) == b"ds64":  # RF64 keeps its sizes apart, in 64 bits.
        return data[0], int.from_bytes(read(offset + 28, 8), "little")
    return data


def _mp4(read: Read, offset: int) -> Span:
    for _ in range(MAX_HEADERS):
        header = read(offset, 16)
        size, skip = int.from_bytes(header[:4], "big"), 8
        if size == 1:
            size, skip = int.from_bytes(header[8:], "big"), 16
        if header[4:8] == b"moof":  # The first of many fragments, which run to the end.
            return offset, None
        if header[4:8] == b"mdat":
            return offset + skip, max(size - skip, 0)
        if size < skip:
            break
        offset += size
    return None


def _asf(read: Read, offset: int) -> Span:
    offset += int.from_bytes(read(offset + 16, 8), "little")
    return offset, int.from_bytes(read(offset + 16, 8), "little")


def _dsf(read: Read, offset: int) -> Span:
    return offset + 80, int.from_bytes(read(offset + 84, 8), "little")


MAGIC = {
    **dict.fromkeys((b"RIFF", b"RF64", b"BW64"), "wav"),
    b"DSD ": "dsf",
    b"FORM": "aiff",
    b"MAC ": "ape",
    b"OggS": "ogg",
    b"fLaC": "flac",
    b"wvpk": "wv",
}
LOCATORS: dict[str | None, Callable[[Read, int], Span]] = {
    "aiff": lambda read, offset: _chunk(read, offset + 12, b"SSND", "big"),
    "asf": _asf,
    "dsf": _dsf,
    "flac": _flac,
    "mov": _mp4,
    "ogg": _ogg,
    "wav": _wav,
}
