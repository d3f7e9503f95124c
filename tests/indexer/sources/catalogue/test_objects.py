import json
import struct
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InvalidInputError
from indexer.sources.catalogue import exports
from indexer.sources.catalogue.limits import MAX_LINE
from indexer.sources.catalogue.spellings import SPELLINGS
from store.track import Track

ITEMS = [
    {"title": "One", "artist": ["A", "B"], "year": 1995, "take": 3.0, "live": True},
    {"Title": "Two", "bpm": float("nan"), "tape": {"reel": 2}},
]
EXPORT = {
    "id": "a1b2",
    "title": "NA",
    "artist": "-",
    "artists": ["A; B"],
    "genres": ["Folk, World"],
    "path": "/music/no extension",
    "missing": False,
    "duration_s": 3.5,
    "cue_in_s": 0.0,
    "stages": ["tags"],
    "columns": {"Year": "soon"},
    "lyrics": "[00:01.00]la\n[00:02.00]la",
}


def lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


@pytest.mark.parametrize(
    "content",
    [
        lines(*ITEMS),
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=2).encode("utf-16"),
        "\n".join(json.dumps(item, indent=2) for item in ITEMS),
    ],
)
def test_json_is_read_in_lines_or_as_an_array(tables, content):
    assert tables.sound(content) == [
        {"title": "One", "artist": "A; B", "artists": ["A", "B"], "year": 1995}
        | {"columns": {"take": "3", "live": "true"}},
        {"title": "Two", "columns": {"tape": '{"reel":2}'}},
    ]


@pytest.mark.parametrize(
    "broken", ['{"title": "B', "7", '{"title":' + "[" * 5000, '{"title":{"a":1}}']
)
@pytest.mark.parametrize("form", ["{}\n{}\n{}\n", "[{},\n{},\n{}]"])
def test_a_broken_object_costs_its_row(tables, form, broken):
    titles, faults = tables.titles(form.format('{"title":"A"}', broken, '{"title":"C"}'))
    assert (titles, list(faults)) == (["A", "C"], [2])


def test_an_array_may_be_one_long_line(tables):
    count = 4 * MAX_LINE // 900
    assert len(tables.sound(json.dumps([{"title": "x" * 900}] * count))) == count


def test_json_without_titles_is_refused(tables):
    with pytest.raises(InvalidInputError, match="Headers seen: 'opus'"):
        tables.open(lines({"opus": "A"}))


def test_an_export_reads_back_whole(tables):
    written = {"added": "1970-01-02T00:00:00Z", "has_audio": True, "album": None}
    written |= {"predicted_genres": [{"name": "folk", "probability": 0.5}]}
    read = {"added": 86_400, "predicted_genres": [["folk", 0.5]], "exported": True}
    assert tables.sound(lines(EXPORT | written)) == [EXPORT | read]


def test_every_field_of_a_track_is_known():
    assert {field.name for field in fields(Track)} <= {*SPELLINGS, *exports.EXPORT_FIELDS}


def test_only_an_export_loses_its_apostrophes(tables):
    content = "id,title,genres,columns.Year,'=x,added,stages\nA-1,''Round,\"a, b; c\",'-1,y,,\n"
    assert tables.sound(content) == [
        {"archive_number": "A-1", "title": "'Round", "genres": ["a, b", "c"], "exported": True}
        | {"columns": {"Year": "-1", "=x": "y"}}
    ]
    assert tables.sound("id,title\na1,'=A\n") == [{"archive_number": "a1", "title": "'=A"}]


def test_a_vector_is_of_unit_length_or_a_fault(tables):
    vectors = [[2] + [0] * 95, None, [0] * 96, [1], [float("nan")] * 96, ["x"] * 96]
    rows, faults = tables.read(lines(*({"title": "A", "vector": vector} for vector in vectors)))
    assert [row.get("vector") for row in rows] == [struct.pack("<96f", 1, *[0] * 95), None]
    assert list(faults) == [3, 4, 5, 6]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["name", "probability"]), inner)
    ),
    max_leaves=4,
)
KEYS = st.sampled_from([*SPELLINGS, *exports.EXPORT_FIELDS, "own\ud800"])


@given(st.dictionaries(KEYS, ANY_JSON, max_size=3), st.sampled_from([{}, {"vector": None}]))
def test_any_json_gives_values_that_can_be_stored(tables, item, marks):
    try:
        rows, faults = tables.read(lines({"title": "A"} | marks | item))
    except InvalidInputError:
        return
    json.dumps([rows, faults], allow_nan=False, ensure_ascii=False).encode()
