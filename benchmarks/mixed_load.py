"""Clients use the site while every job runs again and again.

They read, finish, like, publish, search, track, subscribe and steer their suggestions. Staff filter
the dashboard, start and stop experiments, and send digests.

pip install ".[test]"; python -m benchmarks.mixed_load [--seconds 300]
On MySQL: python -m deploy.testing --stock-mysql --redis -- python -m benchmarks.mixed_load

Fails on any server error or failed run, and on any count that is not what clients were told.
"""

import argparse
import email.policy
import json
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from aiosmtpd.controller import Controller

from deploy.hadoop.host import LOOPBACK, free_ports, wait_until
from deploy.testing.site import Client, Site

CLIENTS = 8
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
_DASHBOARD = [
    *["metrics/?source=Baidu", "metrics/breakdown/?dimension=entry&campaign=压测"],
    *["metrics/goals/", "metrics/reading/", "metrics/missing/", "recommendations/quality/"],
]


class Mailboxes:
    """The mail server: keeps the text of the mails to each address."""

    def __init__(self) -> None:
        self.mails: dict[str, list[str]] = {}

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Any) -> str:
        mail: Any = email.message_from_bytes(envelope.content, policy=email.policy.default)
        text = mail.get_body(["plain"]).get_content()
        self.mails.setdefault(envelope.rcpt_tos[0], []).append(text)
        return "250 OK"


class Visitor:
    """Remembers what the site said it had done."""

    def __init__(self, site: Site, number: int, posts: list[int], boxes: Mailboxes) -> None:
        self._boxes, self._guest = boxes, site.client()
        self.client = site.client().register(f"load-{number}")
        self.client.headers["User-Agent"] = _BROWSER
        self._chance, self._posts, self._number = random.Random(number), posts, number
        self.read: set[int] = set()
        self.liked: set[int] = set()
        self.done: Counter[str] = Counter()

    def act_until(self, end: float) -> None:
        often = [self.read_post, self.browse, self.like, self.track]
        acts: dict[Callable[[int], None], int] = dict.fromkeys(often, 8)
        acts |= {self.search: 4, self.finish: 4, self.take_suggestion: 4}
        acts |= {self.publish: 2, self.steer: 2, self.subscribe: 1}
        while time.monotonic() < end:
            act = self._chance.choices(list(acts), list(acts.values()))[0]
            act(self._chance.choice(self._posts))
            self.done[act.__name__] += 1

    def read_post(self, post: int) -> None:
        self.client.api("GET", f"posts/{post}/")
        self.read.add(post)

    def finish(self, post: int) -> None:
        self.client.post(f"/api/v1/posts/{post}/finished/").raise_for_status()
        self.read.add(post)

    def take_suggestion(self, _: int) -> None:
        for row in self.client.api("GET", "recommendations/")["results"][2:3]:
            self.client.get(row["url"].removeprefix(self.client.site_url)).raise_for_status()
            self.read.add(row["id"])

    def steer(self, post: int) -> None:
        self.client.api("GET", "me/interests/")
        removed = self.client.api("POST", "me/interests/removed/", kind="post", target=post)
        self.client.api("PUT", "me/personalization/", enabled=self._chance.random() < 0.8)
        if self._chance.random() < 0.5:
            self.client.delete(f"/api/v1/me/interests/removed/{removed['id']}/").raise_for_status()

    def subscribe(self, _: int) -> None:
        address = f"load-{self._number}-{self.done['subscribe']}@example.org"
        self._guest.post("/api/v1/subscriptions/", {"email": address}).raise_for_status()
        wait_until(lambda: address in self._boxes.mails, 60)
        (token,) = re.findall(r"token=(\w+)", self._boxes.mails[address][0])
        self._guest.post("/api/v1/subscriptions/confirm/", {"token": token}).raise_for_status()

    def browse(self, post: int) -> None:
        paths = ["/", "/hot/", "/api/v1/recommendations/", f"/api/v1/posts/{post}/related/"]
        self.client.get(self._chance.choice(paths)).raise_for_status()

    def like(self, post: int) -> None:
        self.client.api("DELETE" if post in self.liked else "PUT", f"posts/{post}/like/")
        self.liked ^= {post}

    def publish(self, post: int) -> None:
        self.client.api("POST", "posts/", title="Load 压测", body=f"数据库 {post}", tags=["load"])

    def search(self, _: int) -> None:
        self.client.api("GET", f"search/?q={self._chance.choice(['数据库', 'load', 'python'])}")

    def track(self, post: int) -> None:
        view = {"visitor": f"load-{self._number}", "view": f"{self._chance.getrandbits(64):x}"}
        page = {
            "url": f"{self.client.site_url}/压测/{post}?utm_campaign=压测",
            "referrer": "https://www.baidu.com/",
        }
        self.client.post("/track/", view | page).raise_for_status()
        self.client.post("/track/", view | {"seconds": 20, "scroll": 100}).raise_for_status()


