"""What reading a table gives. Apart from the readers, so that the store imports none of them."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Row(NamedTuple):
    """One track. `values` holds only what the table gives, by field."""

    line: int
    values: dict[str, Any]


@dataclass(frozen=True)
class Fault:
    """A row that was left out, and the line or sheet row where it starts."""

    line: int
    reason: str
