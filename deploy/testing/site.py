"""A real `blogrec serve` in a home of its own, and a client for its API."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import requests

from deploy.hadoop.host import LOOPBACK, SetupError, free_ports, wait_until

CHECKOUT = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
PASSWORD = "correct horse battery"
PATIENCE_SECONDS = 120
_SITE_VARIABLES = ("BLOGREC_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PYTHONPATH")


class Client(requests.Session):
    """Takes paths in place of URLs."""

    def __init__(self, site_url: str) -> None:
        super().__init__()
        self.site_url = site_url
        self.trust_env = False

    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs.setdefault("timeout", 60)
        return super().request(method, self.site_url + url, *args, **kwargs)

    def api(self, method: str, path: str, **body: Any) -> Any:
        response = self.request(method, f"/api/v1/{path}", json=body or None)
        response.raise_for_status()
        return response.json()

    def sign_in(self, username: str, password: str) -> Self:
        token = self.api("POST", "auth/token/", username=username, password=password)["token"]
        self.headers["Authorization"] = f"Token {token}"
        return self

    def register(self, username: str) -> Self:
        self.api("POST", "auth/register/", username=username, password=PASSWORD)
        return self.sign_in(username, PASSWORD)


class Site:
    """It inherits none of the caller's settings, so it is on SQLite unless `variables` differ."""

    def __init__(
        self,
        directory: Path,
        variables: Mapping[str, str] | None = None,
        program: Sequence[str] = CHECKOUT,
    ) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.directory, self.program = directory, program
        self.home, self.log = directory / "home", directory / "serve.log"
        (self.port,) = free_ports(1)
        self.url = f"http://{LOOPBACK}:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_SITE_VARIABLES)}
        self.environment = {**inherited, "BLOGREC_HOME": str(self.home), **(variables or {})}
        self._server: subprocess.Popen[bytes] | None = None

    def client(self) -> Client:
        return Client(self.url)

    def command(
        self, *arguments: object, seconds: float = PATIENCE_SECONDS
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.directory,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=seconds,
            check=False,
        )

    def start(self, *options: str) -> Self:
        """Return once the site has printed its address."""
        bind = f"--bind={LOOPBACK}:{self.port}"
        with self.log.open("wb") as log:
            server = self._server = subprocess.Popen(
                [*self.program, "serve", bind, "--web-workers=1", *options],
                cwd=self.directory,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: server.poll() is not None or self.url in self.output, PATIENCE_SECONDS)
        if self.url not in self.output:
            raise SetupError(f"The site did not start:\n{self.output}")
        return self

    @property
    def output(self) -> str:
        return self.log.read_text()

    def processes(self) -> list[psutil.Process]:
        """Everything alive that was started for this home, orphans too."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                ours = self._server and os.getsid(process.pid) == self._server.pid
                if ours or process.environ().get("BLOGREC_HOME") == str(self.home):
                    found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
        return found

    def stop(self, signal_number: int = signal.SIGTERM) -> int | None:
        """Return the exit status."""
        if not self._server:
            return None
        self._server.send_signal(signal_number)
        return self._server.wait(PATIENCE_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop()
        finally:
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
