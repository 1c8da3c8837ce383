import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from blogrec.transfer.generators.base import (
    Generator,
    date_values,
    filled,
    matches,
    unaccented,
    urlized,
)
from blogrec.transfer.markdown import front_matter
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry

_DATE_FIELDS = {
    "date": ["date", "publishdate", "lastmod"],
    "publishdate": ["publishdate", "date"],
    "lastmod": ["lastmod"],
    "expirydate": ["expirydate"],
}
_SYNONYMS = {
    "publishdate": ["pubdate", "published"],
    "lastmod": ["modified"],
    "expirydate": ["unpublishdate"],
}
_DATE_FORMS = {
    **{"monthname": "%B", "weekday": "%w", "weekdayname": "%A", "yearday": "%-j"},
    # Go's layouts.
    **{"2006": "%Y", "06": "%y", "01": "%m", "1": "%-m", "02": "%d", "2": "%-d"},
    **{"Jan": "%b", "January": "%B", "Mon": "%a", "Monday": "%A"},
}
# Sections that say nothing of their posts' subject.
_GENERIC = {"post", "posts", "blog", "blogs", "article", "articles", "page", "pages"}


class _Place(NamedTuple):
    """Where a file is in its language's content."""

    language: str
    folder: str
    # With no language and no extension.
    stem: str

    @property
    def is_index(self) -> bool:
        return self.stem in ("index", "_index")

    @property
    def path(self) -> str:
        return self.folder if self.is_index else posixpath.join(self.folder, self.stem)


