"""A private MySQL server with the SQL defaults it ships with, and no time zone tables."""

import os
import re
import secrets
import shutil
import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path

from deploy.hadoop.host import LOOPBACK, run_logged

from . import conda
from .server import Server

USER = DATABASE = "blogrec"
HANDSHAKE_PROTOCOL = b"\x0a"
# Commits still reach the operating system, so they outlive a killed server, but not a power cut.
FOR_SPEED = [
    "--skip-log-bin",
    "--performance-schema=OFF",
    "--innodb-flush-log-at-trx-commit=2",
    "--innodb-flush-method=nosync",
    "--innodb-doublewrite=OFF",
    "--innodb-file-per-table=OFF",
    "--innodb-stats-persistent=OFF",
    "--innodb-log-writer-threads=OFF",
    "--innodb-buffer-pool-size=512M",
]


class MySQL(Server):
    name = "mysqld"
    tuning: Sequence[str] = FOR_SPEED

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._password = secrets.token_hex(12)

    @classmethod
    def find_or_install(cls) -> Path:
        program = shutil.which(cls.name)
        if program and _is_mysql_8_or_later(program):
            return Path(program)
        return conda.install(cls.name, "mysql-server>=8", "mysql-client>=8")

    @property
    def url(self) -> str:
        return f"mysql://{USER}:{self._password}@{LOOPBACK}:{self.port}/{DATABASE}"

    def _prepare(self) -> list[str | Path]:
        data = self.directory / "data"
        mysqld: list[str | Path] = [self.find_or_install(), "--no-defaults", f"--datadir={data}"]
        mysqld += self.tuning
        if os.geteuid() == 0:
            mysqld.append("--user=root")
        if not data.exists():
            run_logged("initializing MySQL", [*mysqld, "--initialize-insecure"], self.log)
        return [
            *mysqld,
            f"--bind-address={LOOPBACK}",
            f"--port={self.port}",
            # Relative to the data folder: a socket's path may have only 107 bytes.
            "--socket=mysqld.sock",
            "--mysqlx=OFF",
            f"--init-file={self._write_accounts()}",
        ]

    def _write_accounts(self) -> Path:
        account = f"'{USER}'@'%'"
        script = self.directory / "accounts.sql"
        script.touch(mode=0o600)
        script.write_text(
            "ALTER USER 'root'@'localhost' ACCOUNT LOCK;\n"
            f"CREATE DATABASE IF NOT EXISTS {DATABASE};\n"
            f"CREATE USER IF NOT EXISTS {account};\n"
            f"ALTER USER {account} IDENTIFIED BY '{self._password}';\n"
            f"GRANT ALL ON *.* TO {account};\n"
        )
        return script

    def _greets(self, connection: socket.socket) -> bool:
        # The greeting follows a four-byte header, and is sent only after the init file has run.
        return connection.recv(5, socket.MSG_WAITALL)[4:] == HANDSHAKE_PROTOCOL


class StockMySQL(MySQL):
    """As durable, and as slow, as a new installation: the one to measure on."""

    tuning = ()


def _is_mysql_8_or_later(program: str) -> bool:
    banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    version = re.search(r"Ver (\d+)\.", banner.stdout)
    return version is not None and int(version[1]) >= 8 and "MariaDB" not in banner.stdout
