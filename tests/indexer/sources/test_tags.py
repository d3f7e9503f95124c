import os
import struct

import mutagen
import numpy as np
import pytest
from mediafile import Image
from mutagen.apev2 import APEv2
from mutagen.id3 import ID3, TIT2, TPE1

from demo.cover import cover_png
from demo.encoding import write_audio
from indexer.errors import UnreadableAudioError
from indexer.sources.covers import find_cover
from indexer.sources.tags import read_tags
from tests.support.music import RATE, retag, silence, song, tune

RECORDING, RELEASE, ARTIST = (f"{n}0000000-0000-4000-8000-00000000000a" for n in "123")
COVER = cover_png((200, 0, 0), (0, 0, 200))
CODECS = {
    "a.mp3": "mp3",
    "a.flac": "flac",
    "a.ogg": "vorbis",
    "a.opus": "opus",
    "a.m4a": "aac",
    "alac.m4a": "alac",
    "a.wav": "pcm_s16le",
    "a.aiff": "pcm_s16be",
    "a.wma": "wma",
    "a.wv": "wavpack",
}


@pytest.mark.parametrize("name", CODECS)
def test_every_format_gives_the_same_tags(tmp_path, name):
    write_audio(path := tmp_path / name, tune(), RATE, codec="alac" if "alac" in name else None)
    retag(
        path,
        title="Rosé 邓丽君",
        artist="A feat. B",
        album="Album",
        albumartist="A",
        genres=["Samba", "MPB"],
        year=1974,
        track=3,
        disc=2,
        comp=True,
        isrc="BR-ABC-74-00001",
        mb_trackid=RECORDING,
        mb_albumid=RELEASE,
        mb_artistid=ARTIST,
        images=[Image(COVER, type=3)],
    )
    tags = read_tags(path)
    assert (tags.title, tags.artist, tags.artists) == ("Rosé 邓丽君", "A feat. B", ["A", "B"])
    assert (tags.album, tags.album_artist, tags.compilation) == ("Album", "A", True)
    assert (tags.genres, tags.year) == (["Samba", "MPB"], 1974)
    assert (tags.track_number, tags.disc_number, tags.isrc) == (3, 2, "BRABC7400001")
    assert (tags.musicbrainz_recording_id, tags.musicbrainz_release_id) == (RECORDING, RELEASE)
    assert tags.musicbrainz_artist_ids == [ARTIST]
    assert (tags.codec, tags.duration_s) == (CODECS[name], pytest.approx(4, abs=0.2))
    assert find_cover(path, tags.container).data == COVER


def test_monkeys_audio(tmp_path):
    # Nothing that we depend on encodes it, so this is its header: 3.99, mono, 4 s at 44.1 kHz.
    descriptor = struct.pack("<4sHH7I16x", b"MAC ", 3990, 0, 52, 24, 4, 0, 1000, 0, 0)
    header = struct.pack("<HH3IHHI", 2000, 0, 294_912, 176_400, 1, 16, 1, 44_100)
    (path := tmp_path / "a.ape").write_bytes(descriptor + header + bytes(1004))
    ape = APEv2()
    ape.update({"Title": "Song", "Artist": ["A", "B"], "Year": "1974"})
    ape.save(path)
    tags = read_tags(path)
    assert (tags.codec, tags.duration_s, tags.artists, tags.year) == ("ape", 4, ["A", "B"], 1974)


@pytest.mark.parametrize("options", [{}, {"rf64": "always"}, {"write_bext": "1"}])
def test_riff_info_in_wav_rf64_and_broadcast_wav(tmp_path, options):
    info = {"title": "Caf@", "artist": "Radio", "album": "Archive", "date": "1961-04-12"}
    write_audio(path := tmp_path / "a.wav", tune(), RATE, options=options, metadata=info)
    path.write_bytes(path.read_bytes().replace(b"Caf@", "Café".encode("cp1252"), 1))
    tags = read_tags(path)
    assert (tags.title, tags.artist, tags.album, tags.year) == ("Café", "Radio", "Archive", 1961)
    assert tags.duration_s == 4


