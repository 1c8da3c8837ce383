"""From posts shown, to reads credited to a team, to each reader's one vote.

A vote is cast once and never changes, which the confidence sequence relies on. All writes hold
the experiment's row, so they take turns.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from blogrec.behavior.models import Event, GuestEvent
from blogrec.behavior.readers import Reader
from blogrec.core.bulk import batches, with_breaks
from hadoop.ranking.picks import BOTH, FIRST, SECOND
from hadoop.ranking.verdict import vote_of
from recommend.gathering import Gatherer
from recommend.models import Experiment, Participant
from recommend.reasons import Suggestion
from recommend.shown import still_here

# A read is credited this many seconds after its post was shown, at most.
CREDITED_FOR = 3600
# A reader votes this long after their first credited read.
VOTES_AFTER = 3 * 24 * 3600
_MOST_OFFERS, _READERS_AT_ONCE = 500, 100


class _Note(NamedTuple):
    experiment: int
    reader: int | str
    # Post -> team.
    teams: dict[int, int]
    time: int


def note(reader: Reader, suggestions: Sequence[Suggestion]) -> None:
    teams = {one.post.pk: one.team for one in suggestions if one.team}
    if teams and reader.key and reader.is_personalized:
        gathered.add([_Note(suggestions[0].experiment, reader.key, teams, _now())])


def forget(reader: int | str) -> None:
    """That they voted is kept, or they could vote again."""
    gathered.drop(lambda one: one.reader == reader)
    running = Experiment.objects.filter(is_running=True)
    Participant.objects.filter(experiment__in=running, reader=str(reader), has_voted=False).delete()


def count(*, is_last: bool = False) -> None:
    """Credit the reads since the last count, and cast the votes that are due, or all at last."""
    gathered.store()
    now, undecided = _now(), Participant.objects.filter(has_voted=False)
    due = undecided if is_last else undecided.filter(due__lte=now)
    for ids in with_breaks(batches(list(due.values_list("pk", flat=True)), _READERS_AT_ONCE)):
        with transaction.atomic():
            if not (experiment := _locked()):
                return
            rows = list(undecided.filter(experiment=experiment, pk__in=ids))
            acts = _first_acts(rows)
            for row in rows:
                _credit(row, acts[row.reader], now)
                if row.since and (is_last or now >= row.since + VOTES_AFTER):
                    _vote(row, experiment)
                _save(row, now)
            experiment.save(update_fields=["first_votes", "second_votes"])


def _credit(row: Participant, acts: dict[int, int], now: int) -> None:
    for post, (team, shown_at) in list(row.offers.items()):
        time = acts.get(int(post))
        if time and shown_at <= time <= shown_at + CREDITED_FOR:
            row.first_reads += team == FIRST
            row.second_reads += team == SECOND
            row.since = min(row.since or time, time)
        if time or now > shown_at + CREDITED_FOR:
            del row.offers[post]


def _vote(row: Participant, experiment: Experiment) -> None:
    if vote := vote_of(row.first_reads, row.second_reads):
        experiment.first_votes += vote == FIRST
        experiment.second_votes += vote == SECOND
        row.has_voted, row.offers = True, {}


def _save(row: Participant, now: int) -> None:
    if not (row.offers or row.since):
        row.delete()
        return
    row.due = now if row.offers else None
    if row.since and not row.offers and not row.has_voted and row.first_reads != row.second_reads:
        row.due = row.since + VOTES_AFTER
    row.save()


def _first_acts(rows: Sequence[Participant]) -> dict[str, dict[int, int]]:
    """Reader -> post -> when they opened or liked it, since the first of these offers."""
    since = min((time for row in rows for _, time in row.offers.values()), default=_now())
    accounts = Event.objects.filter(user__in=[row.user_id for row in rows if row.user_id])
    guests = GuestEvent.objects.filter(guest__in=[row.reader for row in rows], is_counted=True)
    sources: list[tuple[QuerySet[Any], str]] = [(accounts, "user"), (guests, "guest")]
    acts: dict[str, dict[int, int]] = defaultdict(dict)
    for events, who in sources:
        recent = events.filter(time__gte=since).order_by("-time")
        for reader, post, time in recent.values_list(who, "post", "time"):
            acts[str(reader)][post] = time
    return acts


def _store(notes: list[_Note]) -> None:
    for batch in batches(notes, _READERS_AT_ONCE):
        with transaction.atomic():
            if not (experiment := _locked()):
                return
            readers = still_here({one.reader for one in batch if one.experiment == experiment.pk})
            rows = {
                key: Participant(experiment=experiment, reader=key, user_id=user)
                for key, user in readers.items()
            }
            known = Participant.objects.filter(experiment=experiment, reader__in=readers)
            rows |= {row.reader: row for row in known}
            for one in batch:
                if one.experiment == experiment.pk and (row := rows.get(str(one.reader))):
                    _offer(row, one)
            for row in rows.values():
                if not row.has_voted and (row.pk or row.offers):
                    _save(row, _now())


def _offer(row: Participant, shown: _Note) -> None:
    for post, team in shown.teams.items():
        row.offers.pop(str(post), None)
        if team != BOTH:
            row.offers[str(post)] = [team, shown.time]
    latest = sorted(row.offers.items(), key=lambda offer: offer[1][1])
    row.offers = dict(latest[-_MOST_OFFERS:])


gathered = Gatherer(_store)


def _locked() -> Experiment | None:
    return Experiment.objects.select_for_update().filter(is_running=True).first()


def _now() -> int:
    return int(timezone.now().timestamp())
