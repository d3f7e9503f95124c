import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from indexer.errors import InvalidInputError, NotFoundError
from server.discovery.parser import parse
from server.discovery.replies import to_json
from server.discovery.search import search
from server.discovery.suggesting import suggest
from store.query import AllOf, AnyOf, Like, Not, Range, Sort, Sung, Text, Words

PIECES_OF_SYNTAX = [
    *("artist:", "year:", "mood:", "genre:=", "lyrics:", "length:", "key:", "isrc:", "language:"),
    *('"', "..", " ", " ", " -", "(", ")", " OR ", " NOT ", " AND ", "*", "\\", "19", ">", ":30"),
    *("calm", " no ", "80s", " to ", "grace", "君"),
]
QUERIES = st.lists(
    st.sampled_from(PIECES_OF_SYNTAX) | st.text(st.characters(exclude_categories=()), max_size=2),
    max_size=12,
).map("".join)


def named(field, *words):
    return AnyOf((Text(field, words), Text(f"whole_{field}", ("".join(words),))))


JAZZ, SOUL = Text("genre", ("jazz",)), Text("genre", ("soul",))
LIVE, SIXTIES = named("title", "live"), Range("year", 1960, 1969)


@pytest.mark.parametrize(
    ("texts", "tree"),
    [
        (['ARTIST:"Nina Simone"', "artist:“Nina Simone”"], named("artist", "nina", "simone")),
        (['artist:="AC/DC"', "artist:=acdc"], Text("whole_artist", ("acdc",))),
        (['"feeling good"'], AnyOf((Text("words", ("feeling", "good")), Sung("feeling good")))),
        (['lyrics:"down by the river"'], Sung("down by the river")),
        (['genre:"Hip Hop"', "genre:hip-hop"], Text("genre", ("hiphop",))),
        (["mood:Sad"], Text("mood", ("sad",))),
        (["key:Am", 'key:"a minor"', "key:8A"], Text("key", ("aminor",))),
        (["language:fr", "language:français"], Text("language", ("french",))),
        (["country:BR", "country:brazil"], Text("country", ("brazil",))),
        ([f"year:{y}" for y in ("1960..1969", "1960s", "60s", "1960-1969", "1969..1960")], SIXTIES),
        (["year:..1979", "year:<=1979", "year:..70s"], Range("year", None, 1979)),
        (["year:>1979"], Range("year", math.nextafter(1979, 2000), None)),
        (["valence:0.6..", "valence:.6..", "valence:>=0,6"], Range("valence", 0.6, None)),
        (
            ["length:2:30..3:00", "duration:150..180", "length:2m30s-3min"],
            Range("length", 150, 180),
        ),
        (["length:3:00"], Range("length", 179.5, 180.5)),
        (["bpm:..90", "bpm:..90,", "bpm:..90 ,"], Range("bpm", None, 90)),
        (["genre:jazz OR genre:soul", "genre:(jazz OR soul)"], AnyOf((JAZZ, SOUL))),
        (["-title:live", "NOT title:live", "NOT title:LIVE", "-(title:live)"], Not(LIVE)),
        (["(genre:jazz OR genre:soul) -title:live"], AllOf((AnyOf((JAZZ, SOUL)), Not(LIVE)))),
        (["genre:jazz OR genre:soul AND title:live"], AnyOf((JAZZ, AllOf((SOUL, LIVE))))),
        (["!!! genre:jazz"], AllOf((Words("!!!"), JAZZ))),
        (["a b OR c"], AnyOf((Words("a b"), Words("c")))),
        (["nina genre:jazz (simone)"], AllOf((Words("nina simone"), JAZZ))),
        (["like:4fT9xQ2mB7 year:1960s"], AllOf((Like("4fT9xQ2mB7"), SIXTIES))),
        (["  "], AllOf()),
    ],
)
def test_syntax(texts, tree):
    assert {text: (parse(text).query, parse(text).notes) for text in texts} == {
        text: (tree, []) for text in texts
    }


@pytest.mark.parametrize(
    "text",
    [
        *("AC/DC", "Re: Stacks", "Re:Stacks", "10:15 Saturday", 'the "Story', "A - B", "!!!"),
        *("OR", "AND OR", "rock OR", "I'M NOT OKAY", "-", "-M-", "Intro-Sunrise", "( )", ")"),
    ],
)
def test_what_is_not_syntax_is_text(text):
    assert parse(text).query == Words(text)


def test_a_value_that_a_field_cannot_take_is_text_and_the_reply_says_so():
    parsed = parse("mood:indigo")
    assert parsed.query == Words("mood:indigo")
    assert "happy, angry, sad, relaxed" in parsed.notes[0]


def test_a_sort_is_a_clause():
    parsed = parse("genre:jazz sort:-year")
    assert (parsed.query, parsed.sort) == (JAZZ, Sort("year", descending=True))


@pytest.mark.parametrize(
    "text", ["a" * 2001, "a " * 201, "a," * 401, "like:a1 " * 21, "(" * 17 + "a" + ")" * 17]
)
def test_a_query_past_the_limits_is_refused(text):
    with pytest.raises(InvalidInputError, match="at most"):
        parse(text)


@settings(max_examples=400)
@given(QUERIES)
@example("amazing grcae \udcff")
def test_any_text_can_be_searched_for(demo, text):
    try:
        results = search(demo.library, text, limit=3)
    except NotFoundError:
        assert "like:" in text.lower()
    else:
        assert to_json(results, with_paths=False)
        assert len({track.id for track in results.tracks}) == min(results.total, 3)
    assert len(suggest(demo.library, text, limit=3).suggestions) <= 3