@pytest.mark.parametrize(("description", "title"), [("Interview", "Interview"), ("sTAKE=1", "a")])
def test_a_broadcast_wavs_description_is_its_title(tmp_path, description, title):
    bext = {"description": description}
    write_audio(tmp_path / "a.wav", tune(), RATE, options={"write_bext": "1"}, metadata=bext)
    assert read_tags(tmp_path / "a.wav").title == title


def test_bare_aac_with_an_id3_tag(tmp_path):
    write_audio(path := tmp_path / "a.aac", tune(0, 20), RATE, codec="aac", container="adts")
    id3 = ID3()
    id3.add(TIT2(text="Song"))
    id3.add(TPE1(text="A"))
    id3.save(path)
    tags = read_tags(path)
    assert (tags.title, tags.artist, tags.codec) == ("Song", "A", "aac")
    assert tags.duration_s == pytest.approx(20, abs=0.2)


def test_two_artist_fields_and_odd_numbers_and_dates(tmp_path):
    flac = mutagen.File(path := song(tmp_path / "a.flac"))
    flac.update(
        {"ARTIST": ["A", "B"], "DATE": "Oct 3, 1995", "BPM": "nan", "TRACKNUMBER": "9" * 30}
    )
    flac["REPLAYGAIN_TRACK_GAIN"] = "inf dB"
    flac.save()
    tags = read_tags(path)
    assert (tags.artist, tags.artists) == ("A, B", ["A", "B"])
    assert (tags.year, tags.bpm, tags.track_number) == (1995, None, None)


@pytest.mark.parametrize("name", [b"P\xe9n\xe9lope.mp3", "Pe\u0301ne\u0301lope.mp3".encode()])
def test_an_untagged_file_is_titled_by_its_name(tmp_path, name):
    tags = read_tags(song(tmp_path / "a.mp3").rename(tmp_path / os.fsdecode(name)))
    assert (tags.title, tags.artist, tags.album, tags.year) == ("Pénélope", None, None, None)


@pytest.mark.parametrize(("real", "codec"), [("a.m4a", "alac"), ("a.flac", "flac")])
def test_the_format_comes_from_the_content(tmp_path, real, codec):
    write_audio(tmp_path / real, tune(), RATE, codec=codec)
    tags = read_tags(retag(tmp_path / real, title="Song").rename(tmp_path / "a.mp3"))
    assert (tags.codec, tags.title) == (codec, "Song")


def test_junk_before_the_audio(tmp_path):
    path = song(tmp_path / "a.mp3")
    path.write_bytes(bytes(700) + path.read_bytes())
    assert read_tags(path).duration_s == pytest.approx(4, abs=0.2)


def test_an_mp3_with_no_length_header_and_a_changing_bit_rate(tmp_path):
    bare = {"write_xing": "0", "id3v2_version": "0"}
    write_audio(tmp_path / "thin.mp3", silence(10), 8000, options=bare)
    write_audio(tmp_path / "rich.mp3", np.tile(tune(0, 20), (2, 1)), RATE, options=bare)
    parts = [(tmp_path / name).read_bytes() for name in ("thin.mp3", "rich.mp3")]
    (tmp_path / "a.mp3").write_bytes(b"".join(parts))
    assert read_tags(tmp_path / "a.mp3").duration_s == pytest.approx(10 * RATE / 8000 + 20, abs=0.5)


def test_an_mp3_cut_short_has_the_length_that_is_left(tmp_path):
    path = song(tmp_path / "a.mp3", seconds=40)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 4])
    assert read_tags(path).duration_s == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize(("content", "reason"), [(b"", "empty"), (b"<html>" * 500, "audio")])
def test_what_is_not_audio_says_so(tmp_path, content, reason):
    (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(UnreadableAudioError, match=reason):
        read_tags(tmp_path / "a.mp3")


def test_a_cover_beside_the_album_serves_its_discs_but_only_if_it_is_a_picture(tmp_path):
    path = song(tmp_path / "CD 1" / "a.flac")
    (tmp_path / "CD 1" / "cover.jpg").write_text("<script>private</script>")
    assert find_cover(path, "flac") is None
    (tmp_path / "Folder.PNG").write_bytes(COVER)
    assert find_cover(path, "flac").media_type == "image/png"
