import pytest

from server.discovery import lookup
from store.record import state
from tests.support.music import retag, song
from workers import importing


@pytest.fixture(params=[1, 1000], ids=["a row at a time", "in one batch"], autouse=True)
def _batches(request, monkeypatch):
    monkeypatch.setattr(importing, "SMALLEST_BATCH", request.param)


@pytest.fixture(params=["rows first", "files first"])
def bring(request, collection):
    """Imports a table and indexes the folder, in either order. Gives each file's Note."""

    def both(table):
        steps = [lambda: collection.catalogue(table), lambda: collection.index("tags")]
        first, second = steps if request.param == "rows first" else steps[::-1]
        first()
        ids = {track.id for track in collection.every_track()}
        second()
        assert ids <= {track.id for track in collection.every_track()}
        assert_changes_nothing(collection, table)
        return {path: track.columns.get("Note") for path, track in collection.tracks().items()}

    return both


def assert_changes_nothing(collection, table):
    def now():
        with collection.library.record.read() as db:
            return state.read(db).sequence, collection.every_track()

    before = now()
    report = collection.catalogue(table)
    assert (now(), report.added, report.joined, report.updated) == (before, 0, 0, 0)


def tiny(collection, name, number=0, seconds=0.2, **tags):
    return song(collection.music / name, number, seconds, **tags)


def test_a_title_is_enough_and_a_bad_row_is_named(collection):
    table = "Title,Year,Shelf\nOne,,A\n,1990,B\nThree,soon,C\nFour,1994,\n"
    report = collection.catalogue(table)
    assert [fault.line for fault in report.faults] == [3, 4]
    one, four = collection.every_track()
    assert (one.title, one.columns, one.has_audio, one.missing) == (
        "One",
        {"Shelf": "A"},
        False,
        False,
    )
    assert (one.artist, one.path, one.stages, four.year) == (None, None, [], 1994)
    assert_changes_nothing(collection, table)


def test_energy_and_valence_give_a_mood(collection):
    collection.catalogue("title,energy,valence\nA,0.9,0.1\nB,0.2,0.8\nC,0.2,\n")
    assert [track.mood for track in collection.every_track()] == ["angry", "relaxed", None]


@pytest.mark.parametrize(
    "table",
    [
        "title,Day\nNews,Monday\nNews,Tuesday\n",
        "title,artist,Tape\nSong,A,1\nSong,A,2\n",
        "title,artist,catalogue no\nOne,A,LP1\nTwo,A,LP1\n",
        "title,path\nOne,tape/1.wav\nTwo,tape/1.wav\n",
        "title,artist,isrc,album\nSong,A,DKABC7400001,First\nSong,A,DKABC7400001,Best Of\n",
    ],
)
def test_two_rows_are_two_tracks(collection, table):
    assert collection.catalogue(table).added == 2
    assert_changes_nothing(collection, table)


def test_one_track_in_two_playlists_keeps_both(collection):
    table = "track_id,title,genre,List\n" + "".join(f"{'a' * 22},Song,{x},{x}\n" for x in "xy")
    assert collection.catalogue(table).repeated == 1
    (track,) = collection.every_track()
    assert (track.genres, track.columns) == (["x", "y"], {"List": "x; y"})
    assert_changes_nothing(collection, table)


def test_a_corrected_row_updates_its_track_and_can_be_put_back(collection):
    versions = [f"cart,title,artist,year\n7,{row}\n" for row in ("Sogn,A,1970", "Song,A,1971")]
    collection.catalogue(versions[0])
    before = collection.every_track()
    assert collection.catalogue(versions[1]).updated == 1
    assert collection.titles("year:1971") == ["Song"]
    collection.catalogue(versions[0])
    assert collection.every_track() == before


def test_another_catalogue_adds_to_a_track_but_never_takes_its_number(collection):
    collection.catalogue("id,title,artist,Shelf\n1,Song,A,B2\n")
    collection.catalogue("title,artist,bpm\nSONG,a,120\n")
    collection.catalogue("id,title,artist\n1,Quite Different,B\n")
    assert [(t.bpm, t.columns) for t in collection.every_track()] == [
        (120, {"Shelf": "B2"}),
        (None, {}),
    ]


