"""Weighs whether a catalogue's row is some file, or is a row that was imported before."""

from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from store.clues import CODES, SERIAL, Clues, archive_key, serials_in

# Catalogues round lengths to the second, and encoders pad and trim.
SAME_LENGTH_S = 3.0
# Under one code, masterings differ by more. Beyond this the code was pasted onto another track.
SAME_CODE_LENGTH_S = 20.0
ALIKE_PERCENT = 70  # Two spellings of one title, as RapidFuzz scores them.
LONG_NUMBER = 5  # A file named by this many characters was not just counted off a disc.


class By(IntEnum):
    NOTHING = 0
    NAMES = 1
    CODE = 2  # ISRC, MusicBrainz or Spotify.
    ARCHIVE_NUMBER = 3
    PATH = 4
    ID = 5


class Evidence(NamedTuple):
    by: By
    agreement: int  # Among equals, how much else is the same.
    doubt: str | None = None

    @property
    def rank(self) -> int:
        return 100 * self.by + min(self.agreement, 99) if self.by else 0


def kind_of(rank: int) -> By:
    return By(rank // 100)


def against_file(row: Clues, file: Clues) -> Evidence | None:
    """None if they have nothing in common. `By.NOTHING` if they have, but not enough."""
    # A file with no tags has its name for a title, which says nothing against the row.
    untagged = not file.artist and file.title == file.parts[0].replace(" ", "")
    clash = _length_clash(row, file, SAME_CODE_LENGTH_S) or (
        None if untagged else _name_clash(row, file)
    )
    ways = (_by_path(row, file, clash), _by_archive_number(row, file, clash))
    return _strongest(*ways, _by_code(row, file), _by_names(row, file))


def against_row(row: Clues, earlier: Clues) -> Evidence | None:
    if told_apart(row, earlier):
        return None
    agreement, ways = _agreement(row, earlier), [_by_code(row, earlier)]
    if row.archive_number and earlier.archive_number:
        # Two catalogues may both count from 1, and one tape may hold several pieces.
        clash = _name_clash(row, earlier)
        by = By.NOTHING if clash else By.ARCHIVE_NUMBER
        ways.append(Evidence(by, agreement, clash and f"the archive number agrees, but {clash}"))
    if row.path and row.path == earlier.path:
        ways.append(Evidence(By.PATH, agreement))
    another_release = row.album and earlier.album and row.album != earlier.album
    if (row.artist or earlier.artist) and not another_release:
        ways.append(_by_names(row, earlier))
    return _strongest(*ways)


def told_apart(row: Clues, other: Clues) -> bool:
    """Whether two rows have different numbers in the archive, or failing that at Spotify."""
    if row.archive_number and other.archive_number:
        return _spelling(row.archive_number) != _spelling(other.archive_number)
    return bool(row.spotify_id and other.spotify_id) and row.spotify_id != other.spotify_id


def repeats(row: Clues, other: Clues) -> bool:
    """Whether two rows of one table that share a code are one track, as in two playlists."""
    same_album = not (row.album and other.album) or row.album == other.album
    same_path = not (row.path and other.path) or row.path == other.path
    same_names = (row.title, row.artist) == (other.title, other.artist)
    return same_names and same_album and same_path and not _length_clash(row, other, SAME_LENGTH_S)


def _by_path(row: Clues, file: Clues, clash: str | None) -> Evidence | None:
    ours, theirs = row.parts, file.parts
    shared = len(list(takewhile(bool, map(str.__eq__, ours, theirs))))
    if not shared:
        return None
    assert row.path and file.path  # noqa: PT018
    same_format = row.path.rpartition(".")[2].lower() == file.path.rpartition(".")[2].lower()
    agreement = 8 * shared + 4 * same_format + _agreement(row, file)
    serial = SERIAL.match(ours[0]) and len(ours[0]) >= LONG_NUMBER
    if shared == min(len(ours), len(theirs)):
        if shared > 1 or serial or not clash or any(map(str.isalpha, ours[0])):
            return Evidence(By.PATH, agreement, clash and f"the path agrees, but {clash}")
        return Evidence(By.NOTHING, 0, f"the file name agrees, but {clash}")
    if shared > 1 and not clash:
        return Evidence(By.PATH, agreement)
    if serial and not clash:
        return Evidence(By.PATH, agreement, "the file name agrees, but the folders differ")
    return None


def _by_archive_number(row: Clues, file: Clues, clash: str | None) -> Evidence | None:
    if not row.archive_number or not (number := archive_key(row.archive_number)):
        return None
    name, doubt = file.parts[0], clash and f"the archive number agrees, but {clash}"
    in_tag = number == archive_key(file.archive_number or "")
    if in_tag or (number == archive_key(name) and len(name) > 2):
        sure = not clash or not number.isdigit() or len(name) >= LONG_NUMBER
        return Evidence(By.ARCHIVE_NUMBER if sure else By.NOTHING, 4 + _agreement(row, file), doubt)
    if number in serials_in(file):
        # "1999" may be the title, and not a number in the archive.
        sure = not number.isdigit() or len(number) >= LONG_NUMBER or row.title in file.title
        if sure and not clash:
            return Evidence(By.ARCHIVE_NUMBER, _agreement(row, file))
        return Evidence(By.NOTHING, 0, doubt or "the file's name holds the archive number")
    return None


def _by_code(row: Clues, other: Clues) -> Evidence | None:
    for name in CODES:
        if (code := getattr(row, name)) and code == getattr(other, name):
            said = "ISRC" if name == "isrc" else "id"
            if clash := _length_clash(row, other, SAME_CODE_LENGTH_S):
                return Evidence(By.NOTHING, 0, f"the {said} agrees, but {clash}")
            clash = _name_clash(row, other)
            doubt = clash and f"the {said} agrees, but {clash}"
            return Evidence(By.CODE, _agreement(row, other), doubt)
    return None


def _by_names(row: Clues, other: Clues) -> Evidence | None:
    if row.artist + row.title != other.artist + other.title:
        return None
    if row.isrc and other.isrc and row.isrc != other.isrc:
        return Evidence(By.NOTHING, 0, "the names agree, but the ISRCs differ")
    if clash := _length_clash(row, other, SAME_LENGTH_S):
        return Evidence(By.NOTHING, 0, f"the names agree, but {clash}")
    timed = row.duration_s and other.duration_s
    if not (row.artist or other.artist):
        return Evidence(By.NAMES if timed else By.NOTHING, 0, "only the title agrees")
    confirmed = timed or (row.album and row.album == other.album)
    doubt = None if confirmed else "only the artist and the title agree"
    return Evidence(By.NAMES, _agreement(row, other), doubt)


def _strongest(*ways: Evidence | None) -> Evidence | None:
    return max(filter(None, ways), key=lambda evidence: evidence.rank, default=None)


def _agreement(row: Clues, other: Clues) -> int:
    return 2 * (row.title == other.title) + (bool(row.album) and row.album == other.album)


def _length_clash(row: Clues, other: Clues, allowed_s: float) -> str | None:
    gap_s = abs(row.duration_s - other.duration_s) if row.duration_s and other.duration_s else 0
    return f"the lengths differ by {gap_s:.0f} s" if gap_s > allowed_s else None


def _name_clash(row: Clues, other: Clues) -> str | None:
    if row.title == other.title or (row.artist and row.artist == other.artist):
        return None
    from rapidfuzz.fuzz import partial_ratio  # Few joins need it, and workers start sooner.

    return None if partial_ratio(row.title, other.title) >= ALIKE_PERCENT else "the names differ"


def _spelling(number: str) -> str:
    """Unlike `archive_key`, it keeps "1-23" and "12-3" apart."""
    return number.casefold().replace(" ", "").lstrip("0")
