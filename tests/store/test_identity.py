import shutil

import pytest

from tests.support.music import retag, song


def test_an_unmounted_drive_only_marks_tracks_missing(collection):
    for number in range(3):
        song(collection.music / f"{number}.flac", number, title="Song")
    collection.index()
    before = collection.tracks()

    away = collection.music.rename(collection.music.with_name("away"))
    collection.music.mkdir()
    for full in (False, True):
        collection.index(full=full)
        assert [track.missing for track in collection.tracks().values()] == [True] * 3
        assert collection.titles("song") == []

    collection.music.rmdir()
    collection.index()
    assert "music" in collection.failed()

    away.rename(collection.music)
    assert collection.index() == []
    assert collection.tracks() == before
    assert collection.titles("song") == ["Song"] * 3
    assert collection.failed() == {}


def test_moving_and_retagging_at_once_keeps_ids_and_analysis(collection):
    for number in range(2):
        song(collection.music / "Ros\u00e9" / f"{number}.mp3", number, album="Album", title="Old")
    collection.index()
    before = collection.tracks()
    moved = (collection.music / "Ros\u00e9").rename(collection.music / "Rose\u0301 2")
    retag(moved / "0.mp3", title="New", artist="Another")

    assert collection.index() == ["tags", "tags"]
    kept = [(track.id, track.album_id, track.valence) for track in collection.tracks().values()]
    assert kept == [(track.id, track.album_id, track.valence) for track in before.values()]
    assert collection.titles("new another") == ["New"]
    assert collection.titles("old") == ["Old"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {}),
        ({"artist": "A", "title": "Song"}, {"artist": "a", "title": "SONG"}),
        ({"title": "One", "isrc": "BRABC7400001"}, {"title": "Two", "isrc": "BRABC7400001"}),
        *[[{"title": t, "mb_trackid": "10000000-0000-4000-8000-00000000000a"} for t in "12"]],
    ],
)
def test_a_track_follows_its_recording_into_another_format(collection, before, after):
    old = song(collection.music / "a.mp3", **before)
    collection.index()
    ids = collection.ids()
    old.unlink()
    song(collection.music / "a.flac", **after)
    collection.index()
    assert collection.ids() == {"a.flac": ids["a.mp3"]}


@pytest.mark.parametrize(
    ("tags", "seconds"),
    [({}, 4), ({"artist": "A", "title": "Song"}, 9)],
    ids=["untagged", "longer"],
)
def test_a_namesake_does_not_take_a_missing_tracks_id(collection, tags, seconds):
    old = song(collection.music / "one" / "Track 01.flac", 0, **tags)
    collection.index("tags")
    old.unlink()
    song(collection.music / "two" / "Track 01.flac", 1, seconds, **tags)
    collection.index("tags")
    assert [track.missing for track in collection.tracks().values()] == [True, False]


def test_files_that_are_both_present_are_two_tracks(collection):
    original = song(collection.music / "b.flac", artist="A", title="Song")
    collection.index()
    ids = collection.ids()
    shutil.copy(original, collection.music / "a.flac")
    song(collection.music / "c.flac", number=1, artist="A", title="Song")
    collection.index()
    assert len(set(collection.ids().values())) == 3
    assert collection.ids()["b.flac"] == ids["b.flac"]


@pytest.mark.parametrize("renames", ["a>t b>a t>b", "b>c a>b"])
def test_ids_follow_the_audio_when_files_take_each_others_names(collection, renames):
    for number, name in enumerate("ab"):
        song(collection.music / f"{name}.flac", number)
    collection.index()
    expected = collection.ids()
    for old, new in (rename.split(">") for rename in renames.split()):
        (collection.music / f"{old}.flac").rename(collection.music / f"{new}.flac")
        expected[f"{new}.flac"] = expected.pop(f"{old}.flac")
    assert "sound" not in collection.index()
    assert collection.ids() == expected
    assert not any(track.missing for track in collection.tracks().values())


@pytest.mark.parametrize("renames", ["c>d b>c a>b", "a>z"], ids=["renumbered", "archived"])
def test_a_new_song_under_a_moved_files_old_name_does_not_take_its_id(collection, renames):
    for number, name in enumerate("abc"):
        song(collection.music / f"{name}.flac", number)
    collection.index("tags")
    expected = collection.ids()
    for old, new in (rename.split(">") for rename in renames.split()):
        (collection.music / f"{old}.flac").rename(collection.music / f"{new}.flac")
        expected[f"{new}.flac"] = expected.pop(f"{old}.flac")
    song(collection.music / "a.flac", 9)
    collection.index("tags")
    ids = collection.ids()
    assert ids.pop("a.flac") not in expected.values()
    assert ids == expected


def test_a_file_that_is_emptied_is_missing_until_it_is_restored(collection):
    content = (path := song(collection.music / "a.flac")).read_bytes()
    collection.index()
    before = collection.tracks()
    path.write_bytes(b"")
    collection.index()
    assert (collection.titles("a"), list(collection.failed())) == ([], ["a.flac"])
    path.write_bytes(content)
    assert collection.index() == ["tags"]
    assert collection.tracks() == before


def test_new_audio_at_an_old_path_keeps_the_id_and_is_heard_again(collection):
    song(collection.music / "a.flac", 0)
    collection.index()
    (before,) = collection.tracks().values()
    song(collection.music / "a.flac", 9)
    assert "sound" in collection.index()
    (after,) = collection.tracks().values()
    assert after.id == before.id
    assert after.arousal != before.arousal


def test_a_song_on_two_albums_keeps_both_ids_apart_when_both_move(collection):
    for album in ("Original", "Best Of"):
        song(collection.music / "old" / f"{album}.flac", album=album, title="Song")
    collection.index("tags")
    before = {track.album: track.id for track in collection.tracks().values()}
    for album, name in (("Original", "1.flac"), ("Best Of", "2.flac")):
        (collection.music / "old" / f"{album}.flac").rename(collection.music / name)
    collection.index("tags")
    assert {track.album: track.id for track in collection.tracks().values()} == before