@pytest.mark.parametrize(
    ("column", "cell", "name", "tags"),
    [
        ("path", "{music}/x/take.flac", "x/take.flac", {}),
        ("path", r"D:\Archive\X\Take.wav", "x/take.flac", {}),
        ("file", "harvest.flac", "x/harvest.flac", {"title": "Junk"}),
        ("archive number", "DR-1974/0042", "x/dr_1974_0042.flac", {}),
        ("archive number", "A1023", "x/A1023 Song.flac", {}),
        ("isrc", "DK-ABC-74-00001", "x/take.flac", {"isrc": "DKABC7400001"}),
    ],
)
def test_a_path_a_number_or_a_code_joins_before_names(collection, bring, column, cell, name, tags):
    tiny(collection, "a/namesake.flac", 1, title="Song", artist="A")
    tiny(collection, name, **tags)
    table = f"title,artist,Note,{column}\nSong,A,yes,{cell.format(music=collection.music)}\n"
    assert bring(table) == {"a/namesake.flac": None, name: "yes"}
    joined = collection.tracks()[name]
    assert (joined.title, joined.has_audio, len(collection.every_track())) == ("Song", True, 2)


def test_a_file_goes_to_the_row_with_its_path_and_not_its_names(collection, bring):
    tiny(collection, "x/take.flac", title="Song", artist="A")
    assert bring("title,artist,Note,path\nSong,A,no,\nOther,B,yes,x/take.flac\n") == {
        "x/take.flac": "yes"
    }
    assert sorted(collection.titles("")) == ["Other", "Song"]


def test_names_join_only_the_file_of_the_right_length(collection, bring):
    tiny(collection, "live.flac", 1, 20, title="Song", artist="A")
    tiny(collection, "studio.flac", 2, 30, title="Söng", artist="A feat. B")
    assert bring("title,artist,length,Note\nSong,A,0:30,yes\n") == {
        "live.flac": None,
        "studio.flac": "yes",
    }


def test_track_one_of_another_album_is_not_joined(collection, bring):
    tiny(collection, "Other/01.flac", title="Else", artist="B")
    table = "id,title,path,Note\n01,Song,Album/01.flac,no\n1,Tune,,no\n"
    assert bring(table) == {"Other/01.flac": None}


def test_a_dry_run_lists_the_doubtful_joins_and_changes_nothing(collection):
    tiny(collection, "1.flac", 1, title="Twice", artist="A")
    tiny(collection, "2.flac", 2, title="Twice", artist="A")
    tiny(collection, "3.flac", 3, title="Once", artist="A")
    tiny(collection, "4.flac", 4, title="Short", artist="A")
    tiny(collection, "5.flac", 5, title="Sure", artist="A", album="X")
    collection.index("tags")
    before = collection.every_track()
    table = "title,artist,length,album\nTwice,A,,\nOnce,A,,\nShort,A,4:00,\nSure,A,,X\n"
    report = collection.catalogue(table, dry_run=True)
    assert [(doubt.line, doubt.joined, doubt.reason) for doubt in report.doubts] == [
        (2, False, "2 tracks match equally well"),
        (3, True, "only the artist and the title agree"),
        (4, False, "the names agree, but the lengths differ by 240 s"),
    ]
    assert collection.every_track() == before
    assert vars(collection.catalogue(table)) == vars(report) | {"dry_run": False}


def test_a_row_that_finds_its_file_late_leaves_one_track_with_both_ids(collection):
    tiny(collection, "x/take.flac")
    collection.index("tags")
    collection.catalogue("cart,title\nC77,Song\n")
    ids = [track.id for track in collection.every_track()]
    collection.catalogue("cart,title,path\nC77,Song,x/take.flac\n")
    (track,) = collection.every_track()
    assert [lookup.get_track(collection.library, each) for each in ids] == [track, track]
    assert collection.titles("") == ["Song"]


def test_a_catalogue_outranks_tags_through_a_retag_and_outlives_the_file(collection):
    path = tiny(collection, "x/take.flac", title="Tag", year=2009, composer="C")
    collection.index("tags")
    collection.catalogue("title,year,path\nRow,1965,x/take.flac\n")
    retag(path, title="Again", composer="D")
    collection.index("tags")
    (track,) = collection.every_track()
    assert (track.title, track.year, track.composer) == ("Row", 1965, "D")
    path.unlink()
    collection.index("tags")
    assert (collection.titles("row"), collection.titles("has:audio")) == (["Row"], [])


