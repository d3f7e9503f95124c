import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InvalidInputError
from server.discovery.parser import parse
from server.discovery.search import search
from store.query import Range, Text

PIECES_OF_SYNTAX = [
    "artist:",
    "year:",
    "mood:",
    "genre:",
    '"',
    "..",
    " ",
    "-",
    "(",
    "*",
    "\\",
    "19",
]
QUERIES = st.lists(
    st.sampled_from(PIECES_OF_SYNTAX) | st.text(st.characters(exclude_categories=()), max_size=2),
    max_size=10,
).map("".join)


def word(term):
    return Text((term,), leeway="prefix")


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ('ARTIST:"Nina Simone" good', [Text(("nina", "simone"), "artist"), word("good")]),
        ("artist:“Nina Simone”", [Text(("nina", "simone"), "artist")]),
        ('"feeling good"', [Text(("feeling", "good"))]),
        ("mood:Sad", [Text(("sad",), "mood")]),
        ("year:1974", [Range("year", 1974, 1974)]),
        *((f"year:{years}", [Range("year", 1960, 1969)]) for years in ("1960..1969", "1960s")),
        *((f"year:{years}", [Range("year", 1960, 1969)]) for years in ("1960-1969", "1969..1960")),
        ("year:..1979 valence:0.6..", [Range("year", None, 1979), Range("valence", 0.6, None)]),
        ("AC/DC", [word("ac"), word("dc")]),
        ("Re: Stacks", [word("re"), word("stacks")]),
        ("(What's the \"Story", [word("whats"), word("the"), word("story")]),
        ("A - B", [word("a"), word("b")]),
        ("!!!", [Text(("!!!",))]),
        ("  ", []),
    ],
)
def test_queries(text, clauses):
    parsed = parse(text)
    assert (list(parsed.query.clauses), parsed.notes) == (clauses, [])


def test_a_value_that_a_field_cannot_take_is_text_and_the_reply_says_so():
    parsed = parse("mood:indigo")
    assert parsed.query.clauses == (word("mood"), word("indigo"))
    assert "happy, angry, sad, relaxed" in parsed.notes[0]


@pytest.mark.parametrize("text", ["a" * 1001, "a " * 65])
def test_a_query_past_the_limits_is_refused(text):
    with pytest.raises(InvalidInputError, match="at most"):
        parse(text)


@given(QUERIES)
def test_any_text_can_be_searched_for(demo, text):
    results = search(demo.library, text, limit=3)
    assert len(results.tracks) == min(results.total, 3)
    assert all(clause.terms for clause in parse(text).query.clauses if isinstance(clause, Text))
