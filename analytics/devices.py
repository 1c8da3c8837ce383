"""The operating systems and phone brands of the site's own visitors, year by year."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from analytics.models import Day
from analytics.queries import tally_columns
from analytics.runs import live_run_id
from hadoop.traffic_terms import key_of

DIMENSIONS = ("os", "brand")


@dataclass(frozen=True)
class Share:
    year: int
    dimension: str
    value: str
    visitors: int
    share: float
    # Since the year before; None if that has no visitors.
    change: float | None


def device_shares() -> list[Share]:
    """Brands are shares of the visitors on phones and tablets, of known make or not."""
    run_id = live_run_id()
    days = Day.objects.served(run_id).values_list("date", flat=True)
    shares: dict[tuple[int, str], dict[str, float]] = {}
    rows = []
    for year, dates in groupby(days, lambda day: day.year):
        for dimension, counts in _visitors(run_id, list(dates)):
            total, before = sum(counts.values()), shares.get((year - 1, dimension))
            now = shares[year, dimension] = {name: count / total for name, count in counts.items()}
            gone = dict.fromkeys((name for name, share in (before or {}).items() if share), 0)
            for name, count in sorted((gone | counts).items(), key=lambda it: (-it[1], it[0])):
                share = now.get(name, 0.0)
                change = share - before.get(name, 0) if before else None
                rows.append(Share(year, dimension, name, count, share, change))
    return rows


def _visitors(run_id: int, days: list[date]) -> Iterator[tuple[str, dict[str, int]]]:
    from hadoop.kernels.audience import KeySet
    from hadoop.kernels.tally import unpack_counts, unpack_visits
    from hadoop.user_agents.brands import has_brand

    found: dict[str, dict[str, KeySet]] = {name: defaultdict(KeySet) for name in DIMENSIONS}
    for _, counts, packed in tally_columns(run_id, days, "counts", "visits"):
        visits = unpack_visits(packed)
        for device in unpack_counts(counts)["device"]:
            system, brand = device.split("\t")
            visitors = visits["visitor"][visits["device"] == key_of(device)]
            found["os"][system].add(visitors)
            if has_brand(system, brand):
                found["brand"][brand].add(visitors)
    for dimension, sets in found.items():
        yield dimension, {name: len(visitors) for name, visitors in sets.items()}
