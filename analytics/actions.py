from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from analytics.addresses import as_hex, hashes_addresses, stored_address
from analytics.client_hints import with_model, without_model
from analytics.models import DayChanges, Hit
from analytics.places import place_of
from blogrec.core.disk import if_there_is_room
from blogrec.core.goals import Goal
from hadoop.traffic_terms import SESSION_IDLE, key_of
from hadoop.user_agents import describe

LONGEST_AGENT = 500
# A tab that is left open would otherwise outweigh all who read.
MOST_SECONDS = 3600
# How long after a view it can be added to.
_OPEN_FOR = timedelta(days=3)
_VIEWS_AN_ADDRESS = 200


def record_hit(visitor: str, address: str, agent: str, model: str = "", **details: Any) -> Hit:
    """Store a page view as of now, in the visitor's session or in a new one."""
    if not (stored := stored_address(address, hashes_addresses())):
        raise ValueError(f"{address!r} is not an address.")
    now, agent = timezone.now(), with_model(agent[:LONGEST_AGENT], model)[:LONGEST_AGENT]
    session, page_count = _place_in_session(visitor, now)
    return Hit.objects.create(
        time=now,
        visitor=visitor,
        session=session,
        page_count=page_count,
        address=stored[0],
        address_key=stored[1],
        agent=agent,
        is_bot=describe(agent).is_bot,
        **place_of(address)._asdict(),
        **details,
    )


def record_reading(visitor: str, view: str, seconds: int, scroll: int) -> None:
    """Reports are totals, and may come twice or out of order."""
    recent = Hit.objects.filter(visitor=visitor, time__gte=timezone.now() - _OPEN_FOR)
    if hit := recent.filter(view=view).only("time").first():
        figures = {"seconds": min(seconds, MOST_SECONDS), "scroll": scroll}
        most = {name: Greatest(Coalesce(name, 0), Value(it)) for name, it in figures.items()}
        _add_to(hit, **most)


@if_there_is_room
def record_goal(goal: Goal, address: str, agent: str, path: str, begun_at: str = "") -> None:
    """Credit the open visit of this address and browser; of several, the one that saw `path`.

    If that visitor was at `begun_at` lately, the visit in which they were is credited.
    """
    if not (stored := stored_address(address, hashed=True)):
        return
    now, agent = timezone.now(), without_model(agent[:LONGEST_AGENT])
    recent = Hit.objects.filter(time__gte=now - _OPEN_FOR, is_missing=False).order_by(
        "-time", "-pk"
    )
    here = recent.filter(address_key=stored[1], time__gte=now - timedelta(seconds=MOST_SECONDS))
    views = [hit for hit in here[:_VIEWS_AN_ADDRESS] if without_model(hit.agent) == agent]
    if not views:
        return
    last = next((hit for hit in views if hit.url.partition("?")[0] == path), views[0])
    own = recent.filter(visitor=last.visitor)
    last = (own.filter(url=begun_at).first() if begun_at else None) or last
    # A visit ends at midnight.
    midnight = _local(last.time).replace(hour=0, minute=0, second=0, microsecond=0)
    first = own.filter(session=last.session, time__gte=midnight).last() or last
    _add_to(first, goals=F("goals").bitor(int(goal)))


def _add_to(hit: Hit, **changes: Any) -> None:
    day = DayChanges.objects.get_or_create(date=_local(hit.time).date())[0]
    with transaction.atomic():
        Hit.objects.filter(pk=hit.pk).update(**changes)
        DayChanges.objects.filter(pk=day.pk).update(count=F("count") + 1)


def _local(time: datetime) -> datetime:
    return time.astimezone(timezone.get_default_timezone())


def _place_in_session(visitor: str, now: datetime) -> tuple[str, int]:
    earlier = Hit.objects.filter(visitor=visitor).only("time", "session", "page_count")
    last = earlier.order_by("-time", "-pk").first()
    if last and now - last.time <= timedelta(milliseconds=SESSION_IDLE):
        return last.session, last.page_count + 1
    # Derived, not drawn, so that tabs which open together agree on it without a lock.
    return as_hex(key_of(f"{visitor} {last.session if last else now.date()}")), 1
