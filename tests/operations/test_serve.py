"""`serve` as users run it: gunicorn, two Celery workers and beat on the embedded broker."""

import os
import re
import signal
import socket

import pytest

from deploy.hadoop.host import is_listening, wait_until
from deploy.testing.site import CHECKOUT, Site

pytestmark = pytest.mark.servers

# `make test-wheel` points this at an installed copy.
PROGRAM = [os.environ["INSTALLED_BLOGREC"]] if "INSTALLED_BLOGREC" in os.environ else CHECKOUT


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, {"BLOGREC_RECOMMEND_INTERVAL": "5"}, PROGRAM) as site:
        yield site


def test_the_demo_learns_from_likes_and_stops_on_ctrl_c(site):
    site.start("--demo")
    staff = site.client().sign_in(*re.search(r"staff +(\S+) +(\S+)", site.output).groups())
    assert wait_until(lambda: staff.api("GET", "jobs/recommend/")["live_run"], 120)

    page = site.client().get("/", headers={"Accept-Language": "zh-CN"})
    assert "登录" in page.text
    assets = re.findall(r'"(/static/[^"]+)"', page.text + site.client().get("/admin/").text)
    assert {site.client().get(path).status_code for path in assets} == {200}

    # Only the job can learn that these two new posts go together.
    author, ann, bob = (site.client().register(name) for name in ("author", "ann", "bob"))
    first, second = (
        author.api("POST", "posts/", title=title, body=title, status="published")["id"]
        for title in ("First", "Second")
    )
    before = bob.get("/api/v1/recommendations/").json()["results"][0]
    run_before = staff.api("GET", "jobs/recommend/")["live_run"]
    for reader, post in ((ann, first), (ann, second), (bob, first)):
        reader.api("POST", f"posts/{post}/like/")

    def has_learnt():
        suggestions = bob.api("GET", "recommendations/")["results"]
        return any(post["id"] == second and "First" in post["reason"] for post in suggestions)

    assert "First" not in before["reason"]
    assert wait_until(has_learnt, 120)
    assert wait_until(lambda: staff.api("GET", "jobs/recommend/")["live_run"] > run_before, 120)

    assert site.stop(signal.SIGINT) == 0
    assert wait_until(lambda: not site.processes(), 10)
    assert "Traceback" not in site.output


def test_an_empty_site_says_what_to_do_and_revives_its_processes(site):
    site.start()
    assert "createsuperuser" in site.output
    link = re.search(r"/setup/\?token=\S+", site.output)[0]
    assert "Set up your site" in site.client().get(link).text
    assert site.client().api("GET", "posts/")["results"] == []
    assert {site.client().get(path).status_code for path in ("/", "/hot/", "/for-you/")} == {200}

    longest, too_long = (site.client().get(f"/search/?q={'𠮷' * n}") for n in (1000, 3000))
    assert "No posts match" in longest.text
    assert "up to 1000 characters" in too_long.text

    second = site.command("serve", "--bind=127.0.0.1:0")
    assert second.returncode == 1
    assert "already running" in second.stderr

    def schedulers():
        return {process for process in site.processes() if "beat" in process.cmdline()}

    (killed,) = schedulers()
    killed.kill()
    assert wait_until(lambda: schedulers() - {killed}, 30)

    assert site.stop(signal.SIGTERM) == 0
    assert wait_until(lambda: not site.processes(), 10)
    assert not is_listening(site.port)


def test_killing_serve_leaves_no_process_behind(site):
    site.start()
    assert site.client().get("/").ok
    site.stop(signal.SIGKILL)
    assert wait_until(lambda: not site.processes(), 60)


def test_a_taken_port_is_named(site):
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.command("serve", f"--bind=127.0.0.1:{site.port}")
    assert result.returncode == 1
    assert f"127.0.0.1:{site.port}: Address already in use" in result.stderr
