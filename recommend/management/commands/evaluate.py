import csv
import os
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.behavior.event_files import read_events
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.commands import as_text_cell
from blogrec.core.files import reading
from blogrec.core.times import DATE_ORDERS, TimeReader
from hadoop.ranking.holdout import Scorecard, days_with_events
from recommend.parts import PARTS_OF
from recommend.replay import replay
from recommend.replay_log import Log

_EPOCH = date(1970, 1, 1)
_USUAL_DAYS = 30


def day(text: str) -> int:
    """An argument type."""
    return (date.fromisoformat(text) - _EPOCH).days


class Command(BaseCommand):
    help = "Score every algorithm on past days; print CSV algorithm,recall_at_10,ndcg_at_10,cases."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--events", type=Path, metavar="FILE", help="replay this file, not the site's events")
        add("--from", type=day, dest="first", metavar="DAY", help="default: 30 days before --to")
        add("--to", type=day, dest="end", metavar="DAY", help="exclusive; default: after the last")
        add("--rankings", type=Path, metavar="OUT", help="write each case's top ten as CSV")
        add("--live", action="store_true", help="rank at the second of each like, not at midnight")
        add("--date-order", choices=DATE_ORDERS, help="for dates like 01/02/2024")

    def handle(self, *, events: Path | None, rankings: Path | None, **options: Any) -> None:
        if events:
            with reading(events) as lines:
                log = Log.of_file(read_events(lines, TimeReader(options["date_order"])))
        else:
            log = Log.of_site()
        days = _days(log, options["first"], options["end"])
        live = options["live"]
        cards = {algorithm: Scorecard() for algorithm in PARTS_OF}
        with (rankings or Path(os.devnull)).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["algorithm", "time" if live else "day", "user", "post"])
            for outcome in replay(log, days, live=live):
                cards[outcome.algorithm].add(outcome.ranking, outcome.case.wanted)
                time = datetime.fromtimestamp(outcome.case.time, UTC)
                when = (time if live else time.date()).isoformat()
                case = [outcome.algorithm, when, log.users[outcome.case.user]]
                writer.writerows(
                    map(as_text_cell, [*case, log.posts[post]]) for post in outcome.ranking
                )
        if not cards["default"].cases:
            self.note("On these days no reader with a history liked or favorited an older post.")
        self.write_csv(
            ["algorithm", "recall_at_10", "ndcg_at_10", "cases"],
            [
                (name, f"{one.recall:.4f}", f"{one.ndcg:.4f}", one.cases)
                for name, one in cards.items()
            ],
        )


def _days(log: Log, first: int | None, end: int | None) -> range:
    if (last := next(days_with_events(log.events), None)) is None:
        raise CommandError(
            "No event has a time, so there are no days to replay. After `run_job recommend`, "
            "/dashboard/recommendations/ shows scores on a random holdout."
        )
    end = last + 1 if end is None else end
    first = end - _USUAL_DAYS if first is None else first
    if first >= end:
        raise CommandError("--from must be before --to, which is exclusive.")
    return range(first, end)
