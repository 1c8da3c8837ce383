"""Pages under gunicorn, beside a view that makes one query and renders 20 rows.

    python -m deploy.testing --stock-mysql --redis -- python -m benchmarks.pages throughput
    python -m benchmarks.pages growth    # 100k posts against 1k, on SQLite
    python -m benchmarks.pages idle

Pages and their peers take turns in short rounds, so that a busy machine slows both alike.
"""

import argparse
import itertools
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.cookies import SimpleCookie

import psutil

from benchmarks.measure import ROOT, blogrec, measure, scratch_site

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
CLIENTS = 4
ROUNDS = 5
ROUND_SECONDS = 0.4


@dataclass(frozen=True)
class Site:
    port: int
    process: psutil.Process
    posts: int
    account_session: str

    def get(self, connection: HTTPConnection, path: str, session: str) -> None:
        cookie = {"Cookie": f"sessionid={session}"} if session else {}
        connection.request("GET", path, headers={"User-Agent": BROWSER, **cookie})
        response = connection.getresponse()
        response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")

    def guest_session_after(self, path: str) -> str:
        with self.connect() as connection:
            connection.request("GET", path, headers={"User-Agent": BROWSER})
            cookies = connection.getresponse().headers.get_all("Set-Cookie", [])
        return SimpleCookie("; ".join(cookies))["sessionid"].value

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=120))

    def rate(self, path: Callable[[], str], session: str = "") -> float:
        started = time.perf_counter()

        def client(_: int) -> int:
            count = 0
            with self.connect() as connection:
                while time.perf_counter() - started < ROUND_SECONDS:
                    self.get(connection, path(), session)
                    count += 1
            return count

        with ThreadPoolExecutor(CLIENTS) as pool:
            return sum(pool.map(client, range(CLIENTS))) / (time.perf_counter() - started)

    def milliseconds(self, path: str, session: str = "") -> float:
        with self.connect() as connection:
            started = time.perf_counter()
            self.get(connection, path, session)
            return (time.perf_counter() - started) * 1000


@contextmanager
def running(command: list[str], path: str) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([sys.executable, *command, f"--bind=127.0.0.1:{port}"], cwd=ROOT)
    try:
        while server.poll() is None:
            try:
                Site(port, psutil.Process(), 0, "").milliseconds(path)
                break
            except (OSError, RuntimeError):
                time.sleep(0.5)
        yield port, psutil.Process(server.pid)
    finally:
        server.terminate()
        server.wait()


@contextmanager
def served(posts: int, *, with_model: bool) -> Iterator[Site]:
    os.environ["BLOGREC_RATE_LIMITS"] = "false"
    with scratch_site() as home:
        measure([sys.executable, "-m", "benchmarks.large_site", posts], home / "session")
        if with_model:
            blogrec("run_job", "recommend")
        gunicorn = ["-m", "gunicorn", "benchmarks.bare_site", "--threads=4", "--timeout=300"]
        with running([*gunicorn, "--log-level=warning", "--no-control-socket"], "/bare/") as server:
            yield Site(*server, posts, (home / "session").read_text().strip())


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def throughput(posts: int, with_model: bool) -> None:
    others = itertools.cycle(range(1, posts + 1))
    pages: dict[str, Callable[[], str]] = {
        "home": lambda: "/",
        "hot": lambda: "/hot/",
        "middle page": lambda: f"/?page={posts // 40}",
        "one post": lambda: f"/posts/post-{posts}/",
        "another post each time": lambda: f"/posts/post-{next(others)}/",
        "for you": lambda: "/for-you/",
    }
    with served(posts, with_model=with_model) as site:
        print(f"first request, which reads the catalog: {site.milliseconds('/'):.0f} ms")
        visitors = [
            ("new guest", "", 0.6),
            ("returning guest", site.guest_session_after(pages["one post"]()), 0.6),
            ("signed in", site.account_session, 0.3),
        ]
        for (who, session, target), (name, path) in itertools.product(visitors, pages.items()):
            site.rate(path, session)
            rounds = [
                (site.rate(path, session), site.rate(lambda: "/bare/")) for _ in range(ROUNDS)
            ]
            ours, bare = map(statistics.median, zip(*rounds, strict=True))
            ratio = statistics.median(page / peer for page, peer in rounds)
            print(
                f"{who}, {name}: {ours:.0f}/s beside {bare:.0f}/s, {ratio:.2f}x"
                f" (at least {target}x: {verdict(ratio >= target)})"
            )
        memory = max(child.memory_info().rss for child in site.process.children()) / 2**20
        print(f"web process: {memory:.0f} MB (under 400: {verdict(memory < 400)})")


def growth(posts: int, with_model: bool) -> None:
    pages = ["/", "/hot/", "/?page={deep}", "/hot/?page={deep}", "/posts/post-500/", "/topics/"]
    pages += ["/categories/topic-1/", "/tags/topic-1/", "/@user-1/", "/archive/", "/feed.xml"]
    pages += ["/tags/topic-1/feed.xml", "/categories/topic-1/feed.xml", "/sitemap-0.xml"]
    pages += [
        "/for-you/",
        "/posts/post-500/read-next/",
        "/api/v1/posts/?page={deep}",
        "/api/v1/tags/",
    ]
    own = ["/", "/hot/", "/for-you/", "/me/", "/me/favorites/", "/me/write/", "/me/interests/"]
    with ExitStack() as stack:
        sites = [stack.enter_context(served(size, with_model=with_model)) for size in (1000, posts)]
        for path, signed_in in [
            *((page, False) for page in pages),
            *((page, True) for page in own),
        ]:
            times = [
                [
                    site.milliseconds(
                        path.format(deep=site.posts // 21),
                        site.account_session if signed_in else "",
                    )
                    for site in sites
                ]
                for _ in range(3 * ROUNDS)
            ]
            small, large = map(statistics.median, zip(*times, strict=True))
            print(
                f"{path}{' signed in' * signed_in}: {large:.1f} ms against {small:.1f} ms,"
                f" {large / small:.2f}x (at most 2x: {verdict(large <= 2 * small)});"
                f" first {times[0][1]:.0f} ms"
            )


def idle(posts: int, with_model: bool) -> None:
    def cpu_seconds(root: psutil.Process) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in [root, *root.children(recursive=True)])

    with scratch_site(), running(["manage.py", "serve", "--demo"], "/") as (_, server):
        # The jobs run once at the start.
        time.sleep(150)
        before, seconds = cpu_seconds(server), 200
        time.sleep(seconds)
        share = (cpu_seconds(server) - before) / seconds
    print(
        f"idle demo site, all processes: {share:.1%} of a core (under 5%: {verdict(share < 0.05)})"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (throughput, growth, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--with-model", action="store_true", help="run the recommender first")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.posts, arguments.with_model)
