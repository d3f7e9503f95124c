import re
import shutil

import av
import pytest
from mediafile import MediaFile

from demo import library
from demo.library import PIECES, write_library


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_library(folder)
    return folder


def sidecar(folder, piece, extension):
    return (folder / piece.path).with_suffix(extension).read_text(encoding="utf-8")


def test_files_are_tagged_but_do_not_give_away_tempo_or_key(folder):
    for piece in PIECES:
        tags = MediaFile(folder / piece.path)
        for field in ("title", "artist", "album", "genre", "composer", "year"):
            assert getattr(tags, field) == getattr(piece, field)
        assert (tags.albumartist, tags.track) == (piece.artist, piece.track_number)
        assert (tags.bpm, tags.initial_key) == (None, None)
        assert tags.length == pytest.approx(piece.duration_s, abs=0.2)


def test_lrc_files_hold_the_timed_lyrics(folder):
    for piece in PIECES:
        rows = re.findall(r"\[(\d\d):(\d\d\.\d\d)\](.*)", sidecar(folder, piece, ".lrc"))
        assert [(60 * int(minutes) + float(seconds), text) for minutes, seconds, text in rows] == [
            (pytest.approx(line.start_s, abs=0.01), line.text) for line in piece.lyrics()
        ]


def test_chord_sheets_put_chords_of_the_played_key_on_their_syllables(folder):
    piece = next(p for p in PIECES if (p.title, p.key) == ("Greensleeves", "G minor"))
    sheet = sidecar(folder, piece, ".cho").splitlines()
    assert "{key: Gm}" in sheet
    assert "A[Gm]las, my love, you [F]do me wrong" in sheet


def test_each_album_has_a_cover_of_its_own(folder):
    pictures = set()
    for path in folder.glob("*/*/cover.png"):
        with av.open(str(path)) as file:
            pictures.add(next(file.decode(video=0)).to_ndarray().tobytes())
    assert len(pictures) == len({piece.album for piece in PIECES})


def test_writing_twice_changes_nothing(folder):
    def modified():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

    before = modified()
    write_library(folder)
    assert modified() == before


def test_an_interrupted_run_shows_no_half_file_and_the_next_finishes(folder, tmp_path, monkeypatch):
    def interrupted(path, *_):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    copy = shutil.copytree(folder, tmp_path / "copy")
    track = copy / PIECES[0].path
    track.unlink()
    with monkeypatch.context() as patch:
        patch.setattr(library, "write_audio", interrupted)
        with pytest.raises(KeyboardInterrupt):
            write_library(copy)
    assert not track.exists()

    write_library(copy)
    assert MediaFile(track).title == PIECES[0].title
    assert not list(copy.rglob(".*"))
