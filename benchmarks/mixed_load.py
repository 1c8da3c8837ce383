"""Clients read, like, publish, search and track while every job runs again and again.

python -m benchmarks.mixed_load [--seconds 300]
On MySQL: python -m deploy.testing --stock-mysql --redis -- python -m benchmarks.mixed_load

Fails on any server error or failed run, and on any count that is not what clients were told.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from deploy.testing.site import Client, Site

CLIENTS = 8
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


class Visitor:
    """Remembers what the site said it had done."""

    def __init__(self, site: Site, number: int, posts: list[int]) -> None:
        self.client = site.client().register(f"load-{number}")
        self.client.headers["User-Agent"] = _BROWSER
        self._chance, self._posts, self._number = random.Random(number), posts, number
        self.read: set[int] = set()
        self.liked: set[int] = set()
        self.done: Counter[str] = Counter()

    def act_until(self, end: float) -> None:
        acts = [self.read_post, self.browse, self.like, self.publish, self.search, self.track]
        while time.monotonic() < end:
            act = self._chance.choices(acts, [4, 4, 4, 1, 2, 4])[0]
            act(self._chance.choice(self._posts))
            self.done[act.__name__] += 1

    def read_post(self, post: int) -> None:
        self.client.api("GET", f"posts/{post}/")
        self.read.add(post)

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
        hit = {"url": f"{self.client.site_url}/load/{post}", "visitor": f"load-{self._number}"}
        self.client.post("/track/", hit).raise_for_status()


def counts(staff: Client, posts: list[int]) -> Counter[Any]:
    found: Counter[Any] = Counter(posts=staff.api("GET", "posts/")["count"])
    found["hits"] = staff.api("GET", "metrics/")["totals"]["hits"]
    for row in staff.api("GET", "posts/?page_size=100&author=demo-data-en")["results"]:
        if row["id"] in posts:
            found.update({(name, row["id"]): row[name] for name in ("reader_count", "like_count")})
    return found


def main(site: Site, seconds: int) -> None:
    password = json.loads((site.home / "demo-logins.json").read_text())["demo-admin"]
    staff = site.client().sign_in("demo-admin", password)
    jobs = [job["name"] for job in staff.api("GET", "jobs/")["results"]]
    # Few posts, so that clients meet on the same rows.
    posts = [row["id"] for row in staff.api("GET", "posts/?author=demo-data-en")["results"]]
    visitors = [Visitor(site, number, posts) for number in range(CLIENTS)]
    while any(not job["live_run"] for job in staff.api("GET", "jobs/")["results"]):
        time.sleep(1)
    expected, end = counts(staff, posts), time.monotonic() + seconds

    with ThreadPoolExecutor(CLIENTS) as pool:
        acting = [pool.submit(visitor.act_until, end) for visitor in visitors]
        while not all(one.done() for one in acting):
            for job in jobs:
                staff.post(f"/api/v1/jobs/{job}/run/").raise_for_status()
            time.sleep(5)
        for one in acting:
            one.result()

    done = sum((visitor.done for visitor in visitors), Counter())
    expected.update(posts=done["publish"], hits=done["track"])
    for visitor in visitors:
        expected.update(("reader_count", post) for post in visitor.read)
        expected.update(("like_count", post) for post in visitor.liked)
    time.sleep(15)
    found = counts(staff, posts)
    runs = Counter(
        (job, run["state"])
        for job in jobs
        for run in staff.api("GET", f"jobs/{job}/runs/?page_size=100")["results"]
    )
    print(f"{done.total():,} requests: {dict(done)}\nruns: {dict(runs)}")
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
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), servers | {"BLOGREC_RATE_LIMITS": "false"}) as running,
    ):
        main(running.start("--demo", "--web-workers=2"), length)
