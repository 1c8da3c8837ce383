"""The life cycle shared by the MySQL and Redis test servers."""

import socket
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, Self

from deploy.hadoop.host import LOOPBACK, SetupError, free_ports, is_listening, wait_until

START_SECONDS = 120
STOP_SECONDS = 30


class Server(ABC):
    """A private server that keeps its port and its folder across restarts."""

    name: ClassVar[str]

    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.log = self.directory / f"{self.name}.log"
        (self.port,) = free_ports(1)
        self._process: subprocess.Popen[bytes] | None = None

    @classmethod
    @abstractmethod
    def find_or_install(cls) -> Path:
        """The server's program."""

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _prepare(self) -> list[str | Path]:
        """Create the files the server needs, and return its command line."""

    @abstractmethod
    def _greets(self, connection: socket.socket) -> bool: ...

    def start(self) -> None:
        """Return once the server answers. Does nothing if it is already running."""
        if self._process and self._process.poll() is None:
            return
        if is_listening(self.port):
            raise SetupError(f"{self.name} cannot start: port {self.port} has been taken")
        self.directory.mkdir(parents=True, exist_ok=True)
        command = self._prepare()
        with self.log.open("ab") as log:
            # In its own session, so that Ctrl-C leaves it up for the tests' teardown.
            process = self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        try:
            if not wait_until(lambda: process.poll() is not None or self._answers(), START_SECONDS):
                raise SetupError(f"{self.name} was not ready in {START_SECONDS} s: see {self.log}")
            if process.returncode is not None:
                raise SetupError(f"{self.name} died: see {self.log}")
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Shut down cleanly."""
        if self._process:
            self._process.terminate()
            try:
                self._process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self.kill()

    def kill(self) -> None:
        """Crash, with SIGKILL."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _answers(self) -> bool:
        try:
            with socket.create_connection((LOOPBACK, self.port), timeout=2) as connection:
                return self._greets(connection)
        except OSError:
            return False
