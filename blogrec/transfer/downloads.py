"""Fetching images from other sites. A post's author chose the addresses, so none is trusted."""

import socket
import time
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2 as httpx
from django.conf import settings
from django.utils.translation import gettext as _

from blogrec.core.images import MAX_BYTES

SECONDS_EACH, SECONDS_IN_ALL = 30, 3600
BYTES_IN_ALL = 2 * 2**30
_SILENT_SECONDS = 10
_REDIRECTS = 5
# IPv6 addresses that stand for an IPv4 one in their last four bytes.
_TRANSLATED = [ip_network(name) for name in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class NotFetched(Exception):
    """Says why."""


class Downloader:
    def __init__(self) -> None:
        self._end, self._bytes_left = time.monotonic() + SECONDS_IN_ALL, BYTES_IN_ALL
        # A host that is gone would cost its timeout for each of its images.
        self._dead: dict[bytes, str] = {}

    def fetch(self, address: str) -> bytes:
        end = min(self._end, time.monotonic() + SECONDS_EACH)
        if time.monotonic() > end or self._bytes_left <= 0:
            raise NotFetched(_("the import's time or size for downloads is used up"))
        try:
            url = httpx.URL(f"https:{address}" if address.startswith("//") else address)
            for _hop in range(_REDIRECTS + 1):
                if isinstance(answer := self._get(url, end), bytes):
                    return answer
                url = url.join(answer)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            raise NotFetched(str(error) or type(error).__name__) from None
        raise NotFetched(_("too many redirects"))

    def _get(self, url: httpx.URL, end: float) -> bytes | str:
        """The content, or the address that it has moved to."""
        if url.scheme not in ("http", "https") or not url.host:
            raise NotFetched(_("it is not a web address"))
        if url.netloc in self._dead:
            raise NotFetched(self._dead[url.netloc])
        host = url.raw_host.decode()
        headers = {"Host": url.netloc.decode(), "Accept-Encoding": "identity", "Accept": "image/*"}
        try:
            # To the address that was checked: a second look-up could give another.
            checked = url.copy_with(host=_public_address(host), userinfo=b"")
            with self._client.stream(
                "GET", checked, headers=headers, extensions={"sni_hostname": host}
            ) as response:
                if response.has_redirect_location:
                    return response.headers["Location"]
                if response.status_code != 200:
                    raise NotFetched(f"HTTP {response.status_code}")
                return self._content(response, end)
        except (socket.gaierror, httpx.ConnectError, httpx.TimeoutException) as error:
            self._dead[url.netloc] = str(error) or type(error).__name__
            raise

    def _content(self, response: httpx.Response, end: float) -> bytes:
        content = bytearray()
        for piece in response.iter_raw():
            content += piece
            self._bytes_left -= len(piece)
            if len(content) > MAX_BYTES:
                raise NotFetched(_("the file is larger than %d MB.") % (MAX_BYTES // 2**20))
            if time.monotonic() > end:
                raise NotFetched(_("it took too long"))
        return bytes(content)

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(
            timeout=_SILENT_SECONDS,
            trust_env=False,
            headers={"User-Agent": "blogrec"},
            # Connections are kept by address, but a certificate was checked for one name.
            limits=httpx.Limits(max_keepalive_connections=0),
        )


def _public_address(host: str) -> str:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [ip_address(entry[4][0]) for entry in found]
    if not all(map(is_allowed, addresses)):
        raise NotFetched(_("its address is private"))
    return str(min(addresses, key=lambda address: address.version))


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    if any(address in network for network in settings.IMAGE_NETWORKS):
        return True
    if isinstance(address, IPv6Address):
        if any(address in network for network in _TRANSLATED):
            return is_allowed(IPv4Address(address.packed[-4:]))
        if address.sixtofour or address.teredo or address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast
