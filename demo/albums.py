"""What is in the demo library: one album for each style."""

from dataclasses import dataclass
from pathlib import Path

from demo import styles, tunes
from demo.cover import Colour
from demo.notation import Tune
from demo.piece import Piece


@dataclass(frozen=True)
class Track:
    tune: Tune
    key: str
    bpm: int
    verses: int = 1


@dataclass(frozen=True)
class Album:
    artist: str
    title: str
    genre: str
    mood: str
    style: styles.Style
    extension: str
    colours: tuple[Colour, Colour]
    tracks: tuple[Track, ...]

    @property
    def folder(self) -> Path:
        return Path(self.artist, self.title)

    def pieces(self) -> list[Piece]:
        return [
            Piece(
                title=track.tune.title,
                artist=self.artist,
                album=self.title,
                genre=self.genre,
                composer=track.tune.composer,
                year=track.tune.year,
                track_number=number,
                mood=self.mood,
                bpm=track.bpm,
                key=track.key,
                path=self.folder / f"{number:02} {track.tune.title}{self.extension}",
                verses=track.verses,
                tune=track.tune,
                style=self.style,
            )
            for number, track in enumerate(self.tracks, start=1)
        ]


# Most are FLAC, which is by far the quickest to encode.
# fmt: off
ALBUMS = (
    Album("Demo Music Box", "Lullabies", "Lullaby", "relaxed", styles.MUSIC_BOX, ".flac",
          ((44, 40, 96), (236, 196, 226)), (
        Track(tunes.TWINKLE, "C major", 88),
        Track(tunes.FRERE_JACQUES, "F major", 80),
        Track(tunes.AMAZING_GRACE, "Eb major", 92),
    )),
    Album("Demo Folk Guitars", "Porch Songs", "Folk", "relaxed", styles.FOLK, ".flac",
          ((56, 62, 30), (232, 210, 140)), (
        Track(tunes.AMAZING_GRACE, "G major", 96),
        Track(tunes.ODE_TO_JOY, "D major", 108),
    )),
    Album("Demo String Quartet", "Laments", "Classical", "sad", styles.STRINGS, ".flac",
          ((16, 28, 48), (130, 164, 196)), (
        Track(tunes.GREENSLEEVES, "G minor", 80),
        Track(tunes.KOROBEINIKI, "D minor", 66),
    )),
    Album("Demo Piano", "Nocturnes", "Classical", "sad", styles.PIANO, ".opus",
          ((20, 20, 26), (190, 186, 200)), (
        Track(tunes.GREENSLEEVES, "F# minor", 90),
        Track(tunes.KOROBEINIKI, "C minor", 72),
    )),
    Album("Demo Ska Band", "Offbeats", "Ska", "happy", styles.SKA, ".mp3",
          ((30, 30, 30), (252, 214, 60)), (
        Track(tunes.JINGLE_BELLS, "A major", 160),
        Track(tunes.ODE_TO_JOY, "Bb major", 150),
        Track(tunes.FRERE_JACQUES, "C major", 144, verses=2),
    )),
    Album("Demo Synthesiser", "Four on the Floor", "Dance", "happy", styles.DANCE, ".flac",
          ((70, 16, 110), (70, 232, 220)), (
        Track(tunes.ODE_TO_JOY, "E major", 128),
        Track(tunes.TWINKLE, "A major", 124),
    )),
    Album("Demo Metal Band", "Overdrive", "Metal", "angry", styles.METAL, ".flac",
          ((14, 8, 8), (214, 44, 32)), (
        Track(tunes.DRUNKEN_SAILOR, "D minor", 168),
        Track(tunes.GOD_REST_YE, "E minor", 156),
        Track(tunes.KOROBEINIKI, "A minor", 140, verses=2),
    )),
)
# fmt: on
