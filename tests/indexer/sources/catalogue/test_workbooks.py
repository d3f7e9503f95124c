import io
import zipfile
from datetime import date, time, timedelta

import pytest
from openpyxl import Workbook

from indexer.errors import InvalidInputError


def workbook(stray=None, merged=None, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merged:
            sheet.merge_cells(merged)
        if stray:
            sheet[stray] = "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_typed_cells_are_read_as_they_show(tables):
    rows = [
        ["Title", "Released", "Length", "Take"],
        [1979, date(1995, 10, 3), time(0, 3, 20), 3.0],
        ["Two", None, timedelta(seconds=245.5)],
    ]
    assert tables.sound(workbook(tracks=rows)) == [
        {"title": "1979", "year": 1995, "duration_s": 200}
        | {"columns": {"Released": "1995-10-03", "Take": "3"}},
        {"title": "Two", "duration_s": 245.5},
    ]


def test_minutes_that_a_spreadsheet_took_for_hours_are_minutes(tables):
    rows = [["Title", "Length"], ["A", time(3, 20)], ["B", timedelta(hours=25, minutes=10)]]
    assert [row["duration_s"] for row in tables.sound(workbook(tracks=rows))] == [200, 1510]


def test_every_sheet_of_tracks_is_read_and_faults_name_theirs(tables):
    content = workbook(
        notes=[["Read me"]],
        artists=[["Name", "Country"], ["Mara", "IE"]],
        jazz=[[], [], [None, "Title", "Artist", "Year"], [None, "One"], [None, None, "Mara"]],
        folk=[["Artist", "Song"], ["Mara", "Two"]],
    )
    assert tables.titles(content) == (["One", "Two"], {5: "sheet 'jazz': it has no title"})


def test_a_merged_cell_holds_for_each_of_its_rows(tables):
    rows = [[None, "Title", "Album"], [None, "A", "Tides"], [None, "B"], [None, "C"]]
    found = tables.sound(workbook(tracks=rows, merged="C2:C3"))
    assert [row.get("album") for row in found] == ["Tides", "Tides", None]


def test_a_workbook_that_cannot_be_read_is_refused(tables):
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("tracks.csv", "title")
    for content, cause in [
        (workbook(tracks=[["Title"]], stray="XFD1048576"), "stray cells"),
        (workbook(tracks=[["Title"]])[:-100], "not a sound xlsx"),
        (workbook(), "empty"),
        (other.getvalue(), "ZIP archive"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            tables.open(content)
