import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.sources import values
from indexer.sources.credits import people

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=60)


@pytest.mark.parametrize(
    ("credit", "names"),
    [
        *((credit, ["A", "B"]) for credit in ("A、B", "A; B", "A;B", "A / B", "A feat. B")),
        *(
            (credit, ["A", "B"])
            for credit in ("A FT. B", "A (featuring B)", "A [Feat B]", "A; B; a")
        ),
        *((name, [name]) for name in ("AC/DC", "Simon & Garfunkel", "Earth, Wind & Fire")),
        *(
            (name, [name])
            for name in ("Little Feat & Friends", "The Ft. Worth Symphony", "Sunn O)))")
        ),
        ("A feat. Simon & Garfunkel", ["A", "Simon & Garfunkel"]),
    ],
)
def test_credits_split_into_people(credit, names):
    assert people([credit]) == names


@given(
    st.lists(st.from_regex(r"[a-c]+([&/, ] ?[x-z]+)?", fullmatch=True), min_size=1, unique=True),
    st.data(),
)
def test_joined_names_split_again(names, data):
    joint = data.draw(st.sampled_from(["; ", "、", " / ", " feat. "]))
    assert people([joint.join(names)]) == names


@pytest.mark.parametrize(
    "date", ["1995", "1995-10-03", "Oct 3, 1995", "03.10.1995", "19951003", "℗1995", "1995T10:00"]
)
def test_the_year_is_found_however_the_date_is_written(date):
    assert values.year(date) == 1995


@pytest.mark.parametrize("date", ["", "0000", "unknown", "95", "9999", "123456"])
def test_a_date_with_no_year_gives_none(date):
    assert values.year(date) is None


@pytest.mark.parametrize(
    ("raw", "tempo"),
    [("96", 96), ("96.5", 96.5), ("96,5", 96.5), ("96 BPM", 96), ("nan", None), ("0", None)],
)
def test_tempo(raw, tempo):
    assert values.bpm(raw) == tempo


@pytest.mark.parametrize("raw", ["F#m", "Gb minor", "f♯ min", "11A", "F#MINOR"])
def test_a_key_has_one_spelling(raw):
    assert values.key(raw) == "F# minor"


def test_major_keys_and_nonsense():
    keys = [values.key(raw) for raw in ("Bb", "8B", "CM", "o", "H7")]
    assert keys == ["A# major", "C major", "C major", None, None]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Pénélope", "GöW", "Don’t – “Stop”", "plain"])
def test_text_with_no_stated_encoding(name, encoding):
    assert values.decoded(name.encode(encoding)) == name


@given(ANY_TEXT)
def test_any_tag_gives_a_sound_value_or_none(raw):
    line = values.text(raw)
    assert line.encode().decode() == line == line.strip()
    assert not set(line) & set("\0\n\x1b")
    assert 1000 <= (values.year(line) or 1000) < 2100
    assert values.SLOWEST_BPM <= (values.bpm(line) or 100) <= values.FASTEST_BPM
    assert (values.key(line) or "C major").split()[0] in values.NOTES
    assert all(name and name == name.strip() for name in people([line]))
