"""The site's latest visits, which the 5-second task keeps in a file beside the run's trends."""

from django.db.models import Count, Max
from django.utils import timezone

from blogrec.core.queries import live_run
from hadoop.kernels import recent
from recommend import model_files
from recommend.changes import Sources
from recommend.parts import JOB, Part, parts_of

# What this process last wrote the file from.
_written: list[object] = []


def refresh() -> None:
    part = parts_of(live_run(JOB)).get("trends")
    if not (part and part.last_events):
        return
    new = Sources.until(timezone.now()).uncounted_by(part)
    # Counts as well as ids, since a commit may be late and a like may be taken back.
    state = [part, *(rows.aggregate(Count("pk"), Max("pk")) for rows in new)]
    if state != _written:
        store(part)
        _written[:] = state


def store(trends: Part) -> None:
    now, most = timezone.now(), recent.EVENTS_KEPT
    every = Sources.until(now)
    newest = Sources(
        every.accounts.filter(time__lte=now.timestamp()).order_by("-time")[:most],
        every.guests.filter(time__lte=now.timestamp()).order_by("-time")[:most],
        every.posts.order_by("-published_at")[:most],
        every.comments.order_by("-created_at")[:most],
    )
    events = recent.latest(newest.events(trends))
    model_files.save(trends.run, "recent", recent.visits_by_time(events))
