"""A private Redis server."""

import shutil
import socket
from pathlib import Path

from deploy.hadoop.host import LOOPBACK

from . import conda
from .server import Server

SNAPSHOT = "dump.rdb"


class Redis(Server):
    """Saves its keys on `stop()`. After `kill()` it comes back with its last snapshot, if any."""

    name = "redis-server"

    @classmethod
    def find_or_install(cls) -> Path:
        program = shutil.which(cls.name)
        return Path(program) if program else conda.install(cls.name, "redis-server")

    @property
    def url(self) -> str:
        return f"redis://{LOOPBACK}:{self.port}/0"

    def wipe(self) -> None:
        """Crash and lose the disk, so that the next `start()` comes back empty."""
        self.kill()
        (self.directory / SNAPSHOT).unlink(missing_ok=True)

    def _prepare(self) -> list[str | Path]:
        address = ["--bind", LOOPBACK, "--port", str(self.port)]
        return [self.find_or_install(), *address, "--dir", self.directory, "--dbfilename", SNAPSHOT]

    def _greets(self, connection: socket.socket) -> bool:
        connection.sendall(b"PING\r\n")
        return connection.recv(64).startswith(b"+PONG")
