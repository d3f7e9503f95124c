"""Reads a TensorFlow checkpoint without TensorFlow.

The index is an uncompressed LevelDB table whose values are protobuf messages that say where each
tensor lies in the data file. Callers check the hash first, so the bytes are known to be sound.
"""

from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np

from indexer.arrays import Floats

FOOTER_BYTES = 48
VARINT, LENGTH_DELIMITED = 0, 2  # Protobuf wire types. The only other one here is a fixed32.
SHAPE, OFFSET, SIZE = 2, 4, 5  # Fields of a tensor's entry.


def read_checkpoint(index: bytes, data: bytes) -> dict[str, Floats]:
    """Every tensor, by variable name."""
    footer = BytesIO(index[-FOOTER_BYTES:])
    _handle(footer)  # The metadata block comes first, and is empty.
    tensors = {}
    for _, handle in _entries(index[_handle(footer)]):
        for name, value in _entries(index[_handle(BytesIO(handle))]):
            if name:  # The empty key is the file's header.
                tensors[name.decode()] = _tensor(_message(value), data)
    return tensors


def _tensor(entry: dict[int, list[Any]], data: bytes) -> Floats:
    shape = [_message(dimension)[1][0] for dimension in _message(entry[SHAPE][0])[2]]
    values = np.frombuffer(data, "<f4", count=entry[SIZE][0] // 4, offset=sum(entry[OFFSET]))
    return values.reshape(shape)


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    restarts = int.from_bytes(block[-4:], "little")
    stream, key = BytesIO(block), b""
    while stream.tell() < len(block) - 4 * (restarts + 1):
        shared, fresh, size = _varint(stream), _varint(stream), _varint(stream)
        key = key[:shared] + stream.read(fresh)
        yield key, stream.read(size)


def _message(encoded: bytes) -> dict[int, list[Any]]:
    fields: dict[int, list[Any]] = defaultdict(list)
    stream = BytesIO(encoded)
    while stream.tell() < len(encoded):
        number, wire_type = divmod(_varint(stream), 8)
        if wire_type == VARINT:
            fields[number].append(_varint(stream))
        else:
            size = _varint(stream) if wire_type == LENGTH_DELIMITED else 4
            fields[number].append(stream.read(size))
    return fields


def _handle(stream: BytesIO) -> slice:
    offset, size = _varint(stream), _varint(stream)
    return slice(offset, offset + size)


def _varint(stream: BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else (byte & 0x7F) | _varint(stream) << 7
