"""Posts from a folder of Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.core.progress import progress
from blogrec.transfer import comment_files, sources
from blogrec.transfer.context import Context
from blogrec.transfer.generators.base import Generator
from blogrec.transfer.generators.hexo import Hexo
from blogrec.transfer.generators.hugo import Hugo, HugoContent
from blogrec.transfer.generators.jekyll import Jekyll
from blogrec.transfer.markdown import front_matter
from blogrec.transfer.markdown.body import Body
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.liquid_text import Liquid
from blogrec.transfer.markdown.site import Entry, SourceSite
from blogrec.transfer.markup import links
from blogrec.transfer.records import (
    EXPORT_KEY,
    EXPORT_SITE,
    Person,
    PostRecord,
    as_key,
    named_language,
)
from blogrec.transfer.report import Remark

_GENERATORS: dict[str, type[Generator]] = {
    "hugo": Hugo,
    "hexo": Hexo,
    "jekyll": Jekyll,
    "": HugoContent,
}
_COVER_FIELDS = (
    *("cover", "cover_image", "featured_image", "featuredimage", "feature_image", "image"),
    *("images", "thumbnail", "banner", "banner_img", "index_img", "top_img", "header-img"),
)
_HEADING = re.compile(r"\s*(?:# +(.+?)[ #]*|(\S.*)\n=+ *)(?:\n|\Z)")


def read_posts(site: SourceSite, context: Context) -> Iterator[PostRecord]:
    reader = _Reader(site, context)
    for name in filter(site.is_wanted, site.skipped):
        context.report.remark(Remark.SKIPPED, name)
    context.places.update(reader.generator.label_urls())
    if context.mirror:
        context.mirror.is_whole = not site.only
    keys: set[str] = set()
    for entry in progress(reader.entries(), "Reading", unit="post"):
        with site.folder.blaming(entry.name):
            try:
                record = reader.read(entry)
                if record and record.key in keys:
                    record = replace(record, key=as_key(entry.name.removeprefix(site.root)))
            except ValueError as error:
                raise BadInput(str(error)) from None
        if record:
            keys.add(record.key)
            yield record
        else:
            context.report.remark(Remark.SKIPPED, entry.name)


class _Reader:
    def __init__(self, site: SourceSite, context: Context) -> None:
        self._site, self._context = site, context
        self.generator = _GENERATORS[site.generator](site, context.times)
        self._liquid = Liquid(site, context.report) if site.generator == "jekyll" else None
        self._unread = {entry.name: self.generator.why_unread(entry) for entry in site.entries}

    def entries(self) -> list[Entry]:
        """Those that the generator reads come first, and so get the names they share."""
        wanted = (entry for entry in self._site.entries if self._site.is_wanted(entry.name))
        return sorted(wanted, key=lambda entry: bool(self._unread[entry.name]))

    def read(self, entry: Entry) -> PostRecord | None:
        try:
            fields, text = front_matter.split(self._site.read(entry.name))
            if fields.text(EXPORT_KEY):
                return self._exported(entry, fields, text)
            return (
                None
                if _is_no_post(self._site, entry, fields, text)
                else self._generated(entry, fields, text)
            )
        except (BadInput, ValueError):
            # The generator never minded what is in a file that it passed over.
            if self._unread[entry.name]:
                return None
            raise

    def _exported(self, entry: Entry, fields: Fields, text: str) -> PostRecord:
        body = Body(self._site, entry, self._context.images, self._context.report)
        author, status, audience = map(fields.text, ["author", "status", "audience"])
        self._context.images.expect(text)
        return PostRecord(
            key=fields.text(EXPORT_KEY),
            source=sources.of_site(fields.text(EXPORT_SITE)),
            is_export=True,
            changed_at=self.generator.time(fields, "updated"),
            title=fields.text("title"),
            body=links.change_addresses(text, body.image),
            author=Person(author, fields.text("author_name")) if author else None,
            date=self.generator.time(fields, "date"),
            category=fields.text("categories"),
            tags=tuple(fields.texts("tags")),
            slug=fields.text("slug"),
            status=status if status in Post.Status.values else self._status(entry, fields),
            audience=audience if audience in Post.Audience.values else "",
            language=named_language(fields.texts("lang", "language")),
            is_page=fields.text("layout") == "page",
            summary=fields.text("summary"),
            cover=body.image(fields.text("cover")) or "",
            old_urls=tuple(fields.texts("aliases")),
            old_slugs=tuple(fields.texts("old_slugs")),
            translation_key=fields.text("translationkey"),
            comments=comment_files.read(self._site.folder, entry.name),
        )

    def _generated(self, entry: Entry, own: Fields, text: str) -> PostRecord:
        site, generator, context = self._site, self.generator, self._context
        own = own.over(own.section("params").without("draft")).over(own.section("taxonomies"))
        fields = generator.with_defaults(entry, own)
        body = Body(site, entry, context.images, context.report)
        date, categories = generator.date(entry, fields), generator.categories(entry, fields)
        urls, doubt = generator.old_urls(entry, fields), ""
        if self._liquid:
            day = generator.spelled_date(entry, fields)
            rendered = self._liquid.render(text, fields, date=day, url="/" + urls[0].lstrip("/"))
            doubt = _("its Liquid could not be run") if rendered is None else ""
            text = text if rendered is None else rendered
        heading, slug = _HEADING.match(text[:2000]), generator.slug(entry, fields)
        author = fields.text("author", "authors") or context.author or _site_author(site)
        # A default image stands for the whole site.
        cover = next((name for name in own.texts(*_COVER_FIELDS) if re.search("[./]", name)), "")
        stored_cover = body.image(cover) or ""
        if links.split_url(cover).netloc and not stored_cover and cover not in text:
            text = f"{links.image('', cover)}\n\n{text}"
        languages = fields.texts("lang", "language") or [generator.language(entry)]
        return PostRecord(
            key=as_key(entry.path),
            key_is_path=True,
            former_key=as_key(site.plain_path(entry)),
            source=site.source,
            title=fields.text("title")
            or (heading[1] or heading[2] if heading else entry.date_and_stem[1]),
            body=body.convert(text, line_breaks=generator.keeps_line_breaks()),
            author=Person(author) if author else None,
            date=date,
            changed_at=generator.change_date(entry, fields) or date,
            category=next(iter(categories), ""),
            tags=(
                *generator.labels(fields, "tags", "tag"),
                *categories[1:],
                *fields.texts("series"),
            ),
            slug=slug,
            status=self._status(entry, fields, doubt),
            language=named_language(languages),
            is_page=entry.is_page or "page" in fields.texts("layout", "type"),
            summary=fields.text("summary", "description", "excerpt", "subtitle"),
            cover=stored_cover,
            old_urls=tuple(urls),
            address=generator.address(entry, fields) if context.mirror else None,
            translation_key=generator.translation_key(entry, fields),
        )

    def _status(self, entry: Entry, fields: Fields, doubt: str = "") -> str:
        words = {word.lower() for word in fields.texts("status", "visibility")}
        encryption = self._site.config.section("encrypt")
        is_private = (
            fields.text("password")
            or any(fields.flag(name) for name in ("private", "hidden", "encrypt"))
            or fields.is_on("hide")
            or words & {"private", "hidden", "protected"}
            or set(encryption.texts("tags")) & set(fields.texts("tags"))
        )
        if is_private:
            return Post.Status.PRIVATE
        if self.generator.is_draft(entry, fields) or words & {"draft", "pending", "trash"}:
            return Post.Status.DRAFT
        if cause := self._unread[entry.name] or self.generator.why_unbuilt(entry, fields) or doubt:
            self._context.report.remark(Remark.DRAFTED, f"{entry.name}: {cause}")
            return Post.Status.DRAFT
        return Post.Status.PUBLISHED


def _is_no_post(site: SourceSite, entry: Entry, fields: Fields, text: str) -> bool:
    """An empty file, a page that the theme fills (the list of tags), or a repository's README."""
    if not text.strip():
        return entry.is_page or not fields
    return entry.is_page and site.generator == "jekyll" and not fields


def _site_author(site: SourceSite) -> str:
    return site.config.text("author") or site.config.section("params").text("author")
