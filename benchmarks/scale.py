"""Tags, rescans and searches on a large library: python -m benchmarks.scale DATA SCRATCH"""

import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer

from benchmarks.libraries import make_library, read_songs
from benchmarks.product import command, timed
from benchmarks.report import Report

FILES_A_SECOND, RESCAN_FILES_A_SECOND, SEARCH_S = 500, 10_000, 0.7


def main(data: Path, scratch: Path, files: int = 50_000) -> None:
    report, songs, music = Report(), read_songs(data), scratch / f"tags-{files}"
    make_library(music, songs, files, length_s=0.5)
    for cores in (2, 1):
        with TemporaryDirectory(dir=scratch) as name:
            index = command(Path(name), "index", music, "--until=tags", f"--workers={cores}")
            rate = files / timed(index, cores)
            report.at_least(
                f"tags, {files:,} files, {cores} core(s)", rate, FILES_A_SECOND, "files/s"
            )
            if cores == 1:
                rescan_s = median(timed(index, cores) for _ in range(3))
                report.at_most(
                    "rescan with no change", rescan_s, files / RESCAN_FILES_A_SECOND, "s"
                )
                times = [
                    timed(command(Path(name), "search", "--json", "--", query))
                    for song in random.Random(0).sample(songs[:files], 30)
                    for query in [f"{song['track_artist']} {song['track_name']}"]
                ]
                report.at_most("`audiowords search`, median of 30", median(times), SEARCH_S, "s")
                report.note("  the slowest", max(times), "s")
    report.finish()


if __name__ == "__main__":
    typer.run(main)
