import mutagen
import pytest
from mutagen.apev2 import BINARY, APEValue
from mutagen.id3 import SYLT, TXXX, USLT

from demo.encoding import FORMATS, write_audio
from indexer.sources.tags import read_tags
from tests.support.music import RATE, song, tune

PLAIN = "Der Regen fällt auf unser Dach\nIch liege schon seit Stunden wach"
TIMED = "[00:01.000]Paper boats\n[00:02.500]drift away"
LINES = [("Paper boats", 1000), ("drift away", 2500)]


def tagged(path, tags):
    file = mutagen.File(song(path, seconds=1))
    if file.tags is None:
        file.add_tags()
    file.update(tags)
    file.save()
    return read_tags(path)


def sylt(entries, time_format=2, content=1):
    return {"SYLT": SYLT(encoding=3, lang="eng", format=time_format, type=content, text=entries)}


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_gives_lyrics_language_and_country(tmp_path, suffix):
    tags = read_tags(song(tmp_path / f"a{suffix}", lyrics=TIMED, language="por", country="BR"))
    assert (tags.lyrics, tags.language, tags.country) == (TIMED, "Portuguese", "Brazil")


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("a.mp3", {"USLT": USLT(encoding=3, lang="eng", desc="Text", text=PLAIN)}),
        ("a.mp3", {"TXXX": TXXX(encoding=3, desc="USLT", text=PLAIN)}),
        ("a.flac", {"UNSYNCEDLYRICS": PLAIN, "LYRICIST": "Someone"}),
        ("a.ogg", {"UNSYNCED LYRICS": PLAIN}),
        ("a.m4a", {"----:com.apple.iTunes:LYRICS": PLAIN.encode()}),
        ("a.wv", {"Lyrics": APEValue(b"\xff", BINARY), "UnsyncedLyrics": PLAIN}),
    ],
)
def test_lyrics_under_other_names_show_their_own_language(tmp_path, name, tags):
    read = tagged(tmp_path / name, tags)
    assert (read.lyrics, read.language) == (PLAIN, "German")


@pytest.mark.parametrize("key", ["lyrics", "lyrics-eng"])
@pytest.mark.parametrize("container", ["mp3", "matroska"])
def test_lyrics_as_ffmpeg_writes_them(tmp_path, container, key):
    metadata = {key: PLAIN, "country": "Österreich"}
    write_audio(path := tmp_path / "a.mp3", tune(), RATE, container=container, metadata=metadata)
    tags = read_tags(path)
    assert (tags.lyrics, tags.language, tags.country) == (PLAIN, "German", "Austria")


def test_matroskas_default_language_is_not_believed(tmp_path):
    write_audio(path := tmp_path / "a.mka", tune(), RATE, codec="flac", container="matroska")
    path.write_bytes(path.read_bytes().replace(b"\x83und", b"\x83eng", 1))
    assert read_tags(path).language is None


def test_a_tag_made_for_times_outranks_the_others(tmp_path):
    tags = {"LYRICS": "[00:09]other", "SYNCEDLYRICS": TIMED, "UNSYNCEDLYRICS": PLAIN}
    assert tagged(tmp_path / "a.flac", tags).lyrics == TIMED


@pytest.mark.parametrize("name", ["a.mp3", "a.wav", "a.aiff"])
@pytest.mark.parametrize(
    "entries",
    [
        LINES,
        [("\nPaper boats", 1000), ("\n", 2000), ("drift away", 2500)],
        [("Pa", 1000), ("per", 1200), (" boats", 1500), ("\ndrift", 2500), (" away", 2900)],
        [("Pa", 1000), ("per ", 1200), ("boats\r", 1500), ("drift ", 2500), ("away\r", 2900)],
    ],
)
def test_sylt_by_line_or_by_syllable(tmp_path, name, entries):
    plain = {"USLT": USLT(encoding=3, text=PLAIN)}
    assert tagged(tmp_path / name, sylt(entries) | plain).lyrics == TIMED


@pytest.mark.parametrize(("name", "lyrics"), [("a.mp3", "[00:02.612]rain"), ("a.wav", "rain")])
def test_sylt_timed_in_mpeg_frames(tmp_path, name, lyrics):
    assert tagged(tmp_path / name, sylt([("rain", 100)], time_format=1)).lyrics == lyrics


def test_sylt_that_holds_chords_is_no_lyrics(tmp_path):
    assert tagged(tmp_path / "a.mp3", sylt([("Am", 1000)], content=5)).lyrics is None


def test_a_country_outranks_the_releases_and_is_kept_as_written_if_unknown(tmp_path):
    tags = {"COUNTRY": "Sápmi", "RELEASECOUNTRY": "NO"}
    assert tagged(tmp_path / "a.flac", tags).country == "Sápmi"


def test_the_archive_number_is_a_broadcast_wavs_reference_and_no_catalogue_number(tmp_path):
    bext = {"originator_reference": "TAPE 1961/042"}
    write_audio(tmp_path / "a.wav", tune(), RATE, options={"write_bext": "1"}, metadata=bext)
    assert read_tags(tmp_path / "a.wav").archive_number == "TAPE 1961/042"
    assert read_tags(song(tmp_path / "a.flac", catalognum="LP 7")).archive_number is None
