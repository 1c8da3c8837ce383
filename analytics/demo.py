"""Generated traffic for the demo: a tracker log of the last 14 months, imported like any other."""

import random
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from blogrec.blog.models import Post
from hadoop.traffic_terms import HOUR, day_start, milliseconds

DAYS = 425
_WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0"
_IPHONE = "iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)"
_WECHAT = "MicroMessenger/8.0.49"


class Device(NamedTuple):
    agent: str
    screen: str
    # How common it is on the first day, and on the last.
    weights: tuple[int, int]


def _android(model: str, app: str = "") -> str:
    return f"Linux; Android 13; {model}) {_WEBKIT} Mobile Safari/537.36 {app}"


_DEVICES = [
    Device(f"Windows NT 10.0; Win64; x64) {_WEBKIT} Safari/537.36", "1920x1080", (26, 18)),
    Device(f"Windows NT 10.0) {_WEBKIT} Safari/537.36 Edg/126.0.0.0", "1536x864", (9, 8)),
    Device(f"Macintosh; Intel Mac OS X 10_15_7) {_WEBKIT} Safari/537.36", "1512x982", (10, 11)),
    Device("X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", "2560x1440", (4, 4)),
    Device(f"{_IPHONE} Version/17.5 Mobile/15E148 Safari/604.1", "393x852", (13, 10)),
    Device(f"{_IPHONE} Mobile/15E148 {_WECHAT}", "430x932", (7, 7)),
    Device(_android("HarmonyOS; HUAWEI NOH-AN00", _WECHAT), "384x824", (3, 17)),
    Device(_android("Redmi Note 12"), "393x873", (8, 11)),
    Device(_android("OPPO Reno8", _WECHAT), "360x800", (7, 5)),
    Device(_android("vivo X90"), "360x800", (6, 6)),
    Device(_android("SM-S9110"), "360x780", (5, 2)),
]
_BOTS = ["Baiduspider/2.0", "Googlebot/2.1", "bingbot/2.0", "Bytespider"]
_LANGUAGES = {"zh-CN": 55, "en-US": 28, "en-GB": 6, "zh-TW": 6, "de": 3, "ja": 2}
_SOURCES = {"": 36, "baidu.com": 20, "google.com": 18, "zhihu.com": 9, "bing.com": 8}
_SOURCES |= {"github.com": 5, "v2ex.com": 4}
_CAMPAIGN = "?utm_source=newsletter&utm_medium=email&utm_campaign=weekly"
_HOUR_WEIGHTS = [3, 2, 1, 1, 1, 1, 2, 4, 6, 8, 9, 8, 7, 8, 9, 9, 8, 7, 6, 8, 10, 11, 9, 5]


def add_content() -> None:
    from analytics.logs.importing import import_log

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generated-demo.log")
        path.write_text("".join(_lines(random.Random(0))), encoding="utf-8")
        import_log(path)


def _lines(dice: random.Random) -> Iterator[str]:
    posts = Post.objects.visible_to(AnonymousUser()).order_by("-reader_count", "pk")[:40]
    pages = [("/", "Latest"), *((post.get_absolute_url(), post.title) for post in posts)]
    popularity = [1 / rank for rank in range(2, len(pages) + 2)]
    now, zone = timezone.localtime(), timezone.get_default_timezone()
    people: list[tuple[str, str, str]] = []
    for number in range(DAYS):
        day, progress = now.date() - timedelta(DAYS - 1 - number), number / DAYS
        busy = (6 + 70 * progress**4) * (0.75 if day.weekday() > 4 else 1)
        for _ in range(round(busy * dice.uniform(0.85, 1.15))):
            if not people or dice.random() < 0.55:
                people.append(_newcomer(dice, len(people), progress))
                browser, identity, address = people[-1]
            else:
                browser, identity, address = dice.choice(people[-400:])
            hour = dice.choices(range(24), _HOUR_WEIGHTS)[0]
            time = day_start(day, zone) + hour * HOUR + dice.randrange(HOUR)
            source, session = _pick(dice, _SOURCES), dice.getrandbits(40)
            referrer = source and f"https://{source}/"
            for count in range(1, dice.choice([1, 1, 1, 2, 2, 3, 5]) + 1):
                url, title = dice.choices(pages, popularity)[0]
                if time < milliseconds(now):
                    tags = _CAMPAIGN * (count == 1 and not source and session % 4 == 0)
                    middle = f"{browser}|0|1||{dice.random():.3f}|{referrer}|{identity}"
                    visit = f"{session}_{count}_{time}"
                    yield f"{url}{tags}||{title}|UTF-8|{middle}|{visit}|{address}\n"
                referrer, time = url, time + dice.randrange(20_000, 400_000)


def _newcomer(dice: random.Random, number: int, progress: float) -> tuple[str, str, str]:
    """The fields of a line that say who it is. Addresses are from a range kept for tests."""
    weights = [then + (now - then) * progress for _, _, (then, now) in _DEVICES]
    device = dice.choices(_DEVICES, weights)[0]
    agent = f"compatible; {dice.choice(_BOTS)})" if dice.random() < 0.1 else device.agent
    return (
        f"{device.screen}|24-bit|{_pick(dice, _LANGUAGES)}",
        f"Mozilla/5.0 ({agent}|demo-{number}",
        f"198.18.{dice.randrange(48)}.{dice.randrange(1, 255)}",
    )


def _pick(dice: random.Random, weights: dict[str, int]) -> str:
    return dice.choices(list(weights), list(weights.values()))[0]
