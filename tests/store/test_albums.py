import pytest

from tests.support.music import retag, song


def albums(collection):
    collection.index("tags")
    tracks = collection.tracks().values()
    return sorted(
        each[1:] for each in {(t.album_id, t.album_artist, t.compilation) for t in tracks}
    )


def test_one_folder_with_three_artists_is_one_compilation(collection):
    for artist in "ABC":
        song(collection.music / f"{artist}.flac", artist=artist, album="Summer")
        collection.index("tags")  # Those that came first must change too.
    assert albums(collection) == [("Various Artists", True)]
    assert len(collection.titles('artist:"various artists"')) == 3


@pytest.mark.parametrize("folder", ["{}", "{} - Greatest Hits CD1"])
def test_the_same_title_in_two_folders_is_two_albums(collection, folder):
    for artist in "AB":
        song(
            collection.music / folder.format(artist) / "1.flac",
            artist=artist,
            album="Greatest Hits",
        )
    assert albums(collection) == [("A", False), ("B", False)]


def test_discs_and_guests_do_not_split_an_album(collection):
    song(collection.music / "Album" / "CD1" / "1.flac", artist="A", album="Album")
    song(collection.music / "Album (Disc 3)" / "1.flac", artist="A", album="Album")
    song(collection.music / "Album" / "Disc 2" / "1.flac", artist="A feat. B", album="Album")
    assert albums(collection) == [("A", False)]


def test_a_release_id_joins_an_album_across_folders(collection):
    release = "10000000-0000-4000-8000-00000000000a"
    for artist in "AB":
        song(collection.music / artist / "1.flac", artist=artist, album="Split", mb_albumid=release)
    assert albums(collection) == [("Various Artists", True)]


def test_correcting_a_stray_artist_undoes_the_compilation(collection):
    song(collection.music / "1.flac", artist="A", album="Album")
    stray = song(collection.music / "2.flac", artist="Typo", album="Album")
    assert albums(collection) == [("Various Artists", True)]
    retag(stray, artist="A")
    assert albums(collection) == [("A", False)]
