"""Where an address is, by the owner's MMDB file."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import maxminddb
from django.conf import settings

from blogrec.core.proxies import parse_address
from hadoop.traffic_terms import LONGEST_VALUE

if TYPE_CHECKING:
    import polars as pl

logger = logging.getLogger(__name__)
LONGEST_REGION = min(100, LONGEST_VALUE)
_UNREADABLE = (OSError, ValueError, TypeError, maxminddb.InvalidDatabaseError)


class Place(NamedTuple):
    # As `CN`.
    country: str = ""
    # As `Guangdong, CN`, since two countries may use one name.
    region: str = ""


def database_path() -> Path:
    return settings.HOME / (settings.GEOIP_FILE or "geoip.mmdb")


def edition() -> tuple[str, int, int] | None:
    """Changes when the file is replaced. None without one."""
    try:
        facts = (path := database_path()).stat()
    except OSError:
        return None
    return str(path), facts.st_mtime_ns, facts.st_size


def is_unreadable() -> bool:
    """The owner has supplied or named a file, and it can't be used."""
    return bool(settings.GEOIP_FILE or edition()) and not _reader(edition())


def place_of(address: str) -> Place:
    return _look_up(_reader(edition()), address)


def places_of(addresses: Iterable[str]) -> "pl.DataFrame":
    """The `address`, `country` and `region` of those that the file knows."""
    import polars as pl

    reader = _reader(edition())
    found = ((address, *_look_up(reader, address)) for address in (addresses if reader else ()))
    schema = dict.fromkeys(["address", *Place._fields], pl.String)
    return pl.DataFrame([row for row in found if row[1]], schema, orient="row")


@lru_cache(maxsize=1)
def _reader(edition: tuple[str, int, int] | None) -> maxminddb.Reader | None:
    try:
        return maxminddb.open_database(edition[0]) if edition else None
    except _UNREADABLE as error:
        logger.warning("Countries are not looked up: %s", error)
        return None


def _look_up(reader: maxminddb.Reader | None, text: str) -> Place:
    if not (reader and (address := parse_address(text))):
        return Place()
    try:
        record = reader.get(str(address).partition("%")[0])
    except _UNREADABLE:
        # Also an IPv6 address, in a file of IPv4.
        return Place()
    # As MaxMind and DB-IP lay a record out, then as IPinfo and ip-location-db do.
    country = _text(record, ["country", "iso_code"], ["country_code"], ["country"]).upper()
    region = _text(record, ["subdivisions", 0, "names", "en"], ["region"], ["state1"])
    if len(country) != 2:
        return Place()
    return Place(country, region and f"{region[: LONGEST_REGION - 4]}, {country}")


def _text(record: Any, *paths: list[str | int]) -> str:
    for path in paths:
        value = record
        try:
            for key in path:
                value = value[key]
        except (LookupError, TypeError):
            continue
        if isinstance(value, str):
            return value
    return ""
