"""Fetching images from other sites. A post's author chose the addresses, so none is trusted."""

import socket
import time

import httpx2 as httpx
from django.conf import settings
from django.utils.translation import gettext as _

from blogrec.core.images import MAX_BYTES
from blogrec.core.outside import FAILURES, OutsideClient

SECONDS_EACH, SECONDS_IN_ALL = 30, 3600
BYTES_IN_ALL = 2 * 2**30
_REDIRECTS = 5


class NotFetched(Exception):
    """Says why."""


class Downloader:
    def __init__(self) -> None:
        self._end, self._bytes_left = time.monotonic() + SECONDS_IN_ALL, BYTES_IN_ALL
        # A host that is gone would cost its timeout for each of its images.
        self._dead: dict[bytes, str] = {}
        self._client = OutsideClient(settings.IMAGE_NETWORKS)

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
        except FAILURES as error:
            raise NotFetched(str(error) or type(error).__name__) from None
        raise NotFetched(_("too many redirects"))

    def _get(self, url: httpx.URL, end: float) -> bytes | str:
        """The content, or the address that it has moved to."""
        if url.netloc in self._dead:
            raise NotFetched(self._dead[url.netloc])
        headers = {"Accept-Encoding": "identity", "Accept": "image/*"}
        try:
            with self._client.stream("GET", url, headers) as response:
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
