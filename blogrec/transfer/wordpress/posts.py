"""Posts, pages and comments from a WordPress export (WXR)."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import quote, unquote

from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.core.progress import progress
from blogrec.core.slugs import slugify
from blogrec.transfer import sources
from blogrec.transfer.context import Context
from blogrec.transfer.folders import Folder
from blogrec.transfer.markup import html, links
from blogrec.transfer.records import CommentRecord, Person, PostRecord, as_key, named_language
from blogrec.transfer.report import Remark
from blogrec.transfer.wordpress import content
from blogrec.transfer.wordpress.xml import Element, channel_elements

_STATUSES = {
    "publish": Post.Status.PUBLISHED,
    "future": Post.Status.PUBLISHED,
    "private": Post.Status.PRIVATE,
}
_TYPES = ("post", "page")
_SHOWN_COMMENTS = ("", "comment", "pingback", "trackback", "pings", "webmention")
_LABEL_KINDS = {"category": "category", "post_tag": "tag"}
_NO_CATEGORY = ("Uncategorized", "未分类")


class Export:
    """One site's export, which WordPress may have split over several files."""

    def __init__(self, folder: Folder, names: Sequence[str], context: Context) -> None:
        self._folder, self._names, self._context = folder, names, context
        self._site = ""
        self._people: dict[str, Person] = {}
        self._people_by_id: dict[str, Person] = {}
        self._attachments: dict[str, str] = {}
        self._attached_to: defaultdict[str, list[str]] = defaultdict(list)
        self._links: set[str] = set()
        self._post_count = 0
        # Uploads are filed by year and month, under whatever folders an archive adds.
        self._uploads = {"/".join(name.split("/")[-3:]): name for name in folder.names()}

    def read_posts(self) -> Iterator[PostRecord]:
        # A post may come before the attachments and posts that it refers to.
        for name in self._names:
            with self._folder.open(name) as file:
                for element in channel_elements(file):
                    self._survey(element)
        yield from progress(self._records(), "Reading", total=self._post_count, unit="post")

    @cached_property
    def _source(self) -> str:
        return sources.of_blog(self._site, self._folder.path)

    def _survey(self, element: Element) -> None:
        if element.name in ("link", "base_blog_url") and element.text.strip():
            self._site = _without_scheme(element.text.strip())
        elif element.name == "author" and (login := element["author_login"]):
            person = Person(
                login, html.to_text(element["author_display_name"]), element["author_email"]
            )
            self._people[login] = self._people_by_id[element["author_id"]] = person
        elif element.name == "category" and (name := html.to_text(element["cat_name"])):
            self._note_label("category", element["category_nicename"], name)
            self._context.places[f"/cat/{element['term_id']}"] = f"/category/{quote(name, '')}"
        elif element["post_type"] == "attachment":
            address = element["attachment_url"] or element["guid"]
            self._attachments[element["post_id"]] = address
            self._attached_to[element["post_parent"]].append(address)
        elif element["post_type"] in _TYPES:
            self._links.add(_without_scheme(element["link"]))
            self._post_count += 1
            for term in element.all("category"):
                if kind := _LABEL_KINDS.get(term.attributes.get("domain", "")):
                    self._note_label(
                        kind, term.attributes.get("nicename", ""), html.to_text(term.text)
                    )

    def _note_label(self, kind: str, slug: str, name: str) -> None:
        if slug and slugify(unquote(slug)) != slugify(name):
            self._context.places[f"/{kind}/{slug}"] = f"/{kind}/{quote(name, '')}"

    def _records(self) -> Iterator[PostRecord]:
        seen: dict[str, str] = {}
        for name in self._names:
            with self._folder.open(name) as file:
                for item in channel_elements(file):
                    if item.name != "item" or self._is_skipped(item):
                        continue
                    try:
                        record = self._record(item)
                        if record.key not in seen:
                            yield record
                        elif seen[record.key] != record.title:
                            raise ValueError(_("another post has the id %s.") % item["post_id"])
                        seen[record.key] = record.title
                    except (ValueError, BadInput) as error:
                        raise BadInput(str(error), line=item.line) from None

    def _is_skipped(self, item: Element) -> bool:
        kind, status = item["post_type"], item["status"]
        if kind in _TYPES and status not in ("trash", "auto-draft"):
            return False
        if kind != "attachment":
            self._context.report.remark(Remark.SKIPPED, status if kind in _TYPES else kind)
        return True

    def _record(self, item: Element) -> PostRecord:
        post_id = item["post_id"]
        key = as_key(f"{self._site}:{post_id or item['guid'] or item['link'] or item['title']}")
        meta = [(entry["meta_key"], entry["meta_value"]) for entry in item.all("postmeta")]
        categories = sorted(_terms(item, "category"), key=lambda name: name in _NO_CATEGORY)
        author = item["creator"].strip("<>") or self._context.author
        body, cover = self._body_and_cover(item, dict(meta).get("_thumbnail_id", ""))
        old_slugs = [value for name, value in meta if name == "_wp_old_slug"]
        parent = posixpath.dirname(links.split_url(item["link"]).path.rstrip("/"))
        old_urls = [item["link"], f"/?p={post_id}", *(f"{parent}/{slug}" for slug in old_slugs)]
        status = _STATUSES.get(item["status"], Post.Status.DRAFT)
        return PostRecord(
            key=key,
            source=self._source,
            title=html.to_text(item["title"]) or unquote(item["post_name"]) or f"#{post_id}",
            body=body,
            author=self._people.get(author) or (Person(author) if author else None),
            date=(date := self._time(item, "post_date")),
            changed_at=self._time(item, "post_modified") or date,
            category=next(iter(categories), ""),
            tags=(*_terms(item, "post_tag", "tag"), *categories[1:]),
            slug=unquote(item["post_name"]),
            status=Post.Status.PRIVATE if item["post_password"] else status,
            is_page=item["post_type"] == "page",
            summary=html.to_text(item["excerpt"]),
            cover=cover,
            old_urls=tuple(old_urls),
            language=named_language(_slugs(item, "language")),
            translation_key=next(iter(_slugs(item, "post_translations")), ""),
            comments=tuple(self._comments(item)),
        )

    def _body_and_cover(self, item: Element, cover_id: str) -> tuple[str, str]:
        def gallery(ids: list[str]) -> list[str]:
            chosen = [self._attachments[one] for one in ids if one in self._attachments]
            return chosen if ids else self._attached_to[item["post_id"]]

        body = content.convert(item["encoded"], self._context.report, gallery)
        old_cover = self._attachments.get(cover_id, "")
        cover = self._image(old_cover) or ""
        shown_first = old_cover and not cover and old_cover not in body
        self._context.images.expect(body)
        body = links.change_addresses(body, self._address)
        return f"{links.image('', old_cover)}\n\n{body}" if shown_first else body, cover

    def _address(self, address: str) -> str | None:
        if "://" in address and _without_scheme(address) in self._links:
            # The old domain may not outlive the move, but the path redirects.
            return links.split_url(address)._replace(scheme="", netloc="").geturl() or "/"
        return self._image(address)

    def _image(self, address: str) -> str | None:
        path = unquote(links.split_url(address).path)
        dated = "/".join(path.split("/")[-3:])
        # Exports of the media library hold originals, while posts show sized copies.
        tails = [dated, re.sub(r"-(\d+x\d+|scaled)(?=\.\w+$)", "", dated)]
        beside = [f"{base}{tail}" for tail in tails for base in ("wp-content/uploads/", "uploads/")]
        listed = [self._uploads[tail] for tail in tails if tail in self._uploads]
        url = self._context.images.take(address, self._folder, [*listed, *beside, path.lstrip("/")])
        if url and "/uploads/" in path:
            for tail in tails:
                self._context.places.setdefault(quote(path.removesuffix(dated) + tail), url)
        return url

    def _comments(self, item: Element) -> Iterator[CommentRecord]:
        for comment in item.all("comment"):
            state, user_id = comment["comment_approved"], comment["comment_user_id"]
            # Editors' notes and plugins' records, such as orders', are kept as comments too.
            kind = "" if comment["comment_type"] in _SHOWN_COMMENTS else comment["comment_type"]
            if kind or state not in ("0", "1"):
                self._context.report.remark(Remark.SKIPPED, f"comment ({kind or state})")
                continue
            yield CommentRecord(
                id=comment["comment_id"],
                parent=comment["comment_parent"],
                author=self._people_by_id.get(user_id) if user_id not in ("", "0") else None,
                guest_name=html.to_text(comment["comment_author"]),
                body=html.to_markdown(comment["comment_content"], line_breaks=True),
                date=self._time(comment, "comment_date"),
                is_approved=state == "1",
            )

    def _time(self, element: Element, name: str) -> datetime | None:
        # A draft has only its local time, and zeros for the other.
        local = self._context.times
        for text, times in ((element[f"{name}_gmt"], local.in_zone(UTC)), (element[name], local)):
            if text and not text.startswith(("0000", "-")):
                return times.read(text)
        return None


def _terms(item: Element, *domains: str) -> list[str]:
    terms = item.all("category")
    named = (term.text for term in terms if term.attributes.get("domain", "category") in domains)
    return list(dict.fromkeys(filter(None, map(html.to_text, named))))


def _slugs(item: Element, domain: str) -> list[str]:
    """Of its terms in a taxonomy, such as Polylang's two."""
    terms = (term.attributes for term in item.all("category"))
    return [term.get("nicename", "") for term in terms if term.get("domain") == domain]


def _without_scheme(address: str) -> str:
    return re.sub(r"^https?://(www\.)?", "", address).partition("#")[0].rstrip("/")
