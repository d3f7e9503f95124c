"""Import, search and similarity by HTTP: python -m benchmarks.million DATA SCRATCH [SIZE...]"""

import csv
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import httpx
import numpy as np
import psutil
import typer

from benchmarks.catalogues import write_catalogues
from benchmarks.libraries import read_songs
from benchmarks.product import Server, command, serving, timed
from benchmarks.queries import BROAD, FILTERS, SEARCHES, Song, with_typo
from benchmarks.report import Report
from server.discovery.matching import Matches
from store.library import Library
from store.terms import whole

SIZES = [10_000, 100_000, 1_000_000]
REQUESTS, TYPOS, RECALLS = 200, 1000, 50


def import_over_http(client: httpx.Client, table: Path) -> float:
    """Seconds from the first byte until searches find the last row."""
    started = time.perf_counter()
    with table.open("rb") as file:
        body = iter(partial(file.read, 1 << 20), b"")
        length = {"Content-Length": str(table.stat().st_size)}
        job = client.post("imports", content=body, headers=length).raise_for_status().json()
    while job["state"] == "importing":
        time.sleep(0.1)
        job = client.get(f"imports/{job['id']}").json()
    if job["state"] != "done" or job["report"]["failed"]:
        raise SystemExit(f"The import failed: {job}")
    return time.perf_counter() - started


@contextmanager
def p95(report: Report, name: str, target_ms: float | None, client: httpx.Client) -> Iterator[Any]:
    """Yields a function that makes a request, and reports on all that were made."""
    times_ms: list[float] = []

    def get(route: str, **parameters: Any) -> Any:
        reply = client.get(route, params=parameters).raise_for_status()
        times_ms.append(1000 * reply.elapsed.total_seconds())
        return reply.json()

    yield get
    slow_ms = float(np.percentile(times_ms, 95))
    if target_ms:
        report.at_most(f"  {name}, p95", slow_ms, target_ms, "ms")
    else:
        report.note(f"  {name}, p95", slow_ms, "ms")


def measure_search(client: httpx.Client, songs: list[Song], report: Report) -> None:
    draw = random.Random(1)
    for name, make in {**SEARCHES, "a range that a tenth or more match": BROAD}.items():
        with p95(report, f"search: {name}", 20, client) as get:
            for song in draw.sample(songs, REQUESTS):
                get("search", q=make(song, draw))
    found = []
    with p95(report, "search: artist and title with a typo", 50, client) as get:
        for song in draw.sample(songs, TYPOS):
            top = get("search", q=with_typo(f"{song['artist']} {song['title']}", draw))["tracks"][
                :5
            ]
            names = whole(song["artist"]), whole(song["title"])
            found.append(any((whole(t["artist"]), whole(t["title"])) == names for t in top))
    report.at_least("  the track is in the top 5", float(np.mean(found)), 0.95)
    with p95(report, "type-ahead", None, client) as get:
        for song in draw.sample(songs, REQUESTS):
            get("suggest", q=song[draw.choice(["artist", "title"])][: draw.randrange(1, 12)])


def measure_similar(
    client: httpx.Client, library: Library, songs: list[Song], vectors: np.ndarray, report: Report
) -> None:
    draw = random.Random(2)
    seeds = partial(draw.sample, range(len(songs)))
    for name, make in FILTERS.items():
        with p95(report, f"similar: {name}", 25, client) as get:
            for seed in seeds(REQUESTS):
                get(f"tracks/t{seed:011}/similar", q=make(draw.choice(songs), draw))
        recalls = []
        for seed in seeds(RECALLS):
            only = make(draw.choice(songs), draw)
            # The text index says who passes. Tracks are numbered from 1, in the table's order.
            passing = np.array(Matches(library, only, len(songs), 0, "added").tiers.page(), int) - 1
            passing = passing[passing != seed]
            exact = passing[np.argsort(-(vectors @ vectors[seed])[passing])[:10]]
            asked = {"q": only, "limit": "10", "variety": "0"}
            near = client.get(f"tracks/t{seed:011}/similar", params=asked).json()["tracks"]
            recalls += list(np.isin(exact, [int(track["id"][1:]) for track in near]))
        report.at_least("    recall at 10", float(np.mean(recalls)), 0.95)
    with p95(report, "search: like: and a mood", None, client) as get:
        for seed in seeds(REQUESTS):
            get("search", q=f"like:t{seed:011} {FILTERS['a mood'](songs[seed], draw)}")


def resident_mb(server: Server) -> float:
    """Of all its processes, with the pages of the indexes that they have mapped."""
    parent = psutil.Process(server.pid)
    return sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]) / 1e6


def measure(data: Path, tables: tuple[Path, Path, Path], report: Report) -> None:
    with tables[0].open(encoding="utf-8", newline="") as file:
        songs = list(csv.DictReader(file))
    library = Library(data)
    with serving(library) as server:
        report.at_most("  the server is ready after", server.ready_s, 5, "s")
        measure_search(server.client, songs, report)
        measure_similar(server.client, library, songs, np.load(tables[2]), report)
        report.at_most("  the server's memory", resident_mb(server), 2000, "MB")
    for arguments in (["search", "love", "song"], ["similar", f"t{0:011}", "--only=mood:sad"]):
        report.note(f"  `audiowords {arguments[0]}`", timed(command(data, *arguments)), "s")


def main(
    data: Path, scratch: Path, sizes: Annotated[list[int] | None, typer.Argument()] = None
) -> None:
    report = Report()
    (real,) = (data / "catalogue-spotify").glob("*.csv")
    with TemporaryDirectory(dir=scratch) as folder:
        took_s = timed(command(Path(folder), "import", real))
    report.at_least(
        "`audiowords import` of the real catalogue",
        len(read_songs(data)) / took_s,
        10_000,
        "rows/s",
    )
    for size in sizes or SIZES:
        print(f"{size:,} tracks")
        tables = write_catalogues(data, scratch, size)
        for name, table in (("CSV", tables[0]), ("JSON Lines with vectors", tables[1])):
            with TemporaryDirectory(dir=scratch) as folder:
                with serving(Library(Path(folder))) as server:
                    took_s = import_over_http(server.client, table)
                    report.at_least(f"  import: {name}", size / took_s, 10_000, "rows/s")
                    report.at_most("    the server's memory then", resident_mb(server), 2000, "MB")
                if table == tables[1]:
                    measure(Path(folder), tables, report)
    report.finish()


if __name__ == "__main__":
    typer.run(main)
