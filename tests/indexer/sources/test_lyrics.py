import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.sources.lyrics import Line, format_lyrics, parse_lyrics

MARKUP = [
    *"[]<>:.,-() \t\n\r\0\ufeff\u0301e1",
    *("[00:01.50]", "[02:03]", "[00:01.500]", "<00:02.00>", "00:01", "[offset:700]", "offset:9"),
    *("[ar:A]", "[Chorus]", "Verse 1", "rain"),
]
WORDS = st.lists(st.text("aé雨'?", min_size=1), min_size=1).map(" ".join)


def parsed(text):
    return [(line.time_s, line.text) for line in parse_lyrics(text)]


@pytest.mark.parametrize(
    ("stamp", "time_s"),
    [
        ("[01:02]", 62),
        ("[1:2.5]", 62.5),
        ("[01:02.05]", 62.05),
        ("[01:02.005]", 62.005),
        ("[01:02:50]", 62.5),
        ("[01:02,50]", 62.5),
        (" [ 01:02.50 ] ", 62.5),
        ("[120:00.00]", 7200),
        ("[01:02:03.50]", 3723.5),
        ("[-00:01.00]", 0),
    ],
)
def test_times_as_they_are_written(stamp, time_s):
    assert parsed(f"{stamp}rain") == [(time_s, "rain")]


def test_a_line_with_several_times_is_sung_at_each():
    text = "[00:30.00] [00:10.00]refrain again\n[00:20.00]between"
    assert parsed(text) == [(10, "refrain again"), (20, "between"), (30, "refrain again")]


@pytest.mark.parametrize(
    ("offset", "times_s"), [("+250", [0.75, 4.75]), ("-250", [1.25, 5.25]), ("2000", [0, 3])]
)
def test_a_positive_offset_brings_lines_sooner_but_not_before_the_start(offset, times_s):
    lines = parse_lyrics(f"[00:01]one\n[00:05]two\n[Offset: {offset}]")
    assert [line.time_s for line in lines] == times_s


def test_only_the_words_are_kept():
    text = (
        "\ufeff[ti:Rain [live]]\r\n[offset:soon]\r[Chorus]\n\n[00:01.00]\n(Verse 2)\nBridge:\n"
        "[by:A][00:02.00]<00:02.00>Ca<00:02.50>fe\u0301 \t[00:03.00]rain\0<00:04.00>\n\x1a"
    )
    assert parsed(text) == [(2, "Café rain")]


@pytest.mark.parametrize("words", ["Meet me at 10:30", "I <3 you [so much]", "(over the bridge)"])
def test_words_that_resemble_markup_are_kept(words):
    assert parsed(words) == [(None, words)]


def test_an_untimed_line_stays_behind_the_one_above_it():
    text = "spoken\n[00:20]late\necho\n[00:10]early"
    assert parsed(text) == [(None, "spoken"), (10, "early"), (20, "late"), (None, "echo")]


@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=3), max_size=25).map("".join))
def test_whatever_is_read_is_in_order_and_survives_being_stored(text):
    lines = parse_lyrics(text)
    times_s = [line.time_s for line in lines if line.time_s is not None]
    assert times_s == sorted(map(abs, times_s))
    assert all(line.text for line in lines)
    assert parse_lyrics(format_lyrics(lines)) == lines


@given(st.dictionaries(st.integers(0, 10**9), WORDS, max_size=6))
def test_lines_in_any_order_come_back_sorted_to_the_millisecond(sung):
    lines = [Line(words, time_ms / 1000) for time_ms, words in sung.items()]
    assert parse_lyrics(format_lyrics(lines)) == sorted(lines, key=lambda line: line.time_s)


def test_what_a_search_imports_loads_no_large_library():
    code = (
        "import sys; from indexer.sources import countries, folders, languages, lyrics;"
        "assert not {'av', 'babel', 'chardet', 'mediafile', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
