import os

import pytest

from indexer.sources.lyrics_choice import MAX_CHARACTERS
from indexer.sources.sidecars import MAX_BYTES
from indexer.sources.tags import read_tags
from tests.support.music import song

FRENCH = "La pluie tombe déjà sur la fenêtre\nJ’attends ton cœur près de la rivière"


def read(folder, sidecars, **tags):
    for name, content in sidecars.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_tags(song(folder / "a.flac", seconds=1, **tags), list(map(os.fsencode, sidecars)))


@pytest.mark.parametrize(
    ("sidecars", "tag", "chosen"),
    [
        ({"a.txt": "[00:01]txt", "A.LRC": "[00:01]lrc"}, "[00:01]tag", "[00:01.000]lrc"),
        ({"a.lrc": "lrc", "a.txt": "txt"}, "[00:01]tag", "[00:01.000]tag"),
        ({"a.txt": "[00:01]txt"}, "[00:01]tag", "[00:01.000]txt"),
        ({"a.txt": "txt"}, "[00:00]tag\n[00:00]tag", "txt"),
        ({"a.lrc": "[00:01](Instrumental)", "a.txt": ""}, "tag", "tag"),
    ],
)
def test_timed_lyrics_come_first_and_then_sidecars(tmp_path, sidecars, tag, chosen):
    tags = read(tmp_path, sidecars, lyrics=tag)
    assert (tags.lyrics, tags.faults) == (chosen, [])


@pytest.mark.parametrize(
    "text", ["[Instrumental]", "♪ instrumental ♪", "No lyrics found.", "[00:01]纯音乐，请欣赏", "…"]
)
def test_a_placeholder_is_no_lyrics(tmp_path, text):
    tags = read(tmp_path, {}, lyrics=text)
    assert (tags.lyrics, tags.language) == (None, None)


@pytest.mark.parametrize(
    ("encoding", "words", "language"),
    [
        *((name, FRENCH, "French") for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        ("gbk", "窗外下着小雨\n我在等你回家", "Chinese"),
        ("shift_jis", "窓の外に雨が降る\n君の声を待っている", "Japanese"),
        ("cp1251", "Дождь стучит в моё окно\nЯ тебя давно не жду", "Russian"),
    ],
)
def test_sidecars_in_the_usual_encodings(tmp_path, encoding, words, language):
    lrc = "[00:01.000]" + words.replace("\n", "\n[00:02.000]")
    tags = read(tmp_path, {"a.lrc": lrc.encode(encoding)})
    assert (tags.lyrics, tags.language) == (lrc, language)


@pytest.mark.parametrize(
    ("content", "fault"),
    [(b"la\n" * MAX_BYTES, "is larger than 512 KB"), (bytes(range(256)) * 9, "is not text")],
    ids=["large", "binary"],
)
def test_a_bad_sidecar_is_named_and_the_next_source_serves(tmp_path, content, fault):
    tags = read(tmp_path, {"a.lrc": content}, lyrics="tag")
    assert (tags.lyrics, tags.faults) == ("tag", [f"a.lrc {fault}"])


def test_a_sidecar_that_cannot_be_opened_is_named(tmp_path):
    tags = read_tags(song(tmp_path / "a.flac"), [b"a.lrc"])
    assert tags.faults == ["a.lrc cannot be read: No such file or directory"]


def test_repeats_cannot_make_lyrics_huge(tmp_path):
    lrc = "".join(f"[{minute}:00]" for minute in range(5000)) + "rain " * 1000
    assert len(read(tmp_path, {"a.lrc": lrc}).lyrics) < 1.1 * MAX_CHARACTERS


@pytest.mark.parametrize(("tag", "language"), [("und; bre", "Breton"), ("xxx", "French")])
def test_a_language_tag_that_makes_sense_outranks_the_lyrics(tmp_path, tag, language):
    assert read(tmp_path, {}, lyrics=FRENCH, language=tag).language == language
