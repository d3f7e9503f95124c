from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mediafile import Image

from demo.cover import cover_png
from demo.encoding import write_audio
from indexer.sources.payload import ASF_HEADER_ID, MAGIC, find_payload
from tests.support.music import RATE, retag, silence, song, tune

EXTENSIONS = ["mp3", "flac", "ogg", "opus", "m4a", "wav", "aiff", "wma", "wv"]
STARTS = [*MAGIC, ASF_HEADER_ID, b"ID3", b"\0\0\0\x10ftyp", b"\xff\xfb", b"RF64\0\0\0\0WAVEds64"]


def digest(path):
    return find_payload(BytesIO(path.read_bytes())).digest


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_retagging_keeps_the_hash_and_other_audio_does_not(tmp_path, extension):
    path = song(tmp_path / f"a.{extension}")
    before = digest(path)
    large_cover = Image(cover_png((0, 0, 0), (9, 9, 9)) + bytes(200_000))
    retag(path, title="A long title " * 40, images=[large_cover])
    assert digest(path) == before
    assert digest(song(tmp_path / f"b.{extension}", number=1)) != before


def test_a_fragmented_mp4_is_more_than_its_first_fragment(tmp_path):
    fragments = {"movflags": "empty_moov", "frag_duration": "1000000"}
    for number in range(2):
        write_audio(
            tmp_path / f"{number}.m4a", np.r_[silence(3), tune(number)], RATE, options=fragments
        )
    assert digest(tmp_path / "0.m4a") != digest(tmp_path / "1.m4a")


def test_an_id3v1_tag_is_not_audio(tmp_path):
    path = song(tmp_path / "a.mp3")
    before = digest(path)
    path.write_bytes(path.read_bytes() + b"TAG" + bytes(125))
    assert digest(path) == before


@given(
    st.sampled_from(STARTS),
    st.binary(max_size=300),
    st.sampled_from([b"", b"APETAGEX"]),
    st.binary(min_size=24, max_size=24),
)
def test_any_bytes_give_a_span_inside_the_file(start, body, footer, sizes):
    data = start + body + footer + sizes
    assert 0 <= find_payload(BytesIO(data)).size <= len(data)
