"""A tune in a key, at a tempo, in a style; and when each of its notes, chords and words falls.

A piece is a bar of introduction, the verses, and a closing tonic chord.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from demo.harmony import Triad
from demo.notation import Line, Tune, WrittenNote
from demo.styles import Style

# The closing chord is held for the first, and the room rings on for the second.
CLOSING_S, TAIL_S = 1.5, 1.0


@dataclass(frozen=True)
class Note:
    start_s: float
    end_s: float
    pitch: int


@dataclass(frozen=True)
class Chord:
    start_s: float
    end_s: float
    name: str  # Such as "F#m".


@dataclass(frozen=True)
class LyricLine:
    start_s: float
    end_s: float
    text: str


@dataclass(frozen=True)
class Piece:
    title: str
    artist: str
    album: str
    genre: str
    composer: str
    year: int
    track_number: int
    mood: str  # The one intended.
    bpm: int
    key: str  # Such as "F# minor".
    path: Path  # Of the audio file, within the library.
    verses: int
    tune: Tune
    style: Style

    @property
    def beat_s(self) -> float:
        return 60 / self.bpm

    @property
    def closing_beat(self) -> int:
        verse_beats = sum(note.beats for line in self.tune.lines for note in line)
        return self.tune.beats_per_bar + round(self.verses * verse_beats)

    @property
    def duration_s(self) -> float:
        return self.closing_beat * self.beat_s + CLOSING_S + TAIL_S

    def melody(self) -> list[Note]:
        """In the octave that suits the style's leading instrument."""
        notes = list(self._notes())
        middle = fmean(note.pitch for _, note in notes) + self._semitones
        shift = self._semitones + 12 * round((self.style.lead.pitch - middle) / 12)
        return [
            Note(beat * self.beat_s, (beat + note.beats) * self.beat_s, note.pitch + shift)
            for beat, note in notes
        ]

    def chord_changes(self) -> dict[float, Triad]:
        """The chord that starts at each beat where it changes, in order."""
        current = Triad.parse(self.key)
        changes = {0.0: current}
        for beat, note in self._notes():
            if note.chord and self._transposed(note.chord) != current:
                changes[beat] = current = self._transposed(note.chord)
        return changes

    def chords(self) -> list[Chord]:
        changes = self.chord_changes()
        starts_s = [beat * self.beat_s for beat in changes]
        ends_s = [*starts_s[1:], self.duration_s - TAIL_S]
        return [
            Chord(start_s, end_s, triad.name_in(Triad.parse(self.key)))
            for start_s, end_s, triad in zip(starts_s, ends_s, changes.values(), strict=True)
        ]

    def lyrics(self) -> list[LyricLine]:
        return [
            LyricLine(
                start_s=beat * self.beat_s,
                end_s=(beat + sum(note.beats for note in line)) * self.beat_s,
                text="".join(note.syllable for note in line),
            )
            for beat, line in self._lines()
        ]

    def chord_name(self, written: Triad) -> str:
        """What a chord of the written tune is called in this piece's key."""
        return self._transposed(written).name_in(Triad.parse(self.key))

    @property
    def _semitones(self) -> int:
        return Triad.parse(self.key).root - self.tune.key.root

    def _transposed(self, written: Triad) -> Triad:
        return written.transposed(self._semitones)

    def _lines(self) -> Iterator[tuple[float, Line]]:
        beat = self.tune.beats_per_bar - self.tune.upbeat_beats
        for line in self.tune.lines * self.verses:
            yield beat, line
            beat += sum(note.beats for note in line)

    def _notes(self) -> Iterator[tuple[float, WrittenNote]]:
        for beat, line in self._lines():
            for note in line:
                yield beat, note
                beat += note.beats
