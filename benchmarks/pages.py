"""Pages under gunicorn.

    python -m benchmarks.pages mix --against a94cd82    # a day's visits, beside another commit
    python -m benchmarks.pages growth [--imported]      # 100k posts against 1k
    python -m benchmarks.pages idle

The two sites take turns request by request, so that a busy machine slows both alike. The other
commit's requirements have to be installed too. With a MySQL server in DATABASE_URL, each site
gets a database of its own there.
"""

import argparse
import itertools
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
import psutil

from benchmarks.generated import skewed
from benchmarks.large_site import popular_posts
from benchmarks.measure import ROOT, scratch_site
from benchmarks.search_corpus import Generated

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
ROUNDS = 15
# Of so many visits, one is followed by a new post and one by a comment.
A_POST_EVERY, A_COMMENT_EVERY = 300, 30
_CSRF = "a" * 32
_MYSQL = urlsplit(os.environ.get("DATABASE_URL", ""))


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process
    posts: int
    account_session: str

    def ask(self, path: str, session: str = "", body: object = None) -> float:
        """Milliseconds. With a body, it is a POST."""
        cookies = f"sessionid={session}; csrftoken={_CSRF}" if session else ""
        headers = {"User-Agent": BROWSER, "Cookie": cookies, "X-CSRFToken": _CSRF}
        headers["Content-Type"] = "application/json"
        with self.connect() as connection:
            started = time.perf_counter()
            connection.request(
                "POST" if body else "GET", path, json.dumps(body) if body else None, headers
            )
            response = connection.getresponse()
            response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}")
        return (time.perf_counter() - started) * 1000

    def cost(self, path: str, session: str) -> tuple[float, float]:
        """Milliseconds on the clock, and of the CPU time of the web process and of MySQL."""
        before = sum(map(time.clock_gettime, self._cpu_clocks))
        waited = self.ask(path, session)
        # A thread's time is booked when it next sleeps.
        time.sleep(0.002)
        return waited, (sum(map(time.clock_gettime, self._cpu_clocks)) - before) * 1000

    @cached_property
    def _cpu_clocks(self) -> list[int]:
        ids = [self.process.children()[0].pid]
        if _MYSQL.scheme == "mysql":
            ids.append(int(Path(in_mysql("SELECT @@pid_file")[0][0]).read_text()))
        # What Linux's clock_getcpuclockid gives.
        return [~pid << 3 | 2 for pid in ids]

    def guest_session_after(self, path: str) -> str:
        with self.connect() as connection:
            connection.request("GET", path, headers={"User-Agent": BROWSER})
            cookies = connection.getresponse().headers.get_all("Set-Cookie", [])
        return SimpleCookie("; ".join(cookies))["sessionid"].value

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=120))


@contextmanager
def running(command: list[str], root: Path = ROOT) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([sys.executable, *command, f"--bind=127.0.0.1:{port}"], cwd=root)
    try:
        while server.poll() is None:
            try:
                Server(port, psutil.Process(), 0, "").ask("/")
                break
            except (OSError, RuntimeError):
                time.sleep(0.5)
        yield port, psutil.Process(server.pid)
    finally:
        server.terminate()
        server.wait()


def in_mysql(statement: str) -> tuple[tuple[str, ...], ...]:
    import MySQLdb

    account = {"user": _MYSQL.username, "password": _MYSQL.password or ""}
    with MySQLdb.connect(host=_MYSQL.hostname, port=_MYSQL.port, **account) as connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall()


