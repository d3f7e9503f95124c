import pytest

from indexer.errors import InvalidInputError

SPOTIFY = "0123456789abcdefABCDEF"


@pytest.mark.parametrize(
    ("header", "cells", "field", "expected"),
    [
        (
            "Year",
            ["1995", "1995.0", "c. 1965", "0000", "NA"],
            "year",
            [1995, 1995, 1965, None, None],
        ),
        ("Date", ["03.10.1995", "34975", "19951003", "1995"], "year", [1995] * 4),
        ("Length", ["3:20", "1:02:03", "200", "3 min 20"], "duration_s", [200, 3723, 200, 200]),
        ("Length", ["3:20:00", "04:05:00 AM", "12:45:00 AM"], "duration_s", [200, 245, 45]),
        ("Length", ["3:20", "25:10:00", "1:05:00"], "duration_s", [200, 1510, 3900]),
        ("Length", ["0:03:00", "12:03:20 AM"], "duration_s", [180, 200]),
        ("Length", ["0.002314815"], "duration_s", [200]),
        ("Length", ["200000", "0"], "duration_s", [200, None]),
        ("Duration (ms)", ["9000", "200,500", "200.500"], "duration_s", [9, 200.5, 200.5]),
        ("durationMinutes", ["3,5"], "duration_s", [210]),
        ("Tempo", ["120,5", "98 BPM", "0"], "bpm", [120.5, 98, None]),
        ("Key", ["F#m", "B flat major", "-1"], "key", ["F# minor", "A# major", None]),
        ("Energy", ["0,72", "72%", "1"], "arousal", [0.72, 0.72, 1]),
        ("Energy", ["1", "72"], "arousal", [0.01, 0.72]),
        ("Energy", ["1", "7"], "arousal", [0.1, 0.7]),
        ("Energy (1-5)", ["4"], "arousal", [0.8]),
        ("Valence (-1..1)", ["-0.5"], "valence", [0.25]),
        ("Track No", ["03/12", "0", "B2"], "track_number", [3, None, None]),
        ("Compilation", ["Yes", "0"], "compilation", [True, False]),
        (
            "Genre",
            ["Folk; Rock", "['a, b', 'c']", "-"],
            "genres",
            [["Folk", "Rock"], ["a, b", "c"], None],
        ),
        ("Country", ["NA", "N/A"], "country", ["NA", None]),
        ("Cart", ["000123", "unknown"], "archive_number", ["000123", None]),
        ("URL", [f"https://open.spotify.com/track/{SPOTIFY}?si=1"], "spotify_id", [SPOTIFY]),
        ("track_id", [SPOTIFY, "T-1"], "archive_number", [None, "T-1"]),
        (
            "File",
            ["file:///C:/A%20B.mp3", "a  b.wav", "Box 3"],
            "path",
            ["C:/A B.mp3", "a  b.wav", None],
        ),
    ],
)
def test_cells_are_read_as_people_write_them(tables, header, cells, field, expected):
    assert [row.get(field) for row in tables.column(header, cells)] == expected


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("Year", "1995", "soon"),
        ("Year", "1995", "95"),
        ("Date", "1995", "03/10/95"),
        ("Energy", "0.5", "7000"),
        ("Energy", "0.5", "7"),
        ("Length", "3:20", "long"),
        ("Length", "200", "1,234"),
        ("Popularity", "5", "0.7"),
        ("ISRC", "", "12"),
    ],
)
def test_an_unusable_cell_is_named_and_costs_its_row(tables, header, good, bad):
    titles, faults = tables.titles(f"Title;{header}\nOne;{bad}\nTwo;{good}\n")
    assert titles == ["Two"]
    assert faults[2].startswith(f"{header} {bad!r}")


@pytest.mark.parametrize(
    ("header", "cells", "target", "expected"),
    [
        ("Energy", ["2", "4"], "arousal:1-5", {"arousal": 0.4}),
        ("Length", ["3.5"], "duration_s:min", {"duration_s": 210}),
        ("Length", ["1:30:00"], "duration_s:h:mm:ss", {"duration_s": 5400}),
    ],
)
def test_a_column_in_doubt_is_refused_with_the_fix(tables, header, cells, target, expected):
    with pytest.raises(InvalidInputError, match=f"--map '{header}={target}'"):
        tables.column(header, cells)
    assert tables.column(header, cells, {header: target})[0] == expected


def test_what_a_field_cannot_hold_is_kept(tables):
    assert tables.column("Date", ["1995-10-03"]) == [
        {"year": 1995, "columns": {"Date": "1995-10-03"}}
    ]
    assert tables.column("Mood", ["Sad", "Wistful"]) == [
        {"mood": "sad"},
        {"columns": {"Mood": "Wistful"}},
    ]
    assert tables.column("Notes", ["x" * 5000]) == [{"columns": {"Notes": "x" * 5000}}]


def test_a_song_may_be_called_na_if_someone_sings_it(tables):
    titles, faults = tables.titles("title,artist\nNA,NA\nNA,Mara\n-,Null\n")
    assert (titles, faults) == (["NA", "-"], {2: "it has no title"})


def test_a_numeric_key_takes_its_mode(tables):
    rows = tables.column("key\tmode", ["6\t0", "0\t1", "-1\t1", "D\tminor", "NA\tNA"])
    assert [row.get("key") for row in rows] == ["F# minor", "C major", None, "D minor", None]
