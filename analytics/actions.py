from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from analytics.addresses import as_hex, hashes_addresses, stored_address
from analytics.models import Hit
from hadoop.traffic_terms import SESSION_IDLE, key_of
from hadoop.user_agents import describe

LONGEST_AGENT = 500


def record_hit(visitor: str, address: str, agent: str, **details: Any) -> Hit:
    """Store a page view as of now, in the visitor's session or in a new one."""
    if not (stored := stored_address(address, hashes_addresses())):
        raise ValueError(f"{address!r} is not an address.")
    now, agent = timezone.now(), agent[:LONGEST_AGENT]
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
        **details,
    )


def _place_in_session(visitor: str, now: datetime) -> tuple[str, int]:
    earlier = Hit.objects.filter(visitor=visitor).only("time", "session", "page_count")
    last = earlier.order_by("-time", "-pk").first()
    if last and now - last.time <= timedelta(milliseconds=SESSION_IDLE):
        return last.session, last.page_count + 1
    # Derived, not drawn, so that tabs which open together agree on it without a lock.
    return as_hex(key_of(f"{visitor} {last.session if last else now.date()}")), 1
