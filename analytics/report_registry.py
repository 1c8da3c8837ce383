"""What `report NAME` can print. An app registers its own in `reports.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Rows = Callable[[], Iterable[Sequence[object]]]


@dataclass(frozen=True)
class Report:
    header: Sequence[str]
    rows: Rows


REPORTS: dict[str, Report] = {}


def report(name: str, header: Sequence[str]) -> Callable[[Rows], Rows]:
    def register(rows: Rows) -> Rows:
        REPORTS[name] = Report(header, rows)
        return rows

    return register