def test_a_row_from_another_album_leaves_the_file_on_its_own(collection, bring):
    tiny(
        collection, "a.flac", title="Song", artist="A", album="First", track=3, isrc="DKABC7400001"
    )
    assert bring("title,album,track no,isrc,Note\nSong,Hits,9,DKABC7400001,yes\n") == {
        "a.flac": "yes"
    }
    assert [(t.album, t.track_number) for t in collection.every_track()] == [("First", 3)]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("id,title,artist", "1,Help,Band", "1,Come Together,Band"),
        ("cart,title,artist", "T-100,Waltz,Band\nT-100,Polka,Band", "T-100,Tango,Band"),
        ("title,artist,file", "Alpha,Ann,01.wav", "Zulu,Bob,01.wav"),
        ("title,artist,recorded", "News,Radio,1970-01-01", "News,Radio,1970-01-02"),
        ("title,artist,year,Host", "News,Radio,1970,Al", "News,Radio,1985,Bo"),
        ("title,Day", "News,Monday", "News,Tuesday"),
    ],
)
def test_another_piece_never_overwrites_a_row(collection, header, first, second):
    collection.catalogue(f"{header}\n{first}\n")
    before = collection.every_track()
    report = collection.catalogue(f"{header}\n{second}\n")
    assert (report.added, report.doubtful, collection.every_track()[:-1]) == (1, 1, before)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("title,Note\nBells,a", "title,Note,year\nBells,a,1970"),
        ("title,artist,year\nSong,A,1970", "title,artist,year\nSong,A,1971"),
        ("title,artist,album\nSong,A,Blu", "title,artist,album\nSong,A,Blue"),
        ("cart,title\nA-1023,Untitled", "cart,title\nA-1023,Harvest Dance"),
    ],
)
def test_an_edited_row_keeps_its_track(collection, first, second):
    collection.catalogue(first)
    assert (collection.catalogue(second).updated, len(collection.every_track())) == (1, 1)


def test_a_short_number_is_sure_in_a_table_that_is_otherwise_the_same(collection, monkeypatch):
    monkeypatch.setattr(importing, "SMALLEST_BATCH", 10)
    for title in ("Untitled", "Harvest Dance"):
        collection.catalogue(f"id,title\n1,{title}\n2,Other\n")
    assert [track.title for track in collection.every_track()] == ["Harvest Dance", "Other"]


def test_many_rows_of_one_name_are_told_apart_by_their_cells(collection):
    collection.catalogue("title,artist,Take\n" + "".join(f"News,R,t{n}\n" for n in range(70)))
    rows = "".join(f"News,R,t{n},t{n}\n" for n in reversed(range(70)))
    assert collection.catalogue("title,artist,Take,Note\n" + rows).updated == 70
    assert [t.columns["Note"] for t in collection.every_track()] == [f"t{n}" for n in range(70)]


def test_the_first_of_a_tracks_rows_can_be_corrected(collection):
    table = "isrc,title,year,genre\nDKABC7400001,Song,{}\nDKABC7400001,Song,1999,pop\n"
    for cells in ("1970,jaz", "1980,jazz"):
        collection.catalogue(table.format(cells))
    assert [(t.year, t.genres) for t in collection.every_track()] == [(1980, ["jazz", "pop"])]


def test_an_ignored_column_is_withdrawn(collection):
    for mapping, columns in (({}, {"Fee": "high"}), ({"Fee": "ignore"}, {})):
        collection.catalogue("cart,title,Fee\nA-1,Song,high\n", mapping)
        assert [track.columns for track in collection.every_track()] == [columns]


def test_a_row_joins_a_file_whose_drive_is_away(collection, tmp_path):
    folder = tiny(collection, "x/take.flac").parent
    collection.index("tags")
    away = folder.rename(tmp_path / "away")
    collection.index("tags")
    collection.catalogue("title,path\nSong,x/take.flac\n")
    away.rename(folder)
    collection.index("tags")
    assert [(track.title, track.has_audio) for track in collection.every_track()] == [
        ("Song", True)
    ]


def test_importing_again_moves_a_row_off_a_file_that_has_gone(collection):
    first, table = tiny(collection, "DR-0042.mp3"), "cart,title\nDR-0042,Song\n"
    collection.index("tags")
    collection.catalogue(table)
    tiny(collection, "masters/DR-0042.flac", 1)
    collection.index("tags")
    first.unlink()
    collection.index("tags")
    assert collection.catalogue(table).joined == 1
    assert collection.titles("has:audio") == collection.titles("") == ["Song"]


def test_a_dry_run_lists_a_doubtful_join_that_a_scan_made(collection):
    table = "cart,title\n10001,Speech\n"
    collection.catalogue(table)
    tiny(collection, "10001.flac", title="Pop Song", artist="Zed")
    collection.index("tags")
    (doubt,) = collection.catalogue(table, dry_run=True).doubts
    assert (doubt.joined, doubt.reason) == (
        True,
        "the archive number agrees, but the titles differ",
    )
