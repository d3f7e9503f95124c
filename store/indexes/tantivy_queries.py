"""Translates the field declarations and the query tree for Tantivy."""

from collections.abc import Iterator
from typing import Any

import tantivy
from tantivy import Occur
from tantivy import Query as Native

from store.fields import FACETS, NUMBER_FIELDS, NUMBER_SORTS, TEXT_FIELDS, TEXT_SORTS
from store.query import All, Among, Query, Range, Text
from store.terms import name_terms
from store.track import Track

# Added to an exact match's BM25, which for a word in most tracks falls under any constant.
EXACT_SCORE, PREFIX_SCORE, TYPO_SCORE = 1.0, 0.1, 0.01
SORT_KEY_CHARACTERS = 200


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("number", indexed=True, fast=True)
    for name in TEXT_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in NUMBER_FIELDS | NUMBER_SORTS:
        builder.add_float_field(f"by_{name}", fast=True)
    for name in [*(f"by_{name}" for name in TEXT_SORTS), *(f"facet_{name}" for name in FACETS)]:
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    return builder.build()


SCHEMA = _schema()


def document(number: int, track: Track) -> dict[str, Any]:
    values: dict[str, Any] = {"number": number}
    for name, field in TEXT_FIELDS.items():
        phrases = (" ".join(name_terms(text)) for text in field.values(track) if text)
        values[name] = list(dict.fromkeys(phrases))
    for name, facet in FACETS.items():
        values[f"facet_{name}"] = [value for value in facet(track) if value]
    for name, measure in (NUMBER_FIELDS | NUMBER_SORTS).items():
        if (value := measure(track)) is not None:
            values[f"by_{name}"] = float(value)
    for name, key in TEXT_SORTS.items():
        if text := key(track):
            values[f"by_{name}"] = text[:SORT_KEY_CHARACTERS]
    return values


def translate(query: Query) -> Native:
    match query:
        case All(()):
            return Native.all_query()
        case All(clauses):
            return Native.boolean_query([(Occur.Must, translate(clause)) for clause in clauses])
        case Among(numbers):
            return Native.term_set_query(SCHEMA, "number", numbers)
        case Range(field, low, high):
            return Native.range_query(SCHEMA, f"by_{field}", tantivy.FieldType.Float, low, high)
        case Text():
            return Native.disjunction_max_query(list(_ways_to_match(query)))


def _ways_to_match(text: Text) -> Iterator[Native]:
    plain = {name: field.weight for name, field in TEXT_FIELDS.items() if field.weight}
    for name, weight in ({text.field: 1.0} if text.field else plain).items():
        if len(text.terms) > 1:
            yield _exact(Native.phrase_query(SCHEMA, name, list(text.terms)), weight)
            continue
        (term,) = text.terms
        yield _exact(Native.term_query(SCHEMA, name, term), weight)
        # Tantivy scores a fuzzy match like an exact one, so the tiers are set here.
        if text.leeway != "none":
            prefix = Native.fuzzy_term_query(SCHEMA, name, term, distance=0, prefix=True)
            yield Native.const_score_query(prefix, PREFIX_SCORE * weight)
        if text.leeway == "typo":
            typo = Native.fuzzy_term_query(SCHEMA, name, term, distance=1)
            yield Native.const_score_query(typo, TYPO_SCORE * weight)


def _exact(match: Native, weight: float) -> Native:
    scores = [(Occur.Must, match), (Occur.Must, Native.const_score_query(match, EXACT_SCORE))]
    return Native.boost_query(Native.boolean_query(scores), weight)
