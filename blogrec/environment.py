"""Readers of environment variables that refuse a bad value by name."""

import ipaddress
import os
import secrets
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

_PRIVATE = ("*.sqlite3*", "cache", "jobs", "phone-logs", "traffic-logs", "uploads")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _parsed(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    value = text(name, default)
    try:
        return parse(value)
    except (ValueError, KeyError, OSError):
        raise ImproperlyConfigured(f"{name} must be {expected}, not {value!r}.") from None


def choice(name: str, default: str, choices: Collection[str]) -> str:
    known = {option.lower(): option for option in choices}
    return _parsed(name, default, lambda value: known[value.lower()], " or ".join(choices))


def flag(name: str, default: bool = False) -> bool:
    spellings = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
    return _parsed(name, str(default), lambda value: spellings[value.lower()], "true or false")


def number(name: str, default: int, minimum: int = 1) -> int:
    def parse(value: str) -> int:
        if int(value) < minimum:
            raise ValueError(value)
        return int(value)

    return _parsed(name, str(default), parse, f"a whole number of at least {minimum}")


def if_set(name: str, read: Callable[..., T], *arguments: Any, **options: Any) -> T | None:
    return read(name, *arguments, **options) if text(name) else None


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def networks(name: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return _parsed(
        name,
        "",
        lambda _: [ipaddress.ip_network(word) for word in words(name)],
        "a list of addresses or networks such as 127.0.0.1,10.0.0.0/8",
    )


def site_url(name: str) -> str:
    def parse(value: str) -> str:
        url = urlsplit(value)
        is_plain = not (url.path.strip("/") or url.query or url.fragment or url.username)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or not is_plain:
            raise ValueError(value)
        return f"{url.scheme}://{url.netloc.encode('idna').decode().lower()}"

    return text(name) and _parsed(name, "", parse, "like https://blog.example.org, with no path")


def time_zone(name: str) -> str:
    return _parsed(name, "UTC", lambda value: ZoneInfo(value).key, "a zone like Asia/Shanghai")


def redis_url(name: str) -> str:
    url = text(name)
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured(f"{name} must start with redis:// or rediss://.")
    # Celery would otherwise accept any certificate.
    if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
        url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"
    return url


def database(name: str, home: Path) -> dict[str, Any]:
    url = text(name)
    if url.startswith("mysql://"):
        if not find_spec("MySQLdb"):
            raise ImproperlyConfigured(f"{name} needs the driver: pip install mysqlclient")
        config: dict[str, Any] = environ.Env.db_url_config(url)
        usual = {"charset": "utf8mb4", "connect_timeout": 5}
        # MariaDB would cut the arrays of core.bulk.Column at 1 MB.
        usual["init_command"] = f"SET SESSION group_concat_max_len = {2**30}"
        config["OPTIONS"] = usual | config.get("OPTIONS", {})
        config["TEST"] = {"CHARSET": "utf8mb4"}
    elif not url or url.startswith("sqlite:///"):
        config = {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": url.removeprefix("sqlite:///") or str(home / "blogrec.sqlite3"),
            # Web, worker and beat share the file. Taking the write lock at BEGIN makes
            # them queue; upgrading a read lock later would fail at once.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                "PRAGMA cache_size=-65536; PRAGMA journal_size_limit=67108864",
            },
        }
    else:
        raise ImproperlyConfigured(f"{name} must start with mysql:// or sqlite:///.")
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def home(name: str) -> Path:
    folder = Path(text(name, "var")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"{name} must be a writable folder: {error}") from None
    # The owner may have made the folder, open to others, before the site first wrote to it.
    for pattern in _PRIVATE:
        for path in folder.glob(pattern):
            with suppress(OSError):
                if (mode := path.stat().st_mode) & 0o077:
                    path.chmod(mode & 0o700)
    return folder


def secret_key(name: str, path: Path) -> str:
    if key := text(name):
        return key
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
