"""Reads JSON objects as rows. Their keys may differ, so each set of keys has a plan of its own."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.cells import spelled
from indexer.sources.catalogue.headers import Choices, check_headers, distinct
from indexer.sources.catalogue.limits import FIRST_ROWS
from indexer.sources.catalogue.objects import Object
from indexer.sources.catalogue.plans import Plan
from indexer.sources.catalogue.rows import Fault, Row


def read_objects(
    objects: Iterator[Object | Fault], choices: Choices, columns: dict[str, str]
) -> Iterator[Row | Fault]:
    """Notes in `columns` what each key is read as."""
    head = list(islice(objects, FIRST_ROWS))
    first = [found[1] for found in head if not isinstance(found, Fault)]
    if not first:
        cause = (
            f" Line {head[0].line}: {head[0].reason}."
            if head and isinstance(head[0], Fault)
            else ""
        )
        raise InvalidInputError(f"The file holds no JSON objects.{cause}")
    samples: dict[str, list[str]] = {}
    for item in first:
        for name, value in zip(distinct(list(item)), item.values(), strict=True):
            samples.setdefault(name, []).append(
                "" if isinstance(value, list | dict) else spelled(value)
            )

    @lru_cache(maxsize=1024)
    def plan_for(keys: tuple[str, ...]) -> Plan:
        plan = Plan(distinct(keys), samples, choices)
        columns.update({name: to for name, to in plan.columns.items() if not columns.get(name)})
        return plan

    for item in first:
        plan_for(tuple(item))
    check_headers(columns, choices)
    for found in chain(head, objects):
        if isinstance(found, Fault):
            yield found
            continue
        line, item = found
        try:
            yield plan_for(tuple(item)).read_json(line, list(item.values()))
        except InvalidInputError as error:
            yield Fault(line, str(error))
