"""A plain folder, which is also what the generators have in common."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from wcmatch import glob

from blogrec.blog.actions import split_tags
from blogrec.core.times import TimeReader
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry, SourceSite
from blogrec.transfer.markup.links import split_url

_PLACEHOLDER = re.compile(r":(\w+(?:\[[\w:]*\])?)", re.A)
_SIGNS = re.compile(r"[\s?#%:()]+")
_NO = ("false", "no", "off", "0")


class Generator:
    # Of the files that it renders; None for all.
    extensions: tuple[str, ...] | None = None
    expiry_fields: tuple[str, ...] = ("expirydate", "unpublishdate")

    def __init__(self, site: SourceSite, times: TimeReader) -> None:
        self.site, self.config, self.times = site, site.config, times
        self._base_path = split_url(self.config.text("baseurl", "root", "url")).path.rstrip("/")
        self.zone: ZoneInfo | None = None
        with suppress(ValueError, KeyError, OSError):
            self.zone = ZoneInfo(self.config.text("timezone"))
            self.times = times.in_zone(self.zone)

    def why_unread(self, entry: Entry) -> str:
        """Why the generator passes over the file, whatever it holds."""
        if self.extensions and not entry.name.lower().endswith(self.extensions):
            return _("the generator does not render this kind of file")
        return ""

    def with_defaults(self, entry: Entry, fields: Fields) -> Fields:
        return fields

    def is_draft(self, entry: Entry, fields: Fields) -> bool:
        """By its author's word. One generator's word for it counts under the others too."""
        if entry.is_draft and not self.config.is_on("render_drafts", "show_drafts"):
            return True
        is_marked = fields.flag("draft") or fields.text("published").lower() in _NO
        is_marked |= fields.text("publish").lower() == "false"
        return is_marked and not self.config.is_on("builddrafts", "render_drafts", "unpublished")

    def why_unbuilt(self, entry: Entry, fields: Fields) -> str:
        """Why a file that is no draft has no page."""
        expiry = self.time(fields, *self.expiry_fields)
        if expiry and expiry < timezone.now() and not self.config.is_on("buildexpired"):
            return _("it has expired")
        render = fields.section("build").over(fields.section("_build")).text("render").lower()
        if fields.flag("headless") or render in ("never", "link", "false"):
            return _("it is built without a page")
        return ""

    def date(self, entry: Entry, fields: Fields) -> datetime | None:
        names = ("publishdate", "pubdate", "published", "date", "created")
        return self.time(fields, *names) or self.named_date(entry)

    def change_date(self, entry: Entry, fields: Fields) -> datetime | None:
        # Generators ignore these where they are no dates, so they don't stop an import.
        for text in fields.texts("lastmod", "updated", "last_modified_at", "modified"):
            with suppress(ValueError):
                return self.times.read(text)
        return None

    def language(self, entry: Entry) -> str:
        """As its place in the site tells."""
        return ""

    def translation_key(self, entry: Entry, fields: Fields) -> str:
        return fields.text("translationkey")

    def slug(self, entry: Entry, fields: Fields) -> str:
        return fields.text("slug", "urlname") or entry.date_and_stem[1]

    def categories(self, entry: Entry, fields: Fields) -> list[str]:
        return self.labels(fields, "categories", "category")

    def labels(self, fields: Fields, plural: str, singular: str) -> list[str]:
        labels = fields.texts(plural, singular)
        if fields.is_list(plural) or fields.is_list(singular):
            return labels
        return [label.strip() for text in labels for label in split_tags(text) if label.strip()]

    def label_urls(self) -> dict[str, str]:
        """The old lists whose URLs don't spell their label, each with one that does."""
        return {}

    def keeps_line_breaks(self) -> bool:
        return False

    def urls(self, entry: Entry, fields: Fields) -> list[str]:
        """Without the site's base path, the likeliest first."""
        slug = urlized(fields.text("slug"))
        urls = [*fields.texts("permalink", "url"), f"{entry.folder}/{slug}" if slug else ""]
        # The files may be a blog's posts, taken out of their site.
        stem = slug or urlized(entry.date_and_stem[1])
        if day := self.spelled_date(entry, fields):
            categories = "/".join(map(urlized, self.categories(entry, fields)))
            urls += [f"{day:%Y/%m/%d}/{stem}", f"{categories}/{day:%Y/%m/%d}/{stem}"]
        return urls

    def address(self, entry: Entry, fields: Fields) -> str | None:
        """To the letter, for links. `urls` need only be close enough to match a request."""
        return None

    def aliases(self, entry: Entry, fields: Fields) -> list[str]:
        return fields.texts("aliases", "alias", "redirect_from")

    def old_urls(self, entry: Entry, fields: Fields) -> list[str]:
        urls = [*filter(None, self.urls(entry, fields)), *self.aliases(entry, fields)]
        urls.append(own_url(entry))
        base = self._base_path
        return urls + [f"{base}/{url}" for url in urls if base and "://" not in url]

    def time(self, fields: Fields, *names: str) -> datetime | None:
        for name in names:
            if text := _time_text(fields, name):
                try:
                    return self.times.read(text)
                except ValueError as error:
                    raise fields.refusal(name, str(error)) from None
        return None

    def named_date(self, entry: Entry) -> datetime | None:
        return self.time(Fields({"date": entry.date_and_stem[0]}), "date")

    def spelled_date(self, entry: Entry, fields: Fields, *names: str) -> datetime | None:
        """With the day and hour that the file gives, which in UTC may be others."""
        texts = (_time_text(fields, name) for name in names or ["date"])
        text = next(filter(None, texts), entry.date_and_stem[0])
        with suppress(ValueError):
            return self.times.read_as_spelled(text) if text else None
        return None


def _time_text(fields: Fields, name: str) -> str:
    if not (text := fields.text(name)):
        return ""
    # Hugo writes the year 1 for no date, and `published` may be a flag.
    is_flag = name == "published" and not re.search(r"\d\d", text)
    if is_flag or text.startswith("0001-"):
        return ""
    # Ruby passes over a year that is repeated after the time.
    return re.sub(r"^((\d{4})-\S+ [\d:]+) \2\b", r"\1", text)


def own_url(entry: Entry) -> str:
    """Hugo's default, and where links between the folder's posts point."""
    return f"/{urlized(entry.path)}/"


def urlized(text: str) -> str:
    """Generators drop or replace punctuation; redirects compare letters and digits alone."""
    return _SIGNS.sub("-", text)


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize(
        "NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    )


def filled(pattern: str, values: Mapping[str, str]) -> str:
    """Empty if a placeholder has no value."""

    def value(found: re.Match[str]) -> str:
        # In `:year_:month` the first name ends before the sign.
        name = found[1] if found[1] in values else found[1].rstrip("_")
        return values.get(name, "\0") + found[1][len(name) :]

    url = _PLACEHOLDER.sub(value, pattern)
    return "" if "\0" in url else url


def date_values(day: datetime | None, **forms: str) -> dict[str, str]:
    """The placeholders for its parts, with a generator's further ones as strftime's forms."""
    if not day:
        return {}
    forms |= {"year": "%Y", "month": "%m", "day": "%d", "i_month": "%-m", "i_day": "%-d"}
    forms |= {"hour": "%H", "minute": "%M", "second": "%S"}
    return dict(zip(forms, day.strftime("\n".join(forms.values())).split("\n"), strict=True))


def matches(path: str, patterns: Iterable[str]) -> bool:
    """By globs in which `*` stays within a folder, `**` does not, and `{a,b}` is either."""
    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    return any(glob.globmatch(path, pattern, flags=flags) for pattern in patterns)
