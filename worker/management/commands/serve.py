import io
import os
import socket
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from blogrec.accounts.queries import has_staff
from blogrec.core import disk
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.commands import positive
from blogrec.core.site_url import site_url
from blogrec.first_start.actions import new_token
from blogrec.meaning import fetch_state, text_model
from worker import home_lock, reserve
from worker.celery import JOBS_QUEUE, LIVE_QUEUE, app
from worker.supervisor import CouldNotStart, supervise

_WEB_SERVER = "web server"
_EVERY_ADDRESS = ("0.0.0.0", "[::]")
# -P keeps a folder named `search` or `worker` in the current directory from being imported.
_PYTHON = [sys.executable, "-P", "-Wignore:You're running the worker with superuser", "-m"]


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and beat until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add generated demo content")
        parser.add_argument(
            "--fetch-model", action="store_true", help="get the text model, if the site has none"
        )
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--web-workers", type=positive, default=min(os.cpu_count() or 1, 4))

    def handle(
        self, *, demo: bool, fetch_model: bool, bind: str, web_workers: int, **_: Any
    ) -> None:
        host, port = _free_address(bind)
        with home_lock.held(), suppress(KeyboardInterrupt):
            self._serve(host, port, demo, fetch_model, web_workers)

    def _serve(self, host: str, port: int, demo: bool, fetch_model: bool, web_workers: int) -> None:
        self.note(f"Preparing the site in {settings.HOME}")
        reserve.keep_or_spend()
        call_command("migrate", verbosity=0, skip_checks=True)
        logins = io.StringIO()
        if demo:
            call_command("load_demo", stdout=logins)
        shown_host = "localhost" if host in _EVERY_ADDRESS else host
        if not has_staff():
            # A full disk has no room for the link, or for the account.
            with suppress(OSError):
                logins.write(_invitation_to_set_up(f"http://{shown_host}:{port}"))
        connection.close()
        if os.geteuid() == 0:
            self.note("Running as root. Give a public site a user of its own.")
        if disk.is_full():
            self.note("The disk is full. Posts can be read, but nothing can be saved.")
        if not settings.REDIS_URL:
            _prepare_embedded_broker()
        os.environ["BLOGREC_HOME"] = str(settings.HOME)
        if host in _EVERY_ADDRESS:
            self.note("Other machines are answered only under the names in BLOGREC_HOSTS.")
        else:
            os.environ["BLOGREC_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, host])
        announced = False

        def once_listening() -> list[str] | None:
            nonlocal announced
            if announced or not _is_listening(shown_host, port):
                return None
            announced = True
            self.stdout.write(
                f"\nblogrec is running at http://{shown_host}:{port}/\n"
                f"{logins.getvalue()}Ctrl-C stops the site."
            )
            self.stdout.flush()
            return self._fetch_command() if fetch_model else None

        processes = _processes(f"{host}:{port}", web_workers)
        # The others need room to start, and are tried again until there is some.
        needed = [_WEB_SERVER] if disk.is_full() else list(processes)
        try:
            with reserve.index_held():
                supervise(processes, needed, once_listening)
        except CouldNotStart as error:
            raise CommandError(error) from error

    def _fetch_command(self) -> list[str] | None:
        if text_model.installed():
            return None
        self.note("Fetching the text model in the background.")
        return [*_PYTHON, "blogrec", "fetch_model", "--", fetch_state.wanted_source()]


def _invitation_to_set_up(local: str) -> str:
    origin = site_url() if settings.SITE_URL or settings.SECURE_SSL_REDIRECT else local
    program = "blogrec" if sys.argv[0].endswith("blogrec") else "python manage.py"
    return (
        f"Set it up at {origin}/setup/?token={new_token()}\n"
        f"The link works once, and makes you the owner. So does `{program} createsuperuser`.\n"
    )


def _processes(bind: str, web_workers: int) -> dict[str, list[str]]:
    project = os.pathsep.join(filter(None, [str(settings.CODE_ROOT), os.getenv("PYTHONPATH")]))
    os.environ["PYTHONPATH"] = project
    celery = [*_PYTHON, "celery", "--quiet", "--app=worker"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return {
        _WEB_SERVER: [
            *(*_PYTHON, "gunicorn", "blogrec.wsgi", f"--bind={bind}", f"--workers={web_workers}"),
            *("--threads=4", "--log-level=warning", "--graceful-timeout=3"),
            *("--forwarded-allow-ips=", "--no-control-socket"),
            "--config=python:worker.web_server",
        ],
        # A fresh process for each run gives its memory back afterwards. Of the three at a time,
        # one may be embedding posts for hours.
        "job worker": [*worker, "-Q", JOBS_QUEUE, "--concurrency=3", "--max-tasks-per-child=1"],
        "live worker": [*worker, "-Q", LIVE_QUEUE, "--pool=solo"],
        "scheduler": [*celery, "beat"],
    }


@disk.if_there_is_room
def _prepare_embedded_broker() -> None:
    """Create its tables here, or the processes would race to."""
    with app.connection_for_write() as broker:
        for queue in (JOBS_QUEUE, LIVE_QUEUE):
            broker.default_channel.queue_declare(queue)


def _free_address(bind: str) -> tuple[str, int]:
    host, _, port = bind.rpartition(":")
    host = host or "127.0.0.1"
    if not port.isdecimal() or int(port) > 65535:
        raise CommandError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000, not {bind!r}.")
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    try:
        with socket.create_server((host.strip("[]"), int(port)), family=family) as probe:
            return host, probe.getsockname()[1]
    except OSError as error:
        raise CommandError(f"Can't listen on {bind}: {error.strerror}. Try --bind.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host.strip("[]"), port), timeout=1).close()
    except OSError:
        return False
    return True