class Hugo(Generator):
    extensions = (".md", ".markdown", ".mdown")

    def why_unread(self, entry: Entry) -> str:
        if not (place := self._places.get(entry.name)):
            return _("it is outside the content folders")
        try:
            ignored = any(re.search(rule, f"/{entry.inner}") for rule in self._ignore_rules)
        except re.error:
            return _("the configuration's ignoreFiles could not be read")
        if ignored or place.stem.startswith("#") or self._is_unmounted(entry):
            return _("the configuration leaves it out")
        is_disabled = self._settings(place).is_on("disabled")
        if is_disabled or place.language in map(str.lower, self.config.texts("disablelanguages")):
            return _("its language is disabled")
        outer = posixpath.dirname(place.folder) if place.stem == "index" else place.folder
        if any(folder in self._bundles for folder in _upward(outer)):
            return _("it is a resource of a page bundle")
        return super().why_unread(entry)

    def with_defaults(self, entry: Entry, fields: Fields) -> Fields:
        place = self._place(entry)
        heads = (self._heads.get((place.language, folder)) for folder in _upward(place.folder))
        for giver in [*filter(None, heads), self._settings(place)]:
            for cascade in giver.sections("cascade"):
                if self._is_target(cascade, place):
                    fields = fields.over(cascade.without("target", "_target"))
                    fields = fields.over(cascade.section("params"))
        return fields

    def why_unbuilt(self, entry: Entry, fields: Fields) -> str:
        place = self._place(entry)
        disabled = map(str.lower, self._settings(place).texts("disablekinds"))
        outputs = [name.lower() for name in fields.texts("outputs")] or ["html"]
        if _kind(place) in disabled or "html" not in outputs:
            return _("it is built without a page")
        return super().why_unbuilt(entry, fields)

    @cached_property
    def expiry_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self._date_fields["expirydate"])

    def date(self, entry: Entry, fields: Fields) -> datetime | None:
        dated = self._with_file_date(entry, fields)
        names = [*self._date_fields["publishdate"], *self._date_fields["date"]]
        return self.time(dated, *names) or super().date(entry, fields)

    def change_date(self, entry: Entry, fields: Fields) -> datetime | None:
        own = Fields({"lastmod": fields.text(*self._date_fields["lastmod"], "updated")})
        return super().change_date(entry, own)

    def language(self, entry: Entry) -> str:
        # Themes' sample configurations name English, whatever the posts are in.
        return self._place(entry).language if len(self._languages) > 1 else ""

    def translation_key(self, entry: Entry, fields: Fields) -> str:
        path = self._place(entry).path
        return fields.text("translationkey") or (f"/{path}" if self._versions[path] > 1 else "")

    def slug(self, entry: Entry, fields: Fields) -> str:
        place = self._place(entry)
        stem = Entry("", place.path or "index").date_and_stem[1]
        slug = fields.text("slug", "urlname") or stem
        is_second = place.language != self._default_language and self._versions[place.path] > 1
        return f"{slug}-{place.language}" if is_second and slug == stem else slug

    def categories(self, entry: Entry, fields: Fields) -> list[str]:
        if (named := super().categories(entry, fields)) or entry.is_page:
            return named
        place = self._place(entry)
        return [name for name in self._sections(place) if name.lower() not in _GENERIC][:1]

    def label_urls(self) -> dict[str, str]:
        tops = {place.folder.partition("/")[0] for place in self._places.values()}
        return {f"/{top}": f"/category/{top}" for top in tops if top and top not in _GENERIC}

    def keeps_line_breaks(self) -> bool:
        renderer = self.config.section("markup").section("goldmark").section("renderer")
        return renderer.is_on("hardwraps")

    def urls(self, entry: Entry, fields: Fields) -> list[str]:
        return self._urls(entry, fields, is_exact=False)

    def address(self, entry: Entry, fields: Fields) -> str | None:
        place = self._place(entry)
        settings, own = self._settings(place), fields.text("url")
        url = re.sub("/+", "/", self._urls(entry, fields, is_exact=True)[0]).strip("/")
        if own and ":" not in own:
            # Hugo keeps its case.
            url = (own if own.startswith("/") else f"{self._prefix(place)}/{own}").strip("/")
        is_ugly = settings.is_on("uglyurls") or settings.section("uglyurls").is_on(
            place.folder.partition("/")[0].lower()
        )
        pattern = own or self._pattern(place, is_exact=True)
        if not posixpath.splitext(pattern)[1]:
            url += ".html" if is_ugly and not own and _kind(place) == "page" else "/"
        own_host = self._languages.get(place.language, Fields({})).text("baseurl")
        return f"{own_host.rstrip('/')}/{url}".lstrip("/")

    def _urls(self, entry: Entry, fields: Fields, is_exact: bool) -> list[str]:
        place, values = self._place(entry), self._placeholders(entry, fields, is_exact)
        prefix = self._prefix(place)
        urls = []
        if url := filled(fields.text("url"), values):
            urls.append(url if url.startswith("/") else f"{prefix}/{url}")
        if url := filled(self._pattern(place, is_exact), values):
            # Hugo reads a pattern's result as a query, in which a plus is a space.
            urls.append(f"{prefix}/{_sanitized(url.replace('+', ' ')) if is_exact else url}")
        name = values["slugorfilename" if _kind(place) == "page" else "filename"]
        if is_exact and name == values["filename"] and not fields.text("slug"):
            name = _sanitized_path(posixpath.basename(place.path))
        folder = (_sanitized_path if is_exact else urlized)(posixpath.dirname(place.path))
        urls.append(f"{prefix}/{folder}/{name}")
        if ":filename" in self._date_fields["date"] and entry.date_and_stem[0]:
            # Older versions keep the whole name.
            whole = Fields({"slug": Entry("", place.path).date_and_stem[1]})
            urls += [] if fields.text("slug") else self.urls(entry, whole.over(fields))
        if self.config.is_on("removepathaccents"):
            urls = [unaccented(url) for url in urls]
        is_cased = self.config.is_on("disablepathtolower")
        return [url if is_cased else url.lower() for url in urls]

    def aliases(self, entry: Entry, fields: Fields) -> list[str]:
        place = self._place(entry)
        aliases = super().aliases(entry, fields)
        prefix, folder = self._prefix(place), posixpath.dirname(place.path)
        # Hugo's versions differ on what an alias is relative to.
        placed = (
            posixpath.normpath(posixpath.join("/", folder, one))
            for one in aliases
            if "://" not in one
        )
        return [*aliases, *(prefix + alias for alias in placed)]

    def _placeholders(self, entry: Entry, fields: Fields, is_exact: bool) -> dict[str, str]:
        place, dated = self._place(entry), self._with_file_date(entry, fields)
        name, sections = posixpath.basename(place.path), self._sections(place)
        spell = _sanitized if is_exact else urlized
        title = fields.text("title") if is_exact else fields.text("title").replace("/", "-")
        slug, title = spell(fields.text("slug")), spell(title)
        if not slug and ":filename" in self._date_fields["date"] and entry.date_and_stem[0]:
            # Hugo takes what follows a dot there for a language.
            slug = spell(posixpath.splitext(Entry("", name).date_and_stem[1])[0])
        day = self.spelled_date(entry, dated, *self._date_fields["date"])
        values = date_values(day, **_DATE_FORMS) | {"title": title, "slug": slug or title}
        values |= dict.fromkeys(["filename", "contentbasename"], spell(name))
        values |= dict.fromkeys(["slugorfilename", "slugorcontentbasename"], slug or spell(name))
        parts = {"section": sections[:1], "sections": sections, "sections[last]": sections[-1:]}
        parts["sections[:last]"] = sections[:-1]
        for cut in range(4):
            parts[f"sections[{cut}]"] = sections[cut : cut + 1]
            parts |= {f"sections[{cut}:]": sections[cut:], f"sections[:{cut}]": sections[:cut]}
        return values | {token: spell("/".join(names)) for token, names in parts.items()}

    def _pattern(self, place: _Place, is_exact: bool) -> str:
        settings, kind = self._settings(place), _kind(place)
        if settings.is_list("permalinks"):
            rules = (one for one in settings.sections("permalinks") if self._is_target(one, place))
            return next((rule.text("pattern") for rule in rules), "")
        section = next(iter(self._sections(place)), "/").lower()
        # The language's pattern wins, in whichever of the two forms each is written.
        for giver in (self.config.section("languages").section(place.language), self.config):
            patterns = giver.section("permalinks")
            if pattern := patterns.section(kind).text(section) or (
                patterns.text(section) if kind == "page" else ""
            ):
                return pattern
            # Today's Hugo merges none of the site's patterns into a language's own.
            if is_exact and patterns.raw:
                break
        return ""

    def _prefix(self, place: _Place) -> str:
        is_nested = place.language != self._default_language
        has_own_host = bool(self._languages.get(place.language, Fields({})).text("baseurl"))
        is_nested |= self.config.is_on("defaultcontentlanguageinsubdir")
        return f"/{place.language}" if is_nested and not has_own_host else ""

    def _sections(self, place: _Place) -> list[str]:
        """The folders down to its section: a top one, or the deepest with an `_index`."""
        folder = posixpath.dirname(place.folder) if place.stem == "index" else place.folder
        found = (one for one in _upward(folder) if "/" not in one or one in self._branches)
        return list(filter(None, next(found).split("/")))

    def _is_target(self, rule: Fields, place: _Place) -> bool:
        target = rule.section("target").over(rule.section("_target"))
        languages = target.section("sites").section("matrix").texts("languages")
        wanted = [
            (f"/{place.path.lower().replace(' ', '-')}", target.texts("path")),
            (_kind(place), target.texts("kind")),
            (place.language, target.texts("lang") or languages),
            ("production", target.texts("environment")),
        ]
        return all(not globs or matches(value, _as_globs(globs)) for value, globs in wanted)

    def _is_unmounted(self, entry: Entry) -> bool:
        for mount in self._mounts:
            if (source := mount.text("source").strip("/") + "/") and entry.inner.startswith(source):
                name, files = entry.inner.removeprefix(source), mount.texts("files")
                left_out = mount.texts("excludefiles") + [f[2:] for f in files if f[:2] == "! "]
                let_in = mount.texts("includefiles") + [f for f in files if f[:2] != "! "]
                names = [f"/{one}" for one in _upward(name)][:-1]
                left_out, let_in = (
                    [f"/{g.lstrip('/')}" for g in globs] for globs in (left_out, let_in)
                )
                if any(matches(one, _as_globs(left_out)) for one in names):
                    return True
                return bool(let_in) and not matches(names[0], _as_globs(let_in))
        return False

    def _with_file_date(self, entry: Entry, fields: Fields) -> Fields:
        return fields.over(Fields({":filename": entry.date_and_stem[0]}))

    def _settings(self, place: _Place) -> Fields:
        return self._languages.get(place.language, self.config)

    def _place(self, entry: Entry) -> _Place:
        return self._places.get(entry.name) or _Place("", entry.folder, entry.file_name)

    @cached_property
    def _ignore_rules(self) -> list[str]:
        return self.config.texts("ignorefiles")

    @cached_property
    def _default_language(self) -> str:
        return self.config.text("defaultcontentlanguage").lower() or "en"

    @cached_property
    def _languages(self) -> dict[str, Fields]:
        languages, shared = self.config.section("languages"), self.config.without("baseurl")
        return {code: shared.merged(languages.section(code)) for code in languages.names()}

    @cached_property
    def _mounts(self) -> list[Fields]:
        mounts = self.config.section("module").sections("mounts")
        return [mount for mount in mounts if mount.text("target").startswith("content")]

    @cached_property
    def _roots(self) -> list[tuple[str, str, str]]:
        """Each content folder, the deepest first, with where it is mounted and its language."""
        roots = []
        for mount in self._mounts:
            matrix = mount.section("sites").section("matrix")
            language = mount.text("lang") or matrix.text("languages")
            roots.append((mount.text("source"), mount.text("target")[len("content/") :], language))
        if not roots:
            codes = sorted(self._languages, key=lambda code: code != self._default_language)
            every = {code: self._languages[code] for code in codes} or {"": self.config}
            roots = [(one.text("contentdir") or "content", "", code) for code, one in every.items()]
        tidy = [(posixpath.normpath(source) + "/", *rest) for source, *rest in roots]
        return sorted(tidy, key=lambda root: -len(root[0]))  # type: ignore[arg-type]

    @cached_property
    def _places(self) -> dict[str, _Place]:
        places = {}
        for entry in self.site.entries:
            roots = (root for root in self._roots if entry.inner.startswith(root[0]))
            if not (root := next(roots, None)):
                continue
            source, target, language = root
            folder, name = posixpath.split(posixpath.join(target, entry.inner[len(source) :]))
            stem = posixpath.splitext(name)[0]
            bare, _dot, code = stem.rpartition(".")
            if bare and code.lower() in (self._languages or [self._default_language]):
                stem, language = bare, code
            places[entry.name] = _Place(language.lower() or self._default_language, folder, stem)
        return places

    @cached_property
    def _bundles(self) -> set[str]:
        return {place.folder for place in self._places.values() if place.stem == "index"} - {""}

    @cached_property
    def _branches(self) -> set[str]:
        return {place.folder for place in self._places.values() if place.stem == "_index"}

    @cached_property
    def _versions(self) -> Counter[str]:
        return Counter(
            path for path, _code in {(p.path, p.language) for p in self._places.values()}
        )

    @cached_property
    def _heads(self) -> dict[tuple[str, str], Fields]:
        """The fields of each language's `_index` files."""
        heads = {}
        for name, place in self._places.items():
            if place.stem == "_index":
                with self.site.folder.blaming(name):
                    heads[place.language, place.folder] = front_matter.split(self.site.read(name))[
                        0
                    ]
        return heads

    @cached_property
    def _date_fields(self) -> dict[str, list[str]]:
        found = {}
        for kind, usual in _DATE_FIELDS.items():
            chosen = [name.lower() for name in self.config.section("frontmatter").texts(kind)]
            names = [one for name in chosen for one in (usual if name == ":default" else [name])]
            found[kind] = [
                one for name in names or usual for one in (name, *_SYNONYMS.get(name, []))
            ]
        return found


