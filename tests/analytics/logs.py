"""Writing logs, and counting them the plain way."""

import csv
import io
from collections import defaultdict
from datetime import UTC, datetime
from typing import NamedTuple

from tests.factories import command

CHROME = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/126.0.0.0 Safari/537.36"
)
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Mobile/15E148 MicroMessenger/8.0.49"
)
BAIDU = "Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)"
HEADLESS = CHROME.replace("Chrome/", "HeadlessChrome/")


def at(text):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class View(NamedTuple):
    time: datetime
    visitor: str = "ann"
    session: str = "1"
    address: str = "203.0.113.7"
    agent: str = CHROME
    url: str = "https://blog.example/a"
    title: str = "页面A"
    referrer: str = ""
    language: str = "en"

    def __str__(self):
        session = f"{self.session}_1_{round(self.time.timestamp() * 1000)}"
        return (
            f"{self.url}|a|{self.title}|UTF-8|1920x1080|24-bit|{self.language}|0|1||0.056|"
            f"{self.referrer}|{self.agent}|{self.visitor}|{session}|{self.address}\n"
        )


def access(time="2024-05-17T10:00", address="203.0.113.7", request="GET /a", status=200, **more):
    request = request if request == "-" else f"{request} HTTP/1.1"
    return (
        f'{address} - - [{at(time):%d/%b/%Y:%H:%M:%S %z}] "{request}" {status} 512 '
        f'"{more.get("referrer", "-")}" "{more.get("agent", CHROME)}"\n'
    )


def report():
    """Date -> [pv, uv, vv, new_ips, new_visitors, hits, bot_hits]."""
    header, *rows = csv.reader(io.StringIO(command("report", "traffic")))
    assert ",".join(header) == "date,pv,uv,vv,new_ips,new_visitors,hits,bot_hits"
    return {day: [int(count) for count in counts] for day, *counts in rows}


def counted(*options):
    command("run_job", "traffic", *options)
    return report()


def by_sets(views, zone=UTC):
    days = defaultdict(list)
    for view in views:
        days[str(view.time.astimezone(zone).date())].append(view)
    figures, old_visitors, old_addresses = {}, set(), set()
    for day, hits in sorted(days.items()):
        people = [view for view in hits if view.agent != BAIDU]
        visitors, addresses = {it.visitor for it in people}, {it.address for it in people}
        figures[day] = [
            *(len(people), len(visitors), len({it.session for it in people})),
            *(len(addresses - old_addresses), len(visitors - old_visitors)),
            *(len(hits), len(hits) - len(people)),
        ]
        old_visitors |= visitors
        old_addresses |= addresses
    return figures
