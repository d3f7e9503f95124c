from itertools import pairwise

import pytest

from demo.harmony import Triad
from demo.library import PIECES


@pytest.mark.parametrize("piece", PIECES, ids=lambda piece: str(piece.path))
class TestEveryPiece:
    def test_lyrics_are_in_order_and_each_line_starts_on_a_note(self, piece):
        lines = piece.lyrics()
        assert all(
            one.start_s < one.end_s <= other.start_s + 1e-6 for one, other in pairwise(lines)
        )
        assert lines[-1].end_s < piece.duration_s
        assert {line.start_s for line in lines} <= {note.start_s for note in piece.melody()}

    def test_it_opens_and_closes_in_its_key(self, piece):
        key, chords = Triad.parse(piece.key), piece.chords()
        assert Triad.parse(chords[0].name) == Triad.parse(chords[-1].name) == key
        assert piece.melody()[-1].pitch % 12 == key.root

    def test_the_melody_fits_the_chords(self, piece):
        fitting_s = sum(
            note.end_s - note.start_s
            for chord in piece.chords()
            for note in piece.melody()
            if chord.start_s <= note.start_s < chord.end_s
            and note.pitch % 12 in Triad.parse(chord.name).pitch_classes
        )
        assert fitting_s > 0.65 * sum(note.end_s - note.start_s for note in piece.melody())