def experiment(staff: Client) -> None:
    """Start one, or stop it once half the clients have a vote to cast."""
    running = [one for one in staff.api("GET", "experiments/")["results"] if not one["stopped_at"]]
    if not running:
        staff.api("POST", "experiments/", first="default", second="trending")
    elif running[0]["undecided"] >= CLIENTS // 2:
        staff.api("POST", f"experiments/{running[0]['id']}/stop/")


def counts(staff: Client, posts: list[int]) -> Counter[Any]:
    found: Counter[Any] = Counter(posts=staff.api("GET", "posts/")["count"])
    found["hits"] = staff.api("GET", "metrics/")["totals"]["hits"]
    found["campaign"] = staff.api("GET", "metrics/?campaign=压测&source=Baidu")["totals"]["pv"]
    found["subscribers"] = staff.api("GET", "subscribers/")["count"]
    for row in staff.api("GET", "posts/?page_size=100&author=demo-data-en")["results"]:
        if row["id"] in posts:
            found.update({(name, row["id"]): row[name] for name in ("reader_count", "like_count")})
    return found


def main(site: Site, seconds: int, boxes: Mailboxes) -> None:
    password = json.loads((site.home / "demo-logins.json").read_text())["demo-admin"]
    staff = site.client().sign_in("demo-admin", password)
    jobs = [job["name"] for job in staff.api("GET", "jobs/")["results"]]
    # Few posts, so that clients meet on the same rows.
    posts = [row["id"] for row in staff.api("GET", "posts/?author=demo-data-en")["results"]]
    visitors = [Visitor(site, number, posts, boxes) for number in range(CLIENTS)]
    experiment(staff)
    while staff.api("GET", "experiments/")["results"][0]["state"] == "waiting":
        time.sleep(1)
    while any(not job["live_run"] for job in staff.api("GET", "jobs/")["results"]):
        time.sleep(1)
    expected, end = counts(staff, posts), time.monotonic() + seconds

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        digests = None
        acting = [pool.submit(visitor.act_until, end) for visitor in visitors]
        while not all(one.done() for one in acting):
            for job in jobs:
                staff.post(f"/api/v1/jobs/{job}/run/").raise_for_status()
            for path in _DASHBOARD:
                staff.api("GET", path)
            experiment(staff)
            if not digests and time.monotonic() > end - seconds / 2:
                digests = pool.submit(site.command, "send_digests", "--now")
            time.sleep(5)
        for one in acting:
            one.result()
        if digests:
            digests.result().check_returncode()

    done = sum((visitor.done for visitor in visitors), Counter())
    expected.update(posts=done["publish"], hits=done["track"], campaign=done["track"])
    expected.update(subscribers=done["subscribe"])
    for visitor in visitors:
        expected.update(("reader_count", post) for post in visitor.read & set(posts))
        expected.update(("like_count", post) for post in visitor.liked)
    time.sleep(15)
    found = counts(staff, posts)
    runs = Counter(
        (job, run["state"])
        for job in jobs
        for run in staff.api("GET", f"jobs/{job}/runs/?page_size=100")["results"]
    )
    latest = staff.api("GET", "experiments/")["results"][0]
    staff.api("POST", f"experiments/{latest['id']}/stop/")
    tried = staff.api("GET", "experiments/?page_size=100")["results"]
    print(f"{done.total():,} acts: {dict(done)}\nruns: {dict(runs)}")
    print("votes:", [(one["first_votes"], one["second_votes"]) for one in tried])
    print("digests:", sum(len(mails) - 1 for mails in boxes.mails.values()))
    if found != expected or any(state == "failed" for _, state in runs) or "ERROR" in site.output:
        sys.exit(f"Lost: {expected - found}\nExtra: {found - expected}\n{site.output[-5000:]}")
    print("No server error, and every count is what the clients were told.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=300)
    length = parser.parse_args().seconds
    servers = {
        name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ
    }
    mailboxes, (port,) = Mailboxes(), free_ports(1)
    Controller(mailboxes, LOOPBACK, port, server_hostname="localhost").start()
    smtp = {"HOST": LOOPBACK, "PORT": str(port), "SECURITY": "none"}
    servers |= {f"BLOGREC_SMTP_{name}": value for name, value in smtp.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), servers | {"BLOGREC_RATE_LIMITS": "false"}) as running,
    ):
        main(running.start("--demo", "--web-workers=2"), length, mailboxes)
