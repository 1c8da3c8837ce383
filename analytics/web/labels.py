"""What the dashboard calls its metrics and dimensions."""

from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from analytics import sources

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
    "source": pgettext_lazy("of traffic", "Sources"),
    "channel": _("Channels"),
    "campaign": _("Campaigns"),
    "entry": _("Entry pages"),
    "exit": _("Exit pages"),
    "goal": _("Goals"),
    "country": _("Countries and territories"),
    "region": _("Regions"),
    "referrer": _("Referrers"),
    "browser": _("Browsers"),
    "os": _("Operating systems"),
    "brand": _("Phone brands"),
    "language": _("Languages"),
    "screen": _("Screens"),
    "bot": _("Bots"),
}
GOALS = {
    "registration": pgettext_lazy("goal", "Registered"),
    "subscription": pgettext_lazy("goal", "Subscribed"),
    "like": pgettext_lazy("goal", "Liked"),
    "comment": pgettext_lazy("goal", "Commented"),
}
_CHANNELS = {
    sources.DIRECT: _("Direct or unknown"),
    sources.SEARCH: _("Search engines"),
    sources.SOCIAL: _("Social"),
    sources.AI: _("AI assistants"),
    sources.EMAIL: _("Email"),
    sources.PAID: _("Paid"),
    sources.REFERRAL: _("Other sites"),
}


def value_label(dimension: str, value: str) -> str:
    if dimension == "channel":
        return str(_CHANNELS.get(value, value))
    if dimension == "goal":
        return str(GOALS.get(value, value))
    if dimension == "country" and value:
        return _country_name(value)
    is_origin = dimension in ("referrer", "source")
    return value or str(_("Direct or unknown") if is_origin else _("Unknown"))


def _country_name(code: str) -> str:
    from babel import Locale

    return str(Locale.parse(get_language(), sep="-").territories.get(code, code))


def filter_label(dimension: str) -> str:
    return str(
        pgettext_lazy("of traffic", "Page") if dimension == "page" else DIMENSIONS[dimension]
    )
