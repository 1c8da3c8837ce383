"""The client's address and scheme, believing forwarded headers only from listed proxies."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Read an address as proxies write it: bare, with a port, or IPv4 mapped into IPv6."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def client_behind(peer: IPv4Address | IPv6Address, hops: list[str]) -> IPv4Address | IPv6Address:
    """Each proxy appends its peer, so everything left of the first stranger is hearsay."""
    for text in reversed(hops):
        if not (_is_proxy(peer) and (hop := parse_address(text))):
            break
        peer = hop
    return peer


def trusted_proxy_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A Unix socket has no peer address; only a process on this machine can use one.
        client = parse_address(request.META.get("REMOTE_ADDR", "")) or IPv4Address("127.0.0.1")
        if _is_proxy(client) and request.headers.get("X-Forwarded-Proto") == "https":
            request.META["wsgi.url_scheme"] = "https"
        hops = request.headers.get("X-Forwarded-For", "").split(",")
        request.META["REMOTE_ADDR"] = str(client_behind(client, hops))
        return get_response(request)

    return middleware
