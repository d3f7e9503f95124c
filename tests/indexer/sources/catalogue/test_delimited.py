import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InvalidInputError
from indexer.sources import values
from indexer.sources.catalogue.limits import MAX_COLUMNS, MAX_LINE
from indexer.sources.catalogue.spellings import SPELLINGS
from indexer.sources.catalogue.table import read_table

CLEAN = "Title,Artist,Year\nCafé Müller,Björn,1995\nHarbour,Mara,2001\n"


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.replace(",", separator) for separator in [";", "\t", "|", " , "]),
        *(CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
        *(CLEAN.replace("\n", end) for end in ["\r", "\r\n", ",,\n", "\n\n,,\n"]),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Record library\nName,Radio North\n\n" + CLEAN,
        CLEAN.replace("Harbour", "TITLE,artist,Year\nHarbour"),
        CLEAN.replace("Harbour,", '"Harbour" ,'),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tables, saved):
    assert tables.sound(saved) == tables.sound(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_is_read_however_late_it_comes(tables, encoding):
    content = "title,notes\n" + f"Song,{'x' * 500}\n" * 1000 + "Café Müller,\n"
    assert tables.sound(content.encode(encoding))[-1] == {"title": "Café Müller"}


def test_undecodable_bytes_cost_their_row(tables):
    titles, faults = tables.titles(b"title\n" + "Café\n".encode() * 5000 + b"B\xffd\nLast\n")
    assert titles == ["Café"] * 5000 + ["Last"]
    assert "bytes" in faults[5002]


@pytest.mark.parametrize("later", ["Three,C", '"Three, too",C', 'Three 12",C'])
def test_a_stray_quote_costs_one_row(tables, later):
    titles, faults = tables.titles(f'title,artist\n"One,A\nTwo,B\n{later}\nFour,D\n')
    assert (len(titles), list(faults)) == (3, [2])


def test_quotes_that_were_not_doubled_are_part_of_the_title(tables):
    content = 'title,artist\n"Giants" (live),A\n"Say "Hi"! then",B\n'
    assert tables.titles(content) == (['"Giants" (live)', 'Say "Hi"! then'], {})


def test_lyrics_keep_their_lines_and_faults_their_physical_line(tables):
    rows, faults = tables.read('title,lyrics\nOne,"la\r\nla, la"\n,x\nTwo,a,b\n')
    assert rows == [{"title": "One", "lyrics": "la\nla, la"}]
    assert faults == {4: "it has no title", 5: "it has 3 cells, but there are 2 headers"}


def test_an_endless_line_costs_its_row(tables):
    titles, faults = tables.titles(f"title\n{'x' * 3 * MAX_LINE}\nLast\n")
    assert (titles, list(faults)) == (["Last"], [2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (bytes(range(256)) * 4, "not text"),
        (b"\xd0\xcf\x11\xe0", "xls"),
        ("Opus,Who\nA,B\n", "'Opus', 'Who'.*--map 'HEADER=title'"),
        ("title" + ",x" * MAX_COLUMNS, "columns"),
    ],
)
def test_an_unreadable_file_is_refused_before_any_row(tables, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        tables.open(content)


def test_an_absent_file_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="Cannot read"):
        read_table(tmp_path / "absent", {})


@given(st.lists(st.tuples(st.text(), st.text()), max_size=5), st.sampled_from(",;\t|"))
def test_written_tables_read_back(tables, rows, separator):
    rows = [(f"A{title}", "x", "x", "x", note) for title, note in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("title", "a", "b", "c", "note"), *rows])
    found = tables.sound(file.getvalue().encode("utf-8-sig"))
    assert [(row["title"], row["columns"].get("note", "")) for row in found] == [
        (values.text(row[0]), values.text(row[4])) for row in rows
    ]


STARTS = [b"", b"title,year\n", b'{"title":"A"}\n', b'[{"title":', b"PK\x03\x04", b"\xff\xfe"]
CELLS = st.text() | st.text('0123456789:.,-/%e "AMh²٣', max_size=9) | st.floats().map(str)


@given(st.sampled_from(STARTS), st.binary() | st.text('{}[]",:\n\ta1\\').map(str.encode))
def test_any_bytes_give_rows_or_faults_or_a_refusal(tables, start, rest):
    assert_storable(tables, start + rest)


@pytest.mark.parametrize("header", [*SPELLINGS, "length", "date", "track id"])
@given(cells=st.lists(CELLS, max_size=4))
def test_any_cells_give_values_that_can_be_stored(tables, header, cells):
    assert_storable(tables, f"title\t{header}\n" + "".join(f"A\t{cell}\n" for cell in cells))


def assert_storable(tables, content):
    try:
        table = tables.open(content)
    except InvalidInputError:
        return
    for row in table.rows:
        given = row.values if isinstance(row, tuple) else row.reason
        json.dumps(given, allow_nan=False, ensure_ascii=False).encode()
