"""Storing a run's days beside those that they will replace when it goes live."""

import base64
from datetime import date
from typing import Any

from analytics import newcomers
from analytics.export import STAGE
from analytics.models import JOB, Day, DayTally
from analytics.results import Revision, tally_row
from analytics.runs import holding_lease
from blogrec.core.bulk import batches
from blogrec.core.models import Run
from blogrec.core.queries import live_run
from blogrec.core.registry import Workspace
from hadoop.kernels.tally import unpack_visits
from hadoop.parts import read_parts

_DAYS_A_TRANSACTION = 100
_BYTES_A_TRANSACTION = 2**20


def load(run: Run, workspace: Workspace) -> int:
    live = live_run(JOB)
    live_id = live.pk if live else 0
    earlier = None if run.details["recounts"] else live
    revision = Revision(earlier)
    tallies, size = [], 0
    for key, value in read_parts(workspace.output(STAGE)):
        day, visits = date.fromisoformat(key), base64.b64decode(value["visits"])
        totals, hours = value["totals"], value["hours"]
        revision.add(day, totals, hours, unpack_visits(visits))
        tallies.append(row := tally_row(day, totals["vv"], hours, value["counts"], visits))
        size += len(row.counts) + len(row.visits)
        if size > _BYTES_A_TRANSACTION or len(tallies) == _DAYS_A_TRANSACTION:
            _replace(run, live_id, tallies)
            tallies, size = [], 0
    if tallies:
        _replace(run, live_id, tallies)
    days, sightings = revision.finish()
    for batch in batches(days, _DAYS_A_TRANSACTION):
        _replace(run, live_id, batch)
    if not earlier:
        # A date can lose all its hits to its neighbors when the time zone changes.
        with holding_lease(run):
            for model in (Day, DayTally):
                model.objects.counted(live_id).update(replaced_by=run.pk)
    run.details["segments"] = newcomers.add_segment(run, earlier, sightings)
    return len(days)


def _replace(run: Run, live_id: int, rows: list[Day] | list[DayTally]) -> None:
    table: Any = type(rows[0]).objects
    for row in rows:
        row.run_id = run.pk
    with holding_lease(run):
        table.counted(live_id).filter(date__in=[row.date for row in rows]).update(
            replaced_by=run.pk
        )
        table.bulk_create(rows)
