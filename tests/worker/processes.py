"""Real Celery workers that share the test's database and job folder."""

import os
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
from celery import Celery
from django.conf import settings
from django.db import connection

from deploy.hadoop.host import wait_until
from tests.worker.toy.roll_up import marker

PATIENCE = 180


def site_variables():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    return {
        "DATABASE_URL": url,
        "DJANGO_SETTINGS_MODULE": "tests.worker.toy.settings",
        "BLOGREC_RUNNER": settings.JOB_RUNNER,
    }


def hanging_pid():
    """Wait until a run hangs where it was told to."""
    assert wait_until(hanging, PATIENCE)
    return hanging()


def hanging():
    """The pid of what hangs, if anything does."""
    if settings.JOB_RUNNER == "local":
        return int(marker().read_text() or 0) if marker().exists() else 0
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "sleep" and process.environ().get("HANGING") == str(marker()):
                return process.pid
    return 0


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Processes:
    def __init__(self, home):
        self.home = home
        self.environment = os.environ | {"BLOGREC_HOME": str(home), "REDIS_URL": ""}
        self._workers = []

    def start_worker(self, fault="", queue="jobs"):
        log = self.home / f"worker-{len(self._workers)}.log"
        options = ["--loglevel=info", "--concurrency=1", "--without-mingle", "--without-gossip"]
        with log.open("wb") as file:
            worker = subprocess.Popen(
                [sys.executable, "-m", "celery", "-A", "worker", "worker", "-Q", queue, *options],
                cwd=settings.CODE_ROOT,
                env=self.environment | site_variables() | {"TOY_FAULT": fault},
                stdout=file,
                stderr=file,
            )
        worker.log = log
        self._workers.append(worker)
        wait_until(lambda: " ready." in log.read_text() or worker.poll() is not None, PATIENCE)
        assert worker.poll() is None, log.read_text()
        return worker

    def send(self, task, *arguments, queue="jobs"):
        """As beat does."""
        broker = f"sqla+sqlite:///{self.home}/broker.sqlite3"
        with Celery(broker=broker, set_as_current=False, fixups=[]) as app:
            app.send_task(f"worker.tasks.{task}", arguments, queue=queue)

    def alive(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("BLOGREC_HOME") == str(self.home):
                    found.append(process)
        return found

    def kill_all(self):
        """All at one moment, so that none can tidy up after another."""
        found = self.alive()
        for act in (psutil.Process.suspend, psutil.Process.kill):
            for process in found:
                with suppress(psutil.NoSuchProcess):
                    act(process)
        for worker in self._workers:
            worker.wait()
        # A worker's child holds its lease until the signal has taken effect.
        assert wait_until(lambda: all(is_gone(process.pid) for process in found), PATIENCE)
