"""Keeping figures current between runs, by the job's own kernels."""

from collections import defaultdict
from datetime import date

from django.db import transaction

from analytics.models import JOB, Day, DayResult, DayTally, Hit, Progress
from analytics.runs import bots_of, live_run_id, zone_of
from blogrec.core.actions import request_run
from blogrec.core.disk import if_there_is_room
from blogrec.core.models import Run


@if_there_is_room
def refresh() -> None:
    """Recount the hits that no run has counted, on top of the live run's days.

    While one run is live those hits only grow in number, so that number tells whether anything
    changed, and which of two overlapping refreshes is the later.
    """
    run_id = live_run_id()
    waiting = Hit.objects.filter(counted_by__gt=run_id).count()
    if not waiting or (run_id, waiting) <= _position(Progress.get()):
        return
    try:
        rows = _provisional_rows(Run.objects.defer("log").filter(pk=run_id).first())
    except FileNotFoundError:
        # The index of first sightings is gone, and a run rebuilds it.
        request_run(JOB)
        return
    with transaction.atomic():
        progress = Progress.objects.select_for_update().get()
        if (run_id, waiting) <= _position(progress):
            return
        for model in (Day, DayTally):
            model.objects.filter(is_provisional=True, run_id=run_id).delete()
        for row in rows:
            row.run_id, row.is_provisional = run_id, True
            row.save()
        progress.refreshed_run, progress.refreshed_hits = run_id, waiting
        progress.save(update_fields=["refreshed_run", "refreshed_hits"])


def _position(progress: Progress) -> tuple[int, int]:
    return progress.refreshed_run, progress.refreshed_hits


def _provisional_rows(run: Run | None) -> list[DayResult]:
    from analytics.frames import frames_of
    from analytics.overlaps import seen_before
    from analytics.results import Revision, counted_tallies, spans_around, tally_row
    from hadoop.kernels.hits import tallies_of
    from hadoop.kernels.tally import Tally, merged, pack_visits

    run_id = run.pk if run else 0
    parts: dict[date, list[Tally]] = defaultdict(list)
    for frame in frames_of(Hit.objects.filter(counted_by__gt=run_id)):
        # Until the next run, a view that a log brought first stays the log's.
        stored = spans_around(frame["time"], zone_of(run), DayTally.objects.counted(run_id))
        unseen = frame.filter(~seen_before(frame, stored))
        for day, tally in tallies_of(unseen, zone_of(run), bots_of(run)).items():
            parts[day].append(tally)
    for day, tally in counted_tallies(run_id, parts.keys()):
        parts[day].append(tally)
    revision = Revision(run)
    rows: list[DayResult] = []
    for day, tallies in parts.items():
        tally = merged(tallies)
        totals, hours = tally.totals(), tally.hours()
        revision.add(day, totals, hours, tally.visits)
        rows.append(tally_row(day, totals["vv"], hours, tally.counts, pack_visits(tally.visits)))
    return [*rows, *revision.finish()[0]]
