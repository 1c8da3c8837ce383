"""What the dashboard calls its metrics and dimensions."""

from django.utils.translation import gettext_lazy as _

METRICS = {
    "pv": _("Page views"),
    "uv": _("Visitors"),
    "vv": _("Sessions"),
    "new_ips": _("New IPs"),
    "new_visitors": _("New visitors"),
    "hits": _("Hits"),
    "bot_hits": _("Bot hits"),
}
DIMENSIONS = {
    "page": _("Top pages"),
    "referrer": _("Referrers"),
    "browser": _("Browsers"),
    "os": _("Operating systems"),
    "brand": _("Phone brands"),
    "language": _("Languages"),
    "screen": _("Screens"),
    "bot": _("Bots"),
}


def value_label(dimension: str, value: str) -> str:
    return value or str(_("Direct or unknown") if dimension == "referrer" else _("Unknown"))
