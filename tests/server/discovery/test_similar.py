from dataclasses import replace

import pytest

from indexer.errors import NotReadyError
from server.discovery import likeness
from server.discovery.arranging import arrange
from server.discovery.search import search
from server.discovery.similar import similar
from store.terms import folded
from tests.support.music import song


def ids(collection, query, **options):
    return [track.id for track in search(collection.library, query, **options).tracks]


@pytest.fixture
def seed(demo):
    return next(track for track in demo.tracks().values() if track.mood == "relaxed")


def test_a_filter_fills_its_page_with_the_true_nearest(demo, seed):
    everything = similar(demo.library, seed.id, limit=100, variety=0).tracks
    assert len(everything) == len(demo.tracks()) - 1
    angry = similar(demo.library, seed.id, limit=2, text="mood:angry", variety=0).tracks
    assert angry == [track for track in everything if track.mood == "angry"][:2]
    assert similar(demo.library, seed.id, text="artist:nobody").tracks == []


@pytest.mark.parametrize(
    "beside", ["", "-mood:relaxed", "year:..1899", "(mood:sad OR mood:angry)", "calm", "demo folk"]
)
def test_like_is_the_nearest_that_pass_the_clauses_beside_it(demo, seed, beside):
    nearest = similar(demo.library, seed.id, limit=100, variety=0).tracks
    passing = ids(demo, beside)
    expected = [track.id for track in nearest if track.id in passing]
    assert ids(demo, f"like:{seed.id} {beside}") == expected != []
    assert ids(demo, f"{beside} like:{seed.id}", offset=1, limit=2) == expected[1:3]


def test_like_in_a_choice_a_negation_and_a_sort(demo, seed, monkeypatch):
    monkeypatch.setattr(likeness, "NEAREST", 3)
    like = f"like:{seed.id}"
    near, angry = ids(demo, like), ids(demo, "mood:angry")
    assert len(near) == 3
    assert ids(demo, f"{like} OR mood:angry") == near + angry
    assert sorted(ids(demo, f"({like} OR genre:none) mood:angry")) == sorted(
        ids(demo, f"{like} mood:angry")
    )
    assert set(ids(demo, f"-{like}")) == set(ids(demo, "")) - set(near)
    assert len(ids(demo, f"{like} (like:{near[0]} OR like:{angry[0]})")) == 3
    titles = demo.titles(like)
    assert demo.titles(like, sort="title") == sorted(titles, key=folded)


def test_a_track_not_yet_heard_says_what_to_do(collection):
    song(collection.music / "a.flac")
    collection.index("tags")
    with pytest.raises(NotReadyError, match="audiowords index"):
        similar(collection.library, collection.ids()["a.flac"])


def arranged(seed, names, variety):
    candidates = [
        (replace(seed, id=str(n), artists=artist.split(), title=title), 0.9 - 0.01 * n)
        for n, (artist, title) in enumerate(names)
    ]
    chosen = arrange(replace(seed, artists=["S"], title="Seed"), candidates, 10, variety)
    return [int(track.id) for track in chosen]


def test_variety_keeps_one_version_of_a_song_and_none_of_the_seed(seed):
    names = [("S", "Seed (Live)"), ("A", "Song"), ("A", "Song - 2009 Remaster"), ("B", "Song")]
    assert arranged(seed, names, 0.25) == [1, 3]
    assert arranged(seed, names, 0) == [0, 1, 2, 3]


def test_variety_spaces_out_a_person_wherever_credited(seed):
    assert arranged(seed, [("A", "1"), ("B A", "2"), ("C", "3")], 0.25) == [0, 2, 1]


def test_different_pieces_are_never_merged_however_alike(seed):
    names = [("A", "Etude (No. 1)"), ("A", "Etude (No. 2)"), ("", "Track 01"), ("", "Track 01")]
    assert sorted(arranged(seed, names, 1)) == [0, 1, 2, 3]
