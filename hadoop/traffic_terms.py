"""The units that traffic is counted in: keys, days and sessions. Times are Unix milliseconds."""

from datetime import date, datetime, time, tzinfo
from hashlib import blake2b

HOUR = 3_600_000
SESSION_IDLE = HOUR // 2
# Every zone's hours begin on a quarter hour, and no session can end within one.
SLOT = HOUR // 4
# Clocks have been put back by two hours at once.
MOST_HOURS = 26
FIRST_YEAR, LAST_YEAR = 1990, 2099
# Of a page, a referrer or a tag, in a breakdown.
LONGEST_VALUE = 300
# Staff's pages, and the editor.
WORK_PAGES = r"^/(?:admin|dashboard|settings|moderation|editing|me/write|me/posts|me/autosaves)/"

METRICS = ("pv", "uv", "vv", "new_ips", "new_visitors", "hits", "bot_hits")


def key_of(text: str, secret: bytes = b"") -> int:
    """64 bits that stand for the text, the same on every machine and in every version."""
    digest = blake2b(text.encode(), digest_size=8, key=secret).digest()
    return int.from_bytes(digest, signed=True)


def milliseconds(moment: datetime) -> int:
    return int(moment.replace(microsecond=0).timestamp()) * 1000 + moment.microsecond // 1000


def day_start(day: date, zone: tzinfo) -> int:
    return milliseconds(datetime.combine(day, time.min, zone))


def day_and_hour(moment: int, zone: tzinfo) -> tuple[date, int]:
    """Hours count from the day's start, so one that the clock repeats is two hours."""
    day = datetime.fromtimestamp(moment // 1000, zone).date()
    return day, min((moment - day_start(day, zone)) // HOUR, MOST_HOURS - 1)
