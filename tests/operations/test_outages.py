"""Redis and MySQL fail under a running site, which has to recover with no one's help."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event
from urllib.parse import urlsplit

import pytest
from requests import HTTPError

from deploy.hadoop.host import wait_until
from deploy.testing.site import Site
from worker.celery import TICK_SECONDS

pytestmark = pytest.mark.servers


class Community:
    """Two readers whose likes teach the recommender one new pair of posts at a time."""

    def __init__(self, site):
        self.author, self.ann, self.bob = (site.client().register(n) for n in ("al", "ann", "bob"))

    def publish(self, title):
        return self.author.api("POST", "posts/", title=title, body=title, status="published")["id"]

    def teach(self, title):
        first, second = self.publish(title), self.publish(f"After {title}")
        for reader, post in ((self.ann, first), (self.ann, second), (self.bob, first)):
            assert reader.api("POST", f"posts/{post}/like/")["liked"]
        return second

    def is_suggested(self, title):
        return any(
            post["title"] == f"After {title}" and post["reason_code"] == "liked"
            for post in self.bob.api("GET", "recommendations/")["results"]
        )


@pytest.fixture
def site(tmp_path, mysql, redis):
    variables = {
        "DATABASE_URL": mysql.url,
        "REDIS_URL": redis.url,
        "BLOGREC_RECOMMEND_INTERVAL": "5",
        # The one that names a like on the strength of a single other reader.
        "BLOGREC_RECOMMEND_ALGORITHM": "item-cf",
    }
    with Site(tmp_path, variables) as site:
        yield site.start()


@pytest.fixture
def community(site):
    community = Community(site)
    community.teach("Alpha")
    assert eventually(lambda: community.is_suggested("Alpha")), site.output
    return community


def eventually(condition):
    """Asks once a second, to stay within the API's rate limit."""
    return wait_until(lambda: condition() or time.sleep(1), 180)


def health(site):
    return site.client().get("/healthz").json()


def runs(mysql, state, step="switch"):
    # Imported here, since `make test` collects this file without the driver.
    import MySQLdb

    url = urlsplit(mysql.url)
    database = MySQLdb.connect(url.hostname, url.username, url.password, url.path[1:], url.port)
    with closing(database), database.cursor() as cursor:
        query = "SELECT id FROM core_run WHERE job = 'recommend' AND state = %s AND step = %s"
        return cursor.execute(query, [state, step])


def assert_recovers(site, community, mysql):
    successes = runs(mysql, "succeeded")
    community.teach("Gamma")
    assert eventually(lambda: runs(mysql, "succeeded") > successes), site.output
    assert eventually(lambda: community.is_suggested("Gamma")), site.output
    assert community.is_suggested("Beta")
    assert eventually(lambda: health(site)["status"] == "ok"), health(site)
    assert site.command("doctor").returncode == 0
    assert "restarting it" not in site.output


def test_redis_goes_down_and_comes_back_empty(site, community, mysql, redis):
    assert eventually(lambda: health(site)["status"] == "ok"), health(site)
    redis.wipe()

    post = community.teach("Beta")
    guest = site.client()
    assert guest.get(guest.api("GET", f"posts/{post}/")["url"].removeprefix(site.url)).ok
    assert all(guest.get(path).ok for path in ("/", "/hot/", "/for-you/", "/healthz"))
    assert guest.api("POST", f"posts/{post}/like/")["like_count"] == 2
    site.client().register("newcomer")
    assert community.is_suggested("Alpha")
    assert (health(site)["status"], health(site)["checks"]["broker"]) == ("degraded", "failed")
    assert "Fix: Start Redis" in site.command("doctor").stdout
    # Long enough for beat to have a message to send, and for the workers to notice.
    time.sleep(2 * TICK_SECONDS)

    redis.start()
    assert_recovers(site, community, mysql)


def test_mysql_crashes_under_writers_and_a_running_job(site, community, mysql):
    acknowledged, done = [], Event()

    def keep_publishing():
        for number in itertools.count():
            with suppress(HTTPError):
                acknowledged.append(community.publish(f"Post {number}"))
            if done.wait(0.5):
                return

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(keep_publishing)
        try:
            community.teach("Beta")
            assert wait_until(lambda: acknowledged and runs(mysql, "running", "run"), 120), (
                site.output
            )
            mysql.kill()
            response = site.client().get("/healthz")
            assert (response.status_code, response.json()["status"]) == (503, "down")
            page, listing = site.client().get("/"), community.bob.get("/api/v1/posts/")
            for answer in (page, listing):
                assert (answer.status_code, answer.headers["Retry-After"]) == (503, "30")
            assert "database is not answering" in page.text
            assert "database is not answering" in listing.json()["detail"]
            assert "Fix: Start MySQL" in site.command("doctor").stdout
            time.sleep(2 * TICK_SECONDS)
            mysql.start()
            # At once, and from every thread that held a dead connection.
            assert all(community.is_suggested("Alpha") for _ in range(8))
            written = len(acknowledged)
            assert eventually(lambda: len(acknowledged) > written)
        finally:
            done.set()
        writer.result()

    assert all(site.client().get(f"/api/v1/posts/{post}/").ok for post in acknowledged)
    assert_recovers(site, community, mysql)
