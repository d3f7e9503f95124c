import json

import numpy as np
import pytest

from server.discovery.interpreting import Interpreter
from server.discovery.search import search
from store.indexes import shortlist, tantivy_index, vectors
from store.indexes.position import Position
from store.indexes.vectors import DIMENSIONS, VERSION, VectorIndex

COUNT = 6000


@pytest.fixture(scope="module")
def matrix():
    draw = np.random.default_rng(0)
    rows = draw.standard_normal((COUNT, DIMENSIONS)) / np.sqrt(np.arange(1, DIMENSIONS + 1))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype("<f4")


@pytest.fixture
def large(tmp_path, matrix, monkeypatch):
    """An index that has grown past the size at which it shortlists."""
    monkeypatch.setattr(vectors, "EXACT_UP_TO", 1000)
    monkeypatch.setattr(shortlist, "LEAST_CANDIDATES", 300)
    index = VectorIndex(tmp_path / "sound.faiss")
    for step, (start, stop) in enumerate([(0, 500), (500, 3000), (3000, COUNT)]):
        rows = ((number, matrix[number].tobytes()) for number in range(start, stop))
        index.update(rows, Position("a", VERSION, step), afresh=not step)
    return VectorIndex(tmp_path / "sound.faiss")


@pytest.mark.parametrize(("share", "least"), [(1, 0.95), (0.3, 0.95), (0.01, 1)])
def test_a_large_index_finds_the_nearest_that_pass(large, matrix, share, least):
    among = np.random.default_rng(1).random(COUNT) < share
    recalls = []
    for seed in matrix[:50]:
        cosines = np.where(among, matrix @ seed, -2)
        found = large.nearest([seed.tobytes()], 10, among)
        assert list(found.values()) == pytest.approx(sorted(cosines[list(found)])[::-1], abs=1e-5)
        recalls.append(len(set(found) & set(np.argsort(-cosines)[:10])) / 10)
    assert np.mean(recalls) >= least


def test_a_large_index_follows_changes(large, matrix):
    seed = matrix[0].tobytes()
    changes = [(0, None), (7, seed), (COUNT + 50, seed)]
    large.update(changes, Position("a", VERSION, 9), afresh=False)
    found = list(large.nearest([seed], 10))
    assert (found[:2], 0 in found, len(found)) == ([7, COUNT + 50], False, 10)


@pytest.mark.parametrize(
    "text",
    [
        "mood:sad",
        "year:1975..1985 -genre:b",
        "genre:a OR length:..100",
        "-year:1980..",
        "score:5..",
    ],
)
def test_a_mask_is_what_a_search_finds_as_the_library_changes(collection, monkeypatch, text):
    monkeypatch.setattr(tantivy_index, "VALUES_AT_ONCE", 16)
    library, draw = collection.library, np.random.default_rng(2)
    for count in (40, 20, 70):
        rows = [
            {
                "cart": n,
                "title": f"Song {n}",
                "genre": draw.choice(["a", "b"]),
                "score": draw.random() * 9,
            }
            | {"year": 1970 + draw.integers(20).item(), "length": draw.integers(60, 200).item()}
            | {"energy": draw.random(), "valence": draw.random()}
            for n in range(1, count)
        ]
        collection.catalogue("\n".join(map(json.dumps, rows)))
        mask = library.masks.of(Interpreter(library).parse(text).query, 70)
        found = {int(track.archive_number) for track in search(library, text, 100).tracks}
        assert (
            set(np.flatnonzero(mask[: len(collection.every_track()) + 1])) - {0} == found != set()
        )
