"""Requests to other sites. Users chose the addresses, so private ones are refused."""

import socket
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx2 as httpx
from django.utils.translation import gettext as _

Networks = Collection[IPv4Network | IPv6Network]

SILENT_SECONDS = 10
# IPv6 addresses that stand for an IPv4 one in their last four bytes.
_TRANSLATED = [ip_network(name) for name in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class Refused(ValueError):
    """Says why."""


# All that a request can raise.
FAILURES = (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError)


class OutsideClient:
    """Follows no redirects. `allowed` are the private networks that it may reach after all."""

    def __init__(self, allowed: Networks) -> None:
        self._allowed = allowed

    def stream(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], content: bytes | None = None
    ) -> AbstractContextManager[httpx.Response]:
        # To the address that was checked: a second look-up could give another.
        checked = url.copy_with(host=self.address_of(url), userinfo=b"")
        return self._client.stream(
            method,
            checked,
            headers={"Host": url.netloc.decode(), **headers},
            content=content,
            extensions={"sni_hostname": url.raw_host.decode()},
        )

    def address_of(self, url: httpx.URL) -> str:
        if url.scheme not in ("http", "https") or not url.host:
            raise Refused(_("it is not a web address"))
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
        addresses = [ip_address(entry[4][0]) for entry in found]
        if not all(is_allowed(address, self._allowed) for address in addresses):
            raise Refused(_("its address is private"))
        return str(min(addresses, key=lambda address: address.version))

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(
            timeout=SILENT_SECONDS,
            trust_env=False,
            headers={"User-Agent": "blogrec"},
            # Connections are kept by address, but a certificate was checked for one name.
            limits=httpx.Limits(max_keepalive_connections=0),
        )


def is_allowed(address: IPv4Address | IPv6Address, allowed: Networks = ()) -> bool:
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv6Address):
        if any(address in network for network in _TRANSLATED):
            return is_allowed(IPv4Address(address.packed[-4:]), allowed)
        if address.sixtofour or address.teredo or address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast
