"""Bringing stored trends up to date from the events of the readers who have done more since."""

from datetime import UTC, datetime

from django.db.models import Q

from hadoop.blocks import take_rows
from hadoop.kernels import trending
from hadoop.kernels.visits import DAY, NO_TIME, visits_of
from recommend import latest, model_files
from recommend.changes import Sources
from recommend.parts import Part

# Past this many new events, the job is about as quick.
_MOST_NEW_EVENTS = 20_000


def update(old: Part, new: Part) -> bool:
    """False if it would not give what the job gives, which then has to run."""
    every = Sources.until(datetime.fromtimestamp(new.built_at, UTC))
    every = every._replace(
        accounts=every.accounts.filter(pk__lte=new.last_events[0]),
        guests=every.guests.filter(pk__lte=new.last_events[1]),
    )
    added = every.uncounted_by(old)
    count = sum(rows.count() for rows in added)
    # More than was added: comments or posts were imported with their old dates.
    if count > _MOST_NEW_EVENTS or new.amount > old.amount + count:
        return False
    if (stored := model_files.read(old, "trends")) is None:
        return False
    users = {
        *added.accounts.values_list("user", flat=True),
        *added.posts.exclude(author=None).values_list("author", flat=True),
        *added.comments.values_list("author", flat=True),
    }
    events = Sources(
        every.accounts.filter(user__in=users),
        every.guests.filter(guest__in=set(added.guests.values_list("guest", flat=True))),
        every.posts.filter(Q(author__in=users) | Q(pk__in=added.posts.values("pk"))),
        every.comments.filter(author__in=users),
    ).events(old)
    events["time"][events["time"] > new.built_at + DAY] = NO_TIME
    before, after = visits_of(take_rows(events, ~events["is_new"])), visits_of(events)
    model_files.save(new.run, "trends", trending.updated(stored, before, after))
    latest.store(new)
    return True
