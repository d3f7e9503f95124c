"""Joins a file that has just been read to the catalogue's row for it, if the row came first."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection

from store.clues import Clues, clues_in
from store.evidence import against_file
from store.record.ledger import Holder, Ledger


class Claim(NamedTuple):
    ledger: Ledger
    holder: Holder  # The track that has the row now.
    rank: int

    @property
    def brings_track(self) -> bool:
        """Whether a new file becomes the row's track, and so keeps the id that the row has had."""
        return not self.holder.present or bool(self.holder.entry and self.holder.entry.founded)


def claim(db: Connection, file: Clues, marks: list[int], number: int | None) -> Claim | None:
    """The best row for a file, among those that no other file has a better claim to."""
    ledger = Ledger(db)
    ledger.look_up(marks)
    own = [] if number is None else ledger.load([number])
    claims = [
        Claim(ledger, holder, evidence.rank)
        for holder in ledger.load(other for mark in marks for other in ledger.numbers(mark))
        if holder.entry and "title" in holder.entry.given and holder not in own
        if (evidence := against_file(clues_in(holder.entry.given), file))
        if evidence.rank > max(each.held_by for each in (holder, *own))
        if holder.entry.catalogued or not own
    ]
    return max(claims, key=lambda each: (each.rank, -each.holder.number), default=None)


def settle(claimed: Claim, number: int, tags: Mapping[str, Any]) -> None:
    """The file has been saved as this track."""
    ledger, holder, rank = claimed
    assert holder.entry
    if holder.entry.restored:
        holder.entry.drop_copies(tags)
    if holder.number != number:
        (own,) = ledger.load([number])
        ledger.evict(own)
        ledger.move(holder, own, rank)
    else:
        holder.entry.joined_by = rank
        holder.entry = holder.entry if holder.entry.catalogued else None
        ledger.note(holder, [])
    ledger.save()
