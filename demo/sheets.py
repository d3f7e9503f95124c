"""The text files that go beside a piece: timed lyrics and a chord sheet."""

from demo.notation import Line
from demo.piece import Piece


def lrc(piece: Piece) -> str:
    rows = [f"[ti:{piece.title}]", f"[ar:{piece.artist}]", f"[al:{piece.album}]"]
    for line in piece.lyrics():
        minutes, centiseconds = divmod(round(line.start_s * 100), 6000)
        rows.append(f"[{minutes:02}:{centiseconds / 100:05.2f}]{line.text}")
    return "\n".join(rows) + "\n"


def chordpro(piece: Piece) -> str:
    """Every verse that is played, in the key that it is played in."""
    header = [
        f"{{title: {piece.title}}}",
        f"{{artist: {piece.artist}}}",
        f"{{key: {piece.chord_name(piece.tune.key)}}}",
        f"{{time: {piece.tune.beats_per_bar}/4}}",
        "",
        f"[{piece.chord_name(piece.tune.key)}]",  # The bar of introduction.
    ]
    verse = ["", *(_with_chords(piece, line) for line in piece.tune.lines)]
    return "\n".join(header + verse * piece.verses) + "\n"


def _with_chords(piece: Piece, line: Line) -> str:
    return "".join(
        (f"[{piece.chord_name(note.chord)}]" if note.chord else "") + note.syllable for note in line
    )
