import posixpath
import re
from datetime import UTC
from fnmatch import fnmatchcase

from django.utils.translation import gettext as _

from blogrec.transfer.generators.base import Generator, date_values, filled, matches, urlized
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry

_STYLES = {
    **dict.fromkeys(["date", "pretty"], ":categories/:year/:month/:day/:title"),
    "ordinal": ":categories/:year/:y_day/:title",
    "weekdate": ":categories/:year/W:week/:short_day/:title",
    "none": ":categories/:title",
}
_DATE_FORMS = {
    **{"short_year": "%y", "short_month": "%b", "long_month": "%B", "y_day": "%j"},
    **{"w_year": "%G", "week": "%V", "w_day": "%u", "short_day": "%a", "long_day": "%A"},
}
_POST_NAME = re.compile(r"\d{2,4}-\d\d?-\d\d?-.*\.[^.]+")
_SPECIAL = ("_", "#", "~")


class Jekyll(Generator):
    extensions = (".md", ".markdown", ".mkd", ".html")

    def why_unread(self, entry: Entry) -> str:
        source = posixpath.normpath(self.config.text("source") or ".") + "/"
        if not entry.inner.startswith(source.removeprefix("./")):
            return _("it is outside the content folders")
        name, kind = self._name(entry), self._type(entry)
        is_collected = not entry.is_page or kind in self.site.collections
        above, folder, below = name.partition(f"_{kind}/" if is_collected else "\0")
        steps = list(filter(None, above.split("/")))
        # Folders are filtered on the way down, but a collection's files by their whole path.
        paths = ["/".join(steps[: n + 1]) for n in range(len(steps))] + ([name] if folder else [])
        for path in paths:
            base = posixpath.basename(path)
            if self._is_listed("include", path) or self._is_listed("include", base):
                continue
            if self._is_listed("exclude", path):
                return _("the configuration leaves it out")
            if base.startswith(_SPECIAL) or (path == name and below.startswith(_SPECIAL)):
                return _("its name or its folder's starts with _")
        if kind == "posts" and not _POST_NAME.fullmatch(posixpath.basename(name)):
            return _("its name does not start with a date")
        if entry.is_page and folder and not self._collection(kind).is_on("output"):
            return _("it is built without a page")
        return super().why_unread(entry)

    def with_defaults(self, entry: Entry, fields: Fields) -> Fields:
        name, kind = self._name(entry), self._type(entry)
        found = []
        for number, default in enumerate(self.config.sections("defaults")):
            scope = default.section("scope")
            path, wanted = scope.text("path").lstrip("/"), scope.text("type")
            is_within = (
                matches(name, [f"{path}*", f"{path}*/**"]) if "*" in path else name.startswith(path)
            )
            if is_within and wanted in ("", kind, kind.removesuffix("s")):
                found.append(((len(path), bool(wanted), number), default.section("values")))
        for _precedence, values in sorted(found, key=lambda pair: pair[0], reverse=True):
            fields = fields.over(values)
        return fields

    def categories(self, entry: Entry, fields: Fields) -> list[str]:
        skipped = {self.config.text("source").strip("./"), self.config.text("collections_dir")}
        folders = [name for name in entry.categories if name not in skipped]
        return list(dict.fromkeys([*folders, *super().categories(entry, fields)]))

    def labels(self, fields: Fields, plural: str, singular: str) -> list[str]:
        labels = super().labels(fields, plural, singular)
        is_words = len(labels) == 1 and fields.text(plural) and not fields.is_list(plural)
        return labels[0].split() if is_words else labels

    def keeps_line_breaks(self) -> bool:
        options = self.config.section("commonmark").texts("options")
        return self.config.section("kramdown").is_on("hard_wrap") or "HARDBREAKS" in options

    def urls(self, entry: Entry, fields: Fields) -> list[str]:
        kind, name = self._type(entry), posixpath.splitext(self._name(entry))[0]
        pattern = fields.text("permalink") or self._collection(kind).text("permalink")
        if entry.is_page and f"_{kind}/" not in name:
            folder, base = posixpath.split(urlized(name))
            values = {"path": folder, "basename": base, "output_ext": ""}
            return [filled(pattern or ":path/:basename", values)]
        if not pattern:
            pattern = ":collection/:path" if entry.is_page else self.config.text("permalink")
        stem = urlized(fields.text("slug") or entry.date_and_stem[1])
        categories = "/".join(map(urlized, self.categories(entry, fields))).lower()
        values = {"title": stem, "slug": stem.lower(), "collection": kind, "output_ext": ""}
        values |= {"categories": categories, "slugified_categories": categories}
        values["path"] = urlized(name.partition(f"_{kind}/")[2])
        values["name"] = urlized(posixpath.basename(name))
        days = [spelled := self.spelled_date(entry, fields)]
        if spelled and ":" in fields.text("date"):
            # With no zone set it takes the building machine's, and YAML's times may be UTC.
            days = [self.times.local(spelled), spelled, spelled.astimezone(UTC)]
            days.append(
                self.times.local(spelled.replace(tzinfo=UTC))
                if spelled.tzinfo is self.zone
                else spelled
            )
        pattern = _STYLES.get(pattern or "date", pattern)
        return [filled(pattern, values | date_values(day, **_DATE_FORMS)) for day in days]

    def _name(self, entry: Entry) -> str:
        name = entry.inner
        for setting in ("source", "collections_dir"):
            name = name.removeprefix(posixpath.normpath(self.config.text(setting)) + "/")
        return name

    def _type(self, entry: Entry) -> str:
        if not entry.is_page:
            return "drafts" if entry.is_draft else "posts"
        top = self._name(entry).partition("/")[0]
        is_collection = top[:1] == "_" and top[1:] in self.site.collections
        return top[1:] if is_collection else "pages"

    def _collection(self, kind: str) -> Fields:
        return self.config.section("collections").section("posts" if kind == "drafts" else kind)

    def _is_listed(self, setting: str, path: str) -> bool:
        patterns = [
            pattern.removeprefix("./").lstrip("/") for pattern in self.config.texts(setting)
        ]
        return any(fnmatchcase(path, one) or f"{path}/".startswith(one) for one in patterns if one)
