import hashlib
import posixpath
import re
from collections.abc import Callable
from datetime import datetime
from functools import cached_property

from django.utils.translation import gettext as _

from blogrec.transfer.generators.base import (
    Generator,
    date_values,
    filled,
    matches,
    unaccented,
    urlized,
)
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry

_NAME_PARTS = {"year": r"\d{4}", "month": r"\d\d", "day": r"\d\d", "hash": "[0-9a-f]{12}"}
_NAME_PARTS |= dict.fromkeys(["i_month", "i_day"], r"\d\d?")


class Hexo(Generator):
    extensions = (".md", ".markdown", ".mkd", ".html")

    def why_unread(self, entry: Entry) -> str:
        name = entry.inner.removeprefix(self.site.content_folder)
        is_included = matches(name, self.config.texts("include"))
        inside = re.sub("^_(posts|drafts)/", "", name)
        if re.search("(^|/)_", inside) and not (is_included and entry.is_page):
            return _("its name or its folder's starts with _")
        ignored = self.config.texts("ignore")
        if (
            matches(name, self.config.texts("skip_render"))
            or (entry.is_page and matches(name, self.config.texts("exclude")))
            or any(matches(path, ignored) for path in (entry.inner, f"/site/{entry.inner}"))
        ):
            return _("the configuration leaves it out")
        extension = posixpath.splitext(self._new_name)[1]
        if self.config.is_on("post_asset_folder") and not (
            entry.is_page or name.endswith(extension)
        ):
            return _("the generator does not render this kind of file")
        return super().why_unread(entry)

    def named_date(self, entry: Entry) -> datetime | None:
        parts = {name.removeprefix("i_"): part for name, part in self._name_parts(entry).items()}
        day = filled(":year-:month-:day", parts)
        return self.time(Fields({"date": day}), "date") or super().named_date(entry)

    def language(self, entry: Entry) -> str:
        return self._name_parts(entry).get("lang", "")

    def label_urls(self) -> dict[str, str]:
        return {
            f"/{self.config.text(f'{kind}_dir') or folder}/{slug}": f"/{kind}/{name}"
            for kind, folder in (("category", "categories"), ("tag", "tags"))
            for name, slug in self.config.section(f"{kind}_map").raw.items()
        }

    def keeps_line_breaks(self) -> bool:
        package = self.site.root + "package.json"
        if package in self.site.folder and "hexo-renderer-pandoc" in self.site.read(package):
            return False
        settings = [self.config.section(name) for name in ("marked", "kramed")]
        settings.append(self.config.section("markdown").section("render"))
        return all(one.text("breaks").lower() != "false" for one in settings)

    def urls(self, entry: Entry, fields: Fields) -> list[str]:
        if permalink := fields.text("permalink"):
            # Before version 5 it stood for the file's name in the pattern.
            return [permalink, *([] if entry.is_page else self._urls(entry, fields, permalink))]
        return [urlized(entry.path)] if entry.is_page else self._urls(entry, fields, "")

    def address(self, entry: Entry, fields: Fields) -> str:
        url = fields.text("permalink")
        if entry.is_page:
            name = entry.inner.removeprefix(self.site.content_folder)
            url = url or f"{posixpath.splitext(name)[0]}.html"
        url = url or self._urls(entry, fields, "", spell=str)[0]
        if self.config.section("pretty_urls").text("trailing_html").lower() == "false":
            url = re.sub(r"(?<!/index)\.html$", "", url)
        return re.sub(r"(?<=/)index\.html$", "", re.sub("/+", "/", url)).lstrip("/")

    def _urls(
        self, entry: Entry, fields: Fields, title: str, spell: Callable[[str], str] = urlized
    ) -> list[str]:
        parts = self._name_parts(entry)
        title = title or parts.get("title") or _slugized(self._path(entry))
        slugs = self.config.section("category_map").raw
        last = fields.value("categories") or fields.value("category")
        is_nested = isinstance(last, list) and any(isinstance(one, list) for one in last)
        names = Fields({"last": last[-1] if is_nested else last}).texts("last")
        category = "/".join(_slugized(str(slugs.get(name, name))) for name in names)
        pattern = self.config.text("permalink") or ":year/:month/:day/:title/"
        own = fields.over(self.config.section("permalink_defaults"))
        named = (name for name in map(str, own.raw) if f":{name}" in pattern)
        values = {name: own.text(name.lower()) for name in named} | parts
        values |= {
            "title": spell(title),
            "name": spell(posixpath.basename(title)),
            "post_title": _slugized(fields.text("title")).lower(),
            "category": category or self.config.text("default_category") or "uncategorized",
        }
        instant = self.date(entry, fields)
        if instant and ":hash" in pattern:
            hashed = f"{title}{int(instant.timestamp())}".encode()
            values["hash"] = hashlib.sha1(hashed, usedforsecurity=False).hexdigest()[:12]
        # The day also depends on the zone of the machine that built the site.
        days = [spelled := self.spelled_date(entry, fields)]
        if instant and not (spelled and spelled.tzinfo is self.times.local(instant).tzinfo):
            days.append(self.times.local(instant))
        return [filled(pattern, values | date_values(day)) for day in days]

    def _path(self, entry: Entry) -> str:
        """Unlike Hugo, it makes nothing special of `index`."""
        name = entry.inner.removeprefix(self.site.content_folder)
        return posixpath.splitext(name.partition("/")[2])[0]

    def _name_parts(self, entry: Entry) -> dict[str, str]:
        found = None if entry.is_page else self._name_pattern.fullmatch(self._path(entry))
        return found.groupdict() if found else {}

    @property
    def _new_name(self) -> str:
        return self.config.text("new_post_name") or ":title.md"

    @cached_property
    def _name_pattern(self) -> re.Pattern[str]:
        pieces = re.split(r":([a-z_]*[a-z])", posixpath.splitext(self._new_name)[0])
        pattern, seen = "", set()
        for literal, name in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            group = "" if name in seen else f"?P<{name}>"
            pattern += re.escape(literal) + (name and f"({group}{_NAME_PARTS.get(name, '.+?')})")
            seen.add(name)
        return re.compile(pattern)


def _slugized(text: str) -> str:
    return re.sub(r"""[\s~`!@#$%^&*()_+=[\]{}|\\;:"'<>,.?/-]+""", "-", unaccented(text)).strip("-")
