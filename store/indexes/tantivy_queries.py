"""Translates the field declarations and the query tree for Tantivy."""

from functools import cache
from itertools import chain
from typing import Any

import orjson
import tantivy
from tantivy import Occur
from tantivy import Query as Native

from store import fields
from store.fields import FACETS, NUMBER_FIELDS, NUMBER_SORTS, TEXT_FIELDS, TEXT_SORTS
from store.query import AllOf, Among, AnyOf, Not, Query, Range, Ranking, Text

# The tokenizer of a field that is only sorted or counted. It keeps the value whole in the column,
# and gives the inverted index nothing, which halves the time that a document takes.
COLUMN_ONLY = "column_only"
# The columns of each facet. One with a value for every track is counted ten times as fast as one
# of lists, and most tracks have a genre or two, so those have a column each.
FACET_COLUMNS = {name: [f"facet_{name}"] for name in FACETS}
FACET_COLUMNS["genre"] += ["facet_genre_2", "facet_genre_more"]
# The most that standing adds to a score, as a share of it: less than one point in a short query.
STANDING_SHARE = 0.015


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    for name in (*TEXT_FIELDS, fields.WORDS, fields.LYRICS, fields.STEMS):
        builder.add_text_field(name, tokenizer_name="whitespace")
    wholes = [fields.whole_of(name) for name, field in TEXT_FIELDS.items() if field.whole]
    for name in (*wholes, fields.CREDITED):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_float_field("standing", fast=True)
    for name in (*NUMBER_FIELDS, fields.SEQUENCE, *(f"by_{name}" for name in NUMBER_SORTS)):
        builder.add_integer_field(name, fast=True)
    for name in [*(f"by_{name}" for name in TEXT_SORTS), *chain(*FACET_COLUMNS.values())]:
        builder.add_text_field(name, fast=True, tokenizer_name=COLUMN_ONLY, index_option="basic")
    builder.add_json_field("column", tokenizer_name="whitespace")
    builder.add_json_field("column_number", fast=True, tokenizer_name="raw", index_option="basic")
    return builder.build()


SCHEMA = _schema()


def register_tokenizers(index: tantivy.Index) -> None:
    def raw() -> tantivy.TextAnalyzerBuilder:
        return tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())

    index.register_fast_field_tokenizer(COLUMN_ONLY, raw().build())
    index.register_tokenizer(COLUMN_ONLY, raw().filter(tantivy.Filter.remove_long(0)).build())


def as_json(document: dict[str, Any]) -> str:
    # Tantivy multiplies a score by log2(2 + this).
    document["standing"] = 2 ** (1 + STANDING_SHARE * document["standing"]) - 2
    genres = document["facet_genre"]
    document["facet_genre"], document["facet_genre_2"] = genres[:1], genres[1:2] or ""
    if len(genres) > 2:
        document["facet_genre_more"] = genres[2:]
    return orjson.dumps(document).decode()


def translate(query: Query) -> Native:
    match query:
        case AllOf(clauses):
            wanted = [(Occur.Must, translate(c)) for c in clauses if not isinstance(c, Not)]
            barred = [(Occur.MustNot, translate(c.clause)) for c in clauses if isinstance(c, Not)]
            # Negations alone would match nothing.
            return Native.boolean_query((wanted or [(Occur.Must, Native.all_query())]) + barred)
        case AnyOf(clauses, at_least):
            return Native.boolean_query([(Occur.Should, translate(c)) for c in clauses], at_least)
        case Not():
            return translate(AllOf((query,)))
        case Among(numbers):
            each = (Native.term_query(SCHEMA, "number", number, "basic") for number in numbers)
            return Native.boolean_query([(Occur.Should, one) for one in each])
        case Range():
            return _range(query)
        case Text():
            return _text(query)
    raise TypeError(f"Discovery has not resolved {query}.")


def scored(query: Query, ranking: Ranking) -> Native:
    bonuses = [
        (Occur.Should, Native.const_score_query(translate(bonus), points))
        for bonus, points in ranking.points
    ]
    matches = Native.const_score_query(translate(query), 1)
    return Native.boolean_query([(Occur.Must, matches), *bonuses])


def _text(text: Text) -> Native:
    if len(text.terms) > 1:
        return Native.phrase_query(SCHEMA, text.field, list(text.terms))
    (term,) = text.terms
    if text.prefix or text.typos:
        return Native.fuzzy_term_query(SCHEMA, text.field, term, text.typos, prefix=text.prefix)
    return Native.term_query(SCHEMA, text.field, term, "basic")


def _range(span: Range) -> Native:
    if not span.field.startswith(fields.COLUMN):
        ends = fields.in_steps(span) if span.field in NUMBER_FIELDS else (span.low, span.high)
        return Native.range_query(SCHEMA, span.field, tantivy.FieldType.Integer, *ends)
    # Only Tantivy's parser builds a range inside a JSON field. A key holds no punctuation.
    low, high = ("*" if end is None else f"{end:.20f}" for end in (span.low, span.high))
    key = span.field.removeprefix(fields.COLUMN)
    return _parser().parse_query(f"column_number.{key}:[{low} TO {high}]")


@cache
def _parser() -> tantivy.Index:
    return tantivy.Index(SCHEMA)
