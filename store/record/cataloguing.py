"""Stores a catalogue's rows: finds the track that each one is, or makes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import Connection

from store.clues import clues_in
from store.evidence import By, Evidence, against_file, against_row, repeats, told_apart
from store.record import columns, sounds, tracks
from store.record.ledger import Entry, Holder, Ledger
from store.record.rows import Incoming, add_to, overlay

Outcome = Literal["added", "joined", "updated", "repeated", "unchanged"]
Candidate = tuple[Holder, Evidence]


@dataclass(frozen=True)
class Doubt:
    line: int
    title: str
    joined: bool
    reason: str
    track_id: str
    other: str  # That track's path, or else its title.


@dataclass
class Cataloguer:
    """One import. It remembers which tracks its rows have taken, since two rows are two tracks."""

    sound_version: int
    outcomes: dict[str, int] = field(default_factory=dict)
    _doubts: list[Doubt] = field(default_factory=list)
    _taken: set[int] = field(default_factory=set)
    _made: set[int] = field(default_factory=set)

    def save(self, db: Connection, rows: Sequence[Incoming]) -> list[Doubt]:
        ledger, self._doubts = Ledger(db), []
        ledger.look_up({mark for row in rows for mark in row.marks})
        by_id = tracks.numbers_by_id(db, [row.track["id"] for row in rows if "id" in row.track])
        # Rows that are already there keep their tracks, before any other row can match those.
        ledger.load(number for row in rows for number in ledger.numbers(row.digest))
        rows = [row for row in rows if not self._is_there(ledger, row)]
        ledger.load([*by_id.values(), *(n for row in rows for n in self._near(ledger, row))])
        heard = {}
        for row in rows:
            holder = self._place(db, ledger, row, by_id)
            is_new = holder.number in self._made
            if row.heard and (is_new or sounds.changed_by(db, holder.number, row.heard)):
                heard[holder.number] = row.heard
                ledger.note(holder, [])
        ledger.save()
        sounds.save_imported(db, heard, self.sound_version)
        columns.add(db, {name: None for r in rows for name in r.entry.given.get("columns", ())})
        return self._doubts

    def _is_there(self, ledger: Ledger, row: Incoming) -> bool:
        for holder in ledger.load(numbers) if (numbers := ledger.numbers(row.digest)) else ():
            if holder.entry and row.digest in holder.entry.digests:
                self._count("repeated" if holder.number in self._taken else "unchanged", holder)
                return True
        return False

    def _near(self, ledger: Ledger, row: Incoming) -> list[int]:
        """The tracks that share a mark with it. A name alone never leads to another of our rows."""
        names, *others = row.marks
        found = [number for number in ledger.numbers(names) if number not in self._made]
        for mark in others:
            found += ledger.numbers(mark)
        return found

    def _place(
        self, db: Connection, ledger: Ledger, row: Incoming, by_id: dict[str, int]
    ) -> Holder:
        track_id = row.track.get("id")
        if track_id in by_id:
            (holder,) = ledger.load([by_id[track_id]])
            return self._update(db, ledger, row, holder, Evidence(By.ID, 0).rank)
        near = self._near(ledger, row)
        if not near or not (found := self._match(db, ledger, row, ledger.load(near))):
            since, missing = row.track.get("added"), row.track.get("missing", False)
            found = ledger.add(row.entry, row.marks, track_id, since, missing)
            self._made.add(found.number)
            self._count("added", found)
        if track_id:
            by_id[track_id] = found.number
        return found

    def _match(
        self, db: Connection, ledger: Ledger, row: Incoming, near: list[Holder]
    ) -> Holder | None:
        earlier = self._best([(each, self._as_row(row, each)) for each in near])
        same = earlier[0] if earlier and earlier[1].by else None
        file = self._best([(each, self._as_file(row, each, same)) for each in near])
        held = same.entry.joined_by if same and same.entry and same.file else 0
        if file and file[1].rank > held and file[0] is not same:
            self._report(row, *file)
            holder, rank = file[0], file[1].rank
            if same:
                evicted = ledger.move(same, holder, rank)
            else:
                evicted = None if self._is_free(row, holder) else ledger.evict(holder)
            self._pass_on(holder, evicted)
            self._pass_on(same, holder)
            return self._update(db, ledger, row, holder, rank, joins=True)
        if doubted := (earlier if same else file or earlier):
            self._report(row, *doubted)
        return same and self._update(db, ledger, row, same, file[1].rank if file else 0)

    def _as_row(self, row: Incoming, holder: Holder) -> Evidence | None:
        if holder.entry is None:
            return None
        if row.digest in holder.entry.digests:
            return Evidence(By.ID, 0)
        earlier = clues_in(holder.entry.given)
        if holder.number not in self._taken:
            return against_row(row.clues, earlier)
        if "id" in row.track or not repeats(row.clues, earlier):
            return None
        evidence = against_row(row.clues, earlier)
        return evidence if evidence and evidence.by > By.NAMES else None

    def _as_file(self, row: Incoming, holder: Holder, same: Holder | None) -> Evidence | None:
        if not (evidence := holder.file and against_file(row.clues, holder.file)):
            return None
        if holder is same or not evidence.by or self._is_free(row, holder):
            return evidence
        if holder.entry and evidence.rank > holder.entry.joined_by:
            return evidence
        return Evidence(By.NOTHING, 0, "another row has joined that file")

    def _is_free(self, row: Incoming, holder: Holder) -> bool:
        """Whether the row may add to what a file's track has from other catalogues."""
        if holder.number in self._taken:
            return False
        return not holder.entry or not told_apart(row.clues, clues_in(holder.entry.given))

    @staticmethod
    def _best(weighed: list[tuple[Holder, Evidence | None]]) -> Candidate | None:
        found = [(holder, evidence) for holder, evidence in weighed if evidence]
        if not found:
            return None
        holder, best = max(found, key=lambda each: (each[1].rank, -each[0].number))
        if best.by and (equals := sum(each.rank == best.rank for _, each in found)) > 1:
            by = By.NOTHING if best.by == By.NAMES and best.doubt else best.by
            best = Evidence(by, best.agreement, f"{equals} tracks match equally well")
        return holder, best

    def _update(
        self,
        db: Connection,
        ledger: Ledger,
        row: Incoming,
        holder: Holder,
        rank: int,
        joins: bool = False,
    ) -> Holder:
        newer, repeated = row.entry, holder.number in self._taken
        if row.track and holder.number not in self._made:
            _keep_only_edits(newer, db, holder)
            if not (newer.given or newer.lyrics):
                return self._count("unchanged", holder)
        if holder.entry is None:
            holder.entry, newer.founded, changed = newer, False, True
        else:
            changed = (add_to if repeated else overlay)(holder.entry, newer)
        if holder.file:
            holder.entry.joined_by = max(holder.entry.joined_by, rank)
        ledger.note(holder, row.marks, shows=changed)
        if joins or repeated:
            return self._count("joined" if joins else "repeated", holder)
        return self._count("updated" if changed else "unchanged", holder)

    def _pass_on(self, source: Holder | None, target: Holder | None) -> None:
        """An entry has moved, and takes with it whether this import has written it."""
        if source and target and source.number in self._taken:
            self._taken.remove(source.number)
            self._taken.add(target.number)

    def _count(self, outcome: Outcome, holder: Holder) -> Holder:
        self.outcomes[outcome] = self.outcomes.get(outcome, 0) + 1
        self._taken.add(holder.number)
        return holder

    def _report(self, row: Incoming, holder: Holder, evidence: Evidence) -> None:
        if evidence.doubt:
            given = holder.entry.given if holder.entry else {}
            other = (holder.file and holder.file.path) or given.get("title", "")
            title, joined = row.entry.given["title"], bool(evidence.by)
            self._doubts.append(Doubt(row.line, title, joined, evidence.doubt, holder.id, other))


def _keep_only_edits(entry: Entry, db: Connection, holder: Holder) -> None:
    """An export repeats a file's tags. Kept as a catalogue's word, they would outrank a retag."""
    now = vars(tracks.load(db, [holder.number])[holder.number])
    kept_by_file = set(tracks.OF_THE_FILE) if holder.tagged else set()
    if holder.tagged and not entry.catalogued:  # A prediction made elsewhere is no edit.
        kept_by_file |= {"valence", "arousal"} if now["valence"] is None else set()
    entry.given = {
        name: value
        for name, value in entry.given.items()
        if value != now[name] and name not in kept_by_file
    }
    if entry.lyrics == tracks.lyrics_of(db, [holder.number]).get(holder.number):
        entry.lyrics = None
    entry.catalogued |= holder.tagged
