"""Posts from a folder of Markdown."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from blogrec.blog.actions import split_tags
from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.core.progress import progress
from blogrec.transfer import comment_files, sources
from blogrec.transfer.context import Context
from blogrec.transfer.markdown import front_matter, permalinks
from blogrec.transfer.markdown.body import Body
from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry, Site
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

_COVER_FIELDS = (
    *("cover", "cover_image", "featured_image", "featuredimage", "feature_image", "image"),
    *("images", "thumbnail", "banner", "banner_img", "index_img", "top_img", "header-img"),
)
_HEADING = re.compile(r"\s*(?:# +(.+?)[ #]*|(\S.*)\n=+ *)(?:\n|\Z)")


def read_posts(site: Site, context: Context) -> Iterator[PostRecord]:
    with suppress(ValueError, KeyError, OSError):
        context = replace(
            context, times=context.times.in_zone(ZoneInfo(site.config.text("timezone")))
        )
    for name in site.skipped:
        context.report.remark(Remark.SKIPPED, name)
    cascades = _cascades(site)
    keys: set[str] = set()
    for entry in progress(site.entries, "Reading", unit="post"):
        with site.folder.blaming(entry.name):
            fields, text = front_matter.split(site.read(entry.name))
            for folder, defaults in cascades:
                fields = fields.over(defaults) if entry.name.startswith(folder) else fields
            if not fields.text(EXPORT_KEY) and _is_no_post(site, entry, fields, text):
                context.report.remark(Remark.SKIPPED, entry.name)
                continue
            read = _exported if fields.text(EXPORT_KEY) else _generated
            try:
                record = read(site, entry, fields, text, context)
                if record.key in keys:
                    record = replace(record, key=as_key(entry.name.removeprefix(site.root)))
            except ValueError as error:
                raise BadInput(str(error)) from None
        keys.add(record.key)
        yield record


def _cascades(site: Site) -> list[tuple[str, Fields]]:
    """The fields that Hugo's section files hand down, from the innermost section."""
    found = []
    for entry in site.entries:
        if posixpath.basename(entry.name).startswith("_index."):
            with site.folder.blaming(entry.name):
                cascade = front_matter.split(site.read(entry.name))[0].section("cascade")
            if cascade:
                found.append((entry.name.rpartition("_index.")[0], cascade))
    return sorted(found, key=lambda pair: -len(pair[0]))


def _is_no_post(site: Site, entry: Entry, fields: Fields, text: str) -> bool:
    """An empty file, a page that the theme fills (the list of tags), or a repository's README."""
    if not text.strip():
        return entry.is_page or not fields
    return entry.is_page and site.generator == "jekyll" and not fields


def _exported(site: Site, entry: Entry, fields: Fields, text: str, context: Context) -> PostRecord:
    body = Body(site, entry, context.images, context.report)
    author, status, audience = map(fields.text, ["author", "status", "audience"])
    return PostRecord(
        key=fields.text(EXPORT_KEY),
        source=sources.of_site(fields.text(EXPORT_SITE)),
        is_export=True,
        changed_at=_time(fields, "updated", context),
        title=fields.text("title"),
        body=links.change_addresses(text, body.image),
        author=Person(author, fields.text("author_name")) if author else None,
        date=_time(fields, "date", context),
        category=fields.text("categories"),
        tags=tuple(fields.texts("tags")),
        slug=fields.text("slug"),
        status=status if status in Post.Status.values else _status(site, entry, fields, context),
        audience=audience if audience in Post.Audience.values else "",
        language=named_language(fields.texts("lang", "language")),
        is_page=fields.text("layout") == "page",
        summary=fields.text("summary"),
        cover=body.image(fields.text("cover")) or "",
        old_urls=tuple(fields.texts("aliases")),
        old_slugs=tuple(fields.texts("old_slugs")),
        translation_key=fields.text("translationkey"),
        comments=comment_files.read(site.folder, entry.name),
    )


def _generated(site: Site, entry: Entry, fields: Fields, text: str, context: Context) -> PostRecord:
    fields = fields.over(fields.section("params")).over(fields.section("taxonomies"))
    body = Body(site, entry, context.images, context.report)
    named_date, stem = entry.date_and_stem
    date_fields = ("publishdate", "pubdate", "date", "created")
    date_field = next((name for name in date_fields if fields.text(name)), "date")
    fields = fields if fields.text(date_field) else Fields({"date": named_date}).over(fields)
    categories = [*entry.categories, *_labels(site, fields, "categories", "category")]
    heading = _HEADING.match(text[:2000])
    author = fields.text("author", "authors") or context.author or _site_author(site)
    cover = next((name for name in fields.texts(*_COVER_FIELDS) if re.search("[./]", name)), "")
    stored_cover = body.image(cover) or ""
    if links.split_url(cover).netloc and not stored_cover and cover not in text:
        text = f"{links.image('', cover)}\n\n{text}"
    url_date = fields.text("date", date_field)
    return PostRecord(
        key=as_key(entry.path),
        key_is_path=True,
        source=site.source,
        title=fields.text("title") or (heading[1] or heading[2] if heading else stem),
        body=body.convert(text),
        author=Person(author) if author else None,
        date=_time(fields, date_field, context),
        category=next(iter(categories), ""),
        tags=(*_labels(site, fields, "tags", "tag"), *categories[1:], *fields.texts("series")),
        slug=fields.text("slug", "urlname") or stem,
        status=_status(site, entry, fields, context),
        language=named_language(fields.texts("lang", "language")),
        is_page=entry.is_page or "page" in fields.texts("layout", "type"),
        summary=fields.text("summary", "description", "excerpt", "subtitle"),
        cover=stored_cover,
        old_urls=tuple(permalinks.old_urls(site, entry, fields, url_date, categories)),
    )


def _site_author(site: Site) -> str:
    return site.config.text("author") or site.config.section("params").text("author")


def _labels(site: Site, fields: Fields, plural: str, singular: str) -> list[str]:
    labels = fields.texts(plural, singular)
    if fields.is_list(plural) or fields.is_list(singular):
        return labels
    labels = [label.strip() for text in labels for label in split_tags(text) if label.strip()]
    if site.generator == "jekyll" and len(labels) == 1 and fields.text(plural):
        return labels[0].split()
    return labels


def _time(fields: Fields, name: str, context: Context) -> datetime | None:
    # Hugo writes the year 1 for no date.
    if not (text := fields.text(name)) or text.startswith("0001-"):
        return None
    try:
        return context.times.read(text)
    except ValueError as error:
        raise fields.refusal(name, str(error)) from None


def _status(site: Site, entry: Entry, fields: Fields, context: Context) -> str:
    words = {word.lower() for word in fields.texts("status", "visibility")}
    locked_tags = site.config.section("encrypt").texts("tags")
    if (
        fields.text("password")
        or any(fields.flag(name) for name in ("private", "hidden", "encrypt"))
        or words & {"private", "hidden", "protected"}
        or set(locked_tags) & set(fields.texts("tags"))
    ):
        return Post.Status.PRIVATE
    expiry = _time(fields, "expirydate", context)
    builds = fields.section("build").over(fields.section("_build"))
    is_unpublished = (
        entry.is_draft
        or fields.flag("draft")
        or fields.flag("headless")
        or fields.text("published").lower() in ("false", "no", "off", "0")
        or fields.text("publish").lower() == "false"
        or builds.text("render").lower() in ("never", "false")
        or words & {"draft", "pending", "trash"}
        or (expiry and expiry < timezone.now())
    )
    return Post.Status.DRAFT if is_unpublished else Post.Status.PUBLISHED
