"""Addresses are counted by a keyed hash, so hiding or showing them changes no figure."""

import re
from functools import cache

from django.conf import settings
from django.http.request import validate_host
from django.utils.crypto import salted_hmac

from analytics.models import keeps_by_default
from blogrec.core.proxies import parse_address
from hadoop.traffic_terms import key_of


def address_secret() -> bytes:
    return _secret(settings.SECRET_KEY)


@cache
def _secret(site_secret: str) -> bytes:
    return salted_hmac("analytics.addresses", "", site_secret, algorithm="sha256").digest()


def as_hex(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()


def hashes_addresses() -> bool:
    chosen = settings.TRAFFIC_HASH_ADDRESSES
    return not keeps_by_default() if chosen is None else chosen


def plain_address(text: str) -> str | None:
    """The one spelling that is hashed."""
    address = parse_address(text)
    return None if address is None else str(address).partition("%")[0]


def stored_address(text: str, hashed: bool) -> tuple[str, int] | None:
    """The address as it may be stored, and its key. None if the text is no address."""
    if (plain := plain_address(text)) is None:
        return None
    key = key_of(plain, address_secret())
    return as_hex(key) if hashed else plain, key


def searched_key(text: str) -> int | None:
    """The key of an address, or of the hash shown in its place."""
    if re.fullmatch(r"[0-9a-fA-F]{16}", text):
        return int.from_bytes(bytes.fromhex(text), signed=True)
    stored = stored_address(text, hashed=True)
    return stored[1] if stored else None


def is_own_host(host: str) -> bool:
    """An access log doesn't say which site it is of, so its inner links look like referrals."""
    own = [each.removeprefix("www.") for each in settings.ALLOWED_HOSTS if each != "*"]
    return validate_host(host, own)
