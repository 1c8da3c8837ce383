"""The addresses of a blog that stays elsewhere, and which spellings name the same page."""

import hashlib
import re
import unicodedata
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.http.request import split_domain_port
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

LONGEST_URL = 2000


def host_of(url: str) -> str:
    """As the list of tracked sites spells it. Empty for what is no page's address."""
    try:
        parts = urlsplit(url)
        place = parts.netloc.encode("idna").decode()
    except ValueError:
        return ""
    return split_domain_port(place)[0] if parts.scheme in ("http", "https") else ""


def site_of(host: str) -> str:
    return host.removeprefix("www.")


def page_key(url: str) -> str:
    """Hosts serve one file as `/a`, `/a/`, `/a.html` and `/a/index.html`, some in any case."""
    path = unicodedata.normalize("NFC", unquote(urlsplit(url).path)).lower()
    path = re.sub(r"(/index)?(\.html)?/?$", "", re.sub("/+", "/", path))
    return hashlib.blake2b(f"{site_of(host_of(url))} {path}".encode(), digest_size=16).hexdigest()


def blog_address(text: str) -> str:
    """The front page's address, ending in a slash."""
    refusal = _("Give the address of the blog's front page, such as https://blog.example/.")
    URLValidator(["http", "https"], message=refusal)(text := text.strip())
    parts = urlsplit(text)
    if parts.query or parts.fragment or not host_of(text) or len(text) > LONGEST_URL:
        raise ValidationError(refusal)
    place = parts.netloc.encode("idna").decode().lower()
    return iri_to_uri(f"{parts.scheme}://{place}{parts.path.rstrip('/')}/")
