"""A running site whose home is on a real file system, filled to its last byte."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from deploy.hadoop.host import wait_until
from deploy.testing.site import CHECKOUT, PASSWORD, Site

pytestmark = pytest.mark.servers


class SmallDisk:
    """Mounted in a namespace of its own, which `enter` runs a command in."""

    def __init__(self, folder):
        folder.mkdir()
        script = 'mount -t tmpfs -o size=200m tmpfs "$0" && echo mounted && read -r _'
        self.holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"mounted\n"
        self.folder, pid = folder, self.holder.pid
        self.enter = ["nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials"]
        self.filler = Path(f"/proc/{pid}/root{folder}/filler")

    def fill(self):
        with self.filler.open("ab", buffering=0) as file, suppress(OSError):
            while file.write(bytes(2**20)):
                pass


@pytest.fixture
def disk(tmp_path):
    disk = SmallDisk(tmp_path / "disk")
    with disk.holder:
        yield disk


@pytest.fixture
def site(tmp_path, disk):
    variables = {"BLOGREC_HOME": str(disk.folder / "home"), "TMPDIR": str(disk.folder)}
    with Site(tmp_path, variables, [*disk.enter, *CHECKOUT]) as site:
        yield site.start()


def submit(browser, path, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(path).text)[1]
    return browser.post(path, fields | {"csrfmiddlewaretoken": token})


def publish(author, title, body="Words"):
    return author.post("/api/v1/posts/", json={"title": title, "body": body, "status": "published"})


def test_readers_read_on_a_full_disk_and_writers_are_told(site, disk):
    author, ann, browser = (
        site.client().register("al"),
        site.client().register("ann"),
        site.client(),
    )
    post = publish(author, "Zebra crossing").json()
    page, in_api = post["url"].removeprefix(site.url), f"/api/v1/posts/{post['id']}/"
    ann.api("POST", f"posts/{post['id']}/like/")
    assert submit(browser, "/sign-in/", username="al", password=PASSWORD).history
    assert wait_until(lambda: "Zebra" in ann.get("/api/v1/search/?q=crossing").text, 60)

    def assert_only_reading_works():
        # The database's log may have room left in it.
        for _ in range(500):
            disk.fill()
            if not (refusal := publish(author, "More", "many words " * 15_000)).ok:
                break
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "30")
        assert "disk is full" in refusal.json()["detail"]
        for _ in range(15):
            disk.fill()
            if not (
                form := submit(site.client(), "/sign-in/", username="al", password=PASSWORD)
            ).ok:
                break
        assert form.status_code == 503
        assert "disk is full" in form.text

        for reader in (site.client(), browser):
            for path in (page, "/search/?q=crossing", "/hot/", "/", "/feed.xml"):
                assert "Zebra" in reader.get(path).text, (path, site.output)
            assert reader.get("/for-you/").ok
        assert "Zebra" in browser.get("/notifications/").text
        for reader in (site.client(), ann):
            for path in (in_api, "/api/v1/posts/", "/api/v1/search/?q=crossing"):
                assert "Zebra" in reader.get(path).text, (path, site.output)
            assert reader.get("/api/v1/recommendations/").ok

        health = site.client().get("/healthz")
        assert (health.status_code, health.json()["checks"]["disk"]) == (200, "failed")
        assert site.client().get("/healthz?strict").status_code == 503
        assert_doctor_names_the_disk()

    def assert_doctor_names_the_disk():
        doctor = site.command("doctor")
        assert re.search(r"failed +disk +The disk is full", doctor.stdout), doctor.stderr
        assert "damaged" not in doctor.stdout
        assert (doctor.returncode, "Traceback" in doctor.stderr) == (1, False)

    assert_only_reading_works()
    # Twice the allowance of a minute, since a new minute may begin among them.
    guess = {"username": "ann", "password": "guess"}
    assert any(
        site.client().post("/api/v1/auth/token/", guess).status_code == 429 for _ in range(42)
    )

    assert site.stop() == 0
    disk.fill()
    assert_doctor_names_the_disk()
    site.start()
    assert_only_reading_works()

    disk.filler.unlink()
    assert publish(author, "Okapi").ok
    assert wait_until(lambda: "Okapi" in ann.get("/search/?q=okapi").text, 60), site.output

    def failing():
        checks = site.client().get("/healthz").json()["checks"]
        return {name for name in ("job worker", "live worker", "beat") if checks[name] != "ok"}

    assert wait_until(lambda: not failing(), 60), site.output
