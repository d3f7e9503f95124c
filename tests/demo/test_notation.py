import pytest

from demo.harmony import Triad
from demo.notation import parse_tune


def tune(text):
    return parse_tune("Test", "Traditional", 1800, "C major", 3, text)


def test_notes_have_the_written_pitch_length_chord_and_syllable():
    parsed = tune("G, | [F#m]C#. ~d/ e | ~e-\n A one=horse")
    assert parsed.upbeat_beats == 1
    assert [(note.pitch, note.beats, note.chord, note.syllable) for note in parsed.lines[0]] == [
        (55, 1, None, "A "),
        (61, 1.5, Triad(6, minor=True), "one-"),
        (74, 0.5, None, ""),
        (76, 3, None, "horse"),
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("C-- | D- | E-- |\n la la la", "a bar has 2 beats"),
        ("C | D-- | E--\n la la la", "a bar has 4 beats"),
        ("C D E |\n la la", "syllables do not fit"),
        ("C D H |\n la la la", "not a note"),
    ],
)
def test_a_slip_in_a_tune_is_refused(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        tune(text)


def test_chords_are_spelt_as_their_key_is():
    chord = Triad.parse("A#")
    assert chord.name_in(Triad.parse("G minor")) == "Bb"
    assert chord.name_in(Triad.parse("F# major")) == "A#"