class HugoContent(Hugo):
    """Files that were taken out of their site still hand fields down from `_index`."""

    extensions = None  # type: ignore[assignment]

    def why_unread(self, entry: Entry) -> str:
        return ""

    def urls(self, entry: Entry, fields: Fields) -> list[str]:
        return Generator.urls(self, entry, fields)

    def address(self, entry: Entry, fields: Fields) -> None:
        return None

    def categories(self, entry: Entry, fields: Fields) -> list[str]:
        return Generator.categories(self, entry, fields)

    def label_urls(self) -> dict[str, str]:
        return {}

    @cached_property
    def _roots(self) -> list[tuple[str, str, str]]:
        return [("", "", "")]


def _kind(place: _Place) -> str:
    return "page" if place.stem != "_index" else "section" if place.folder else "home"


def _sanitized(text: str) -> str:
    """As Hugo spells a path: most signs are dropped, and spaces become one hyphen."""
    kept = "".join(
        char
        for char in text
        if unicodedata.category(char).startswith(("L", "M", "Nd"))
        or char in "./\\_#+~-@"
        or char.isspace()
    )
    return re.sub(r"\s+", "-", re.sub(r"\s*-\s*", "-", kept.strip()))


def _sanitized_path(path: str) -> str:
    """Outside patterns, in the name of a file or folder, each space becomes a hyphen."""
    return _sanitized(path.replace(" ", "-"))


def _upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def _as_globs(patterns: list[str]) -> list[str]:
    """Hugo ignores case, and its `**` crosses folders even within a name, as in `/wip**`."""
    globs = [pattern.lower() for pattern in patterns]
    return [re.sub(r"(?<![/*])\*\*|\*\*(?=[^/,}])", "{*,*/**/*}", glob) for glob in globs]
