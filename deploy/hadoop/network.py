"""A private network for the cluster, with a gateway to it on this machine's loopback address.

Hadoop has no setting for where its shuffle and application masters listen: they bind every
interface. So the daemons get a network that has only loopback. The gateway is the process that
owns it. Its listening sockets are made beforehand, outside, and it relays each to the same port.
"""

import asyncio
import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO

from .host import LOOPBACK, SetupError

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1
_READY = b"ready\n"


def start_gateway(ports: Iterable[int], folder: Path, log: IO[bytes]) -> subprocess.Popen[bytes]:
    """Returns once the network can be entered."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        raise SetupError("no unshare and nsenter on PATH: install util-linux")
    # The user keeps their name inside, since HDFS goes by it.
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    with ExitStack() as stack:
        doors = [stack.enter_context(socket.create_server((LOOPBACK, port))) for port in ports]
        descriptors = [door.fileno() for door in doors]
        program = [sys.executable, "-m", __name__, *map(str, descriptors)]
        gateway = subprocess.Popen(
            ["unshare", "--net", "--uts", *as_user, *program],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            pass_fds=descriptors,
            start_new_session=True,
        )
        assert gateway.stdout
        if stack.enter_context(gateway.stdout).readline() != _READY:
            raise SetupError(
                f"cannot make a private network: see {log.name}. Allow user namespaces, or, behind "
                "a firewall, run `python -m deploy.hadoop up --open-network`"
            )
    return gateway


def entering(gateway_pid: int) -> list[str]:
    """What to put before a command to run it in the gateway's network."""
    as_user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
    return ["nsenter", f"--target={gateway_pid}", "--net", "--uts", *as_user]


def set_up_loopback() -> None:
    """In new network and host name namespaces. Tasks find their master by the host's name."""
    socket.sethostname("localhost")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


async def _copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    while data := await source.read(2**18):
        target.write(data)
        await target.drain()
    target.write_eof()


async def _relay(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
    with closing(to_client), suppress(OSError):
        address = to_client.get_extra_info("sockname")
        from_daemon, to_daemon = await asyncio.open_connection(*address)
        with closing(to_daemon):
            await asyncio.gather(_copy(from_client, to_daemon), _copy(from_daemon, to_client))


async def _serve(descriptors: Iterable[int]) -> None:
    doors = [await asyncio.start_server(_relay, sock=socket.socket(fileno=d)) for d in descriptors]
    os.write(sys.stdout.fileno(), _READY)
    await asyncio.gather(*(door.serve_forever() for door in doors))


if __name__ == "__main__":
    set_up_loopback()
    asyncio.run(_serve(map(int, sys.argv[1:])))