@contextmanager
def served(
    posts: int, given: argparse.Namespace, root: Path = ROOT, *, is_imported: bool = False
) -> Iterator[Server]:
    """A generated site, made and served by the code in `root`."""

    def run(*arguments: object) -> str:
        return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=root, text=True)

    traits = ["ours" if root == ROOT else given.against, posts, is_imported, given.with_model]
    name = "_".join(map(str, traits)).lower()
    kept = given.keep / name if given.keep and _MYSQL.scheme != "mysql" else None
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blogrec-benchmark-")))
        os.environ |= {"BLOGREC_HOME": str(home), "DJANGO_SETTINGS_MODULE": "blogrec.settings"}
        os.environ["BLOGREC_RATE_LIMITS"] = "false"
        if _MYSQL.scheme == "mysql":
            in_mysql(f"CREATE DATABASE `pages_{name}` CHARACTER SET utf8mb4")
            stack.callback(in_mysql, f"DROP DATABASE `pages_{name}`")
            os.environ["DATABASE_URL"] = _MYSQL._replace(path=f"/pages_{name}").geturl()
        if kept and kept.exists():
            shutil.copytree(kept, home, dirs_exist_ok=True)
        run("manage.py", "migrate")
        if not (session := home / "session").exists():
            filling = ["benchmarks.large_site", posts, *["--imported"] * is_imported]
            session.write_text(run("-m", *filling).strip())
            for job in ["search-index"] * (given.part == "mix") + ["recommend"] * given.with_model:
                run("manage.py", "run_job", job)
            if kept:
                shutil.copytree(home, kept)
        gunicorn = ["-m", "gunicorn", "blogrec.wsgi", "--threads=4", "--timeout=300"]
        with running([*gunicorn, "--log-level=warning", "--no-control-socket"], root) as server:
            yield Server(*server, posts, session.read_text())


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def visits(posts: int, count: int) -> Iterator[tuple[str, str, int]]:
    """Kind of page, path and the number of a post, all by a long-tailed popularity."""
    chance = np.random.default_rng(0)
    pages = [
        ("post", "/posts/post-{post}/", 50),
        ("search", "/search/?q={words}", 5),
        ("home", "/", 12),
        ("home, pages 2 to 9", "/?page={page}", 3),
        ("hot", "/hot/", 5),
        ("tag", "/tags/topic-{tag}/", 5),
        ("category", "/categories/topic-{category}/", 3),
        ("author", "/@user-{author}/", 3),
        ("for you", "/for-you/", 8),
        ("feed", "/feed.xml", 4),
        ("topics", "/topics/", 1),
        ("archive", "/archive/", 1),
    ]
    sizes = {"author": posts, "tag": posts // 20, "category": 20, "page": 8}
    drawn = {name: skewed(chance, size, count, 1) + 1 for name, size in sizes.items()}
    drawn["page"] += 1
    drawn["post"], queries = popular_posts(posts, count, seed=2), Generated().queries()
    shares = np.array([share for _, _, share in pages]) / 100
    for visit, choice in enumerate(chance.choice(len(pages), count, p=shares)):
        kind, path, _ = pages[choice]
        numbers = {name: int(column[visit]) for name, column in drawn.items()}
        path = path.format(words=quote(queries[visit % len(queries)]), **numbers)
        yield kind, path, numbers["post"]


def mix(given: argparse.Namespace) -> None:
    times: dict[str, list[list[tuple[float, float]]]] = defaultdict(list)
    opened = set()
    with ExitStack() as stack:
        peer = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", given.against], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=peer, check=True)
        for name in ("large_site.py", "generated.py", "search_corpus.py"):
            shutil.copy(ROOT / "benchmarks" / name, peer / "benchmarks")
        sites = [stack.enter_context(served(given.posts, given, root)) for root in (ROOT, peer)]
        # Of five visits, two are by new guests, two by a returning one and one by an account.
        sessions = [
            ["", "", *[site.guest_session_after("/posts/post-1/")] * 2, site.account_session]
            for site in sites
        ]
        for visit, (kind, path, post) in enumerate(visits(given.posts, given.visits)):
            pair = [
                site.cost(path, own[visit % 5]) for site, own in zip(sites, sessions, strict=True)
            ]
            if kind == "post":
                kind = "post, again" if post in opened else "post, first time"
                opened.add(post)
            times[kind].append(pair)
            for site in sites:
                text = {"title": f"New post {visit}", "body": f"Generated 生成的文字 {visit}."}
                if visit % A_POST_EVERY == 0:
                    site.ask("/api/v1/posts/", site.account_session, text)
                if visit % A_COMMENT_EVERY == 0:
                    site.ask(f"/api/v1/posts/{post}/comments/", site.account_session, text)
        # Without mapped files, which count the database once for each connection.
        usage = [site.process.children()[0].memory_info() for site in sites]
        memory = [(each.rss - each.shared) / 2**20 for each in usage]
    for kind, pairs in [*sorted(times.items()), ("all", list(itertools.chain(*times.values())))]:
        figures = (
            f"{average.__name__}{clock} {ours:.1f} / {theirs:.1f} ms = {ours / theirs:.2f}x"
            for average in (np.median, np.mean)
            for clock, (ours, theirs) in zip(["", " CPU"], average(pairs, axis=0).T, strict=True)
        )
        print(f"{kind} ({len(pairs)}): {', '.join(figures)}")
    print(f"web process: {memory[0]:.0f} / {memory[1]:.0f} MB")


def growth(given: argparse.Namespace) -> None:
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
        sites = [
            stack.enter_context(served(size, given, is_imported=given.imported))
            for size in (1000, given.posts)
        ]
        for path, signed_in in [
            *((page, False) for page in pages),
            *((page, True) for page in own),
        ]:
            times = [
                [
                    site.cost(
                        path.format(deep=site.posts // 21),
                        site.account_session if signed_in else "",
                    )[1]
                    for site in sites
                ]
                for _ in range(ROUNDS)
            ]
            small, large = map(statistics.median, zip(*times, strict=True))
            print(
                f"{path}{' signed in' * signed_in}: {large:.1f} ms of CPU against {small:.1f} ms,"
                f" {large / small:.2f}x (at most 2x: {verdict(large <= 2 * small)});"
                f" first {times[0][1]:.0f} ms"
            )


def idle() -> None:
    def cpu_seconds(root: psutil.Process) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in [root, *root.children(recursive=True)])

    with scratch_site(), running(["manage.py", "serve", "--demo"]) as (_, server):
        # The jobs run once at the start.
        time.sleep(150)
        before, seconds = cpu_seconds(server), 200
        time.sleep(seconds)
        share = (cpu_seconds(server) - before) / seconds
    print(
        f"idle demo site, all processes: {share:.1%} of a core (under 5%: {verdict(share < 0.05)})"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["mix", "growth", "idle"])
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--with-model", action="store_true", help="run the recommender first")
    parser.add_argument("--against", default="a94cd82", help="the commit that `mix` compares with")
    parser.add_argument("--visits", type=int, default=3000)
    parser.add_argument("--imported", action="store_true", help="`growth` with no dates or readers")
    parser.add_argument("--keep", type=Path, help="a folder that keeps SQLite sites for later runs")
    given = parser.parse_args()
    if given.part == "mix":
        mix(given)
    elif given.part == "growth":
        growth(given)
    else:
        idle()
