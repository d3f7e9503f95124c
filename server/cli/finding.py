"""search, similar and export."""

from typing import Annotated

import typer

from server.cli.invocation import open_for_search, open_library
from server.cli.output import counted, print_json, print_tracks, say
from server.discovery import lookup
from server.discovery import search as searching
from server.discovery import similar as similarity
from store.fields import SORTS

app = typer.Typer()

Limit = Annotated[int, typer.Option(help="The most tracks to print.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the API's reply.")]


@app.command()
def search(
    context: typer.Context,
    query: Annotated[
        list[str], typer.Argument(help="Words, and fields such as mood:sad or year:1960..1969.")
    ],
    limit: Limit = searching.DEFAULT_LIMIT,
    offset: Annotated[int, typer.Option(help="How many to skip.")] = 0,
    sort: Annotated[str, typer.Option(help=f"{', '.join(SORTS)}. A leading - reverses.")] = "",
    as_json: AsJson = False,
) -> None:
    """Find tracks by words, artist, genre, mood or year."""
    results = searching.search(open_for_search(context), _joined(query), limit, offset, sort)
    if as_json:
        print_json(results)
        return
    print_tracks(results.tracks)
    shown = f"{len(results.tracks)} of " if len(results.tracks) < results.total else ""
    say(" ".join([f"{shown}{counted(results.total, 'track')}.", *results.notes]))


@app.command()
def similar(
    context: typer.Context,
    track: Annotated[list[str], typer.Argument(help="An id, a path or a query.")],
    limit: Limit = similarity.DEFAULT_LIMIT,
    only: Annotated[str, typer.Option(help="A query that the results must match.")] = "",
    variety: Annotated[
        float, typer.Option(help="From 0, plain nearest first, to 1, as many artists as possible.")
    ] = similarity.DEFAULT_VARIETY,
    as_json: AsJson = False,
) -> None:
    """Find tracks that sound like one."""
    library = open_for_search(context, by_sound=True)
    seed = lookup.get_track(library, lookup.resolve(library, _joined(track)))
    results = similarity.similar(library, seed.id, limit, only, variety)
    if as_json:
        print_json(results)
        return
    say(
        " ".join(
            [f"Like {seed.title}{f' by {seed.artist}' if seed.artist else ''}:", *results.notes]
        )
    )
    print_tracks(results.tracks)


@app.command()
def export(context: typer.Context) -> None:
    """Print every track as JSON, one to a line."""
    for track in lookup.every_track(open_library(context)):
        print_json(track)


def _joined(arguments: list[str]) -> str:
    """Puts back the quotes that the shell took from `search mood:sad artist:"nina simone"`."""
    if len(arguments) == 1:
        return arguments[0]
    return " ".join(
        f'{name}:"{value}"' if name.isalpha() and " " in value and not {*value} & {*':"'} else part
        for part in arguments
        for name, _, value in [part.partition(":")]
    )
