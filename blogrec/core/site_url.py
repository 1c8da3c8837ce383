"""The site's address, for links that are made with no request at hand."""

from django.conf import settings


def site_url() -> str:
    """BLOGREC_URL, or else a guess from the first of BLOGREC_HOSTS. It has no final slash."""
    scheme = "https" if settings.SECURE_SSL_REDIRECT else "http"
    port = ":8000" if settings.OWN_DOMAIN == "localhost" else ""
    return settings.SITE_URL or f"{scheme}://{settings.OWN_DOMAIN}{port}"
