from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from analytics.phones.models import JOB, Dimension, PhoneShare
from blogrec.core.models import JobState


@dataclass(frozen=True)
class Share:
    year: int
    dimension: str
    value: str
    count: int
    share: float
    # Of the share, since the latest earlier year on record; None in the first.
    change: float | None


def served_shares() -> QuerySet[PhoneShare]:
    return PhoneShare.objects.filter(
        run_id__in=JobState.objects.filter(name=JOB).values("live_run")
    )


def market_shares() -> list[Share]:
    """By year and dimension, largest first. A value that has just vanished has a count of 0."""
    found: dict[tuple[int, str], dict[str, tuple[int, float]]] = defaultdict(dict)
    for row in served_shares().values_list("year", "dimension", "value", "count", "share"):
        found[row[:2]][row[2]] = row[3:]
    years, rows, absent = sorted({year for year, _ in found}), [], (0, 0.0)
    for earlier, year in zip([0, *years], years, strict=False):
        for dimension in Dimension.values:
            before = found[earlier, dimension]
            now = dict.fromkeys(before, absent) | found[year, dimension]
            for value, (count, share) in sorted(now.items(), key=lambda it: (-it[1][0], it[0])):
                change = share - before.get(value, absent)[1] if before else None
                rows.append(Share(year, dimension, value, count, share, change))
    return rows
