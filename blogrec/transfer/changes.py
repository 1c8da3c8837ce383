"""Working out what records change, and rendering it, before anything is written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.transfer import sources
from blogrec.transfer.authors import Authors
from blogrec.transfer.identity import Matcher, Stored
from blogrec.transfer.models import ImportedPost
from blogrec.transfer.records import Person, PostRecord, digest
from blogrec.transfer.report import Remark, Report, Total

_TEXT_FIELDS = ("title", "body", "is_page", "summary", "cover")


@dataclass
class Change:
    record: PostRecord
    # The post's key here, which is the record's unless that was taken.
    key: str
    # As it will be; None when only comments, old URLs or what is noted of its source are new.
    post: Post | None = None
    # To be stored; None where the file is not the post's source.
    origin: ImportedPost | None = None
    is_new: bool = True
    changed_fields: tuple[str, ...] = ()
    # Whether the post gets the record's text and labels, and the account of its author.
    takes_text: bool = True
    takes_author: bool = True
    has_new_extras: bool = True
    # Nothing but its status was changed here.
    is_intact: bool = True
    # The record's labels as they are called here.
    category: str = ""
    tags: tuple[str, ...] = ()


class Planner:
    def __init__(self, report: Report, authors: Authors) -> None:
        self._report, self._authors, self._matcher = report, authors, Matcher()
        self._own_source = sources.of_site(sources.own_id())
        self._renamed = {model: model.objects.by_old_name() for model in (Category, Tag)}
        # Django builds an instance several times faster from values in order than from names.
        self._blank = list(_values(Post()).values())

    def changes_of(self, records: list[PostRecord]) -> list[Change]:
        """One for each record, in their order."""
        pairs = zip(records, self._matcher.match(records), strict=True)
        changes = [
            self._update(record, stored) if stored else self._addition(record)
            for record, stored in pairs
        ]
        for change in changes:
            change.category, change.tags = self._labels_here(change.record)
        return changes

    def _labels_here(self, record: PostRecord) -> tuple[str, tuple[str, ...]]:
        """A file may still name a label that was renamed or merged."""

        def here(model: type[Category | Tag], name: str) -> str:
            renamed = self._renamed[model]
            return renamed.get(Label.fold(name), name) if renamed else name

        return here(Category, record.category), tuple(here(Tag, tag) for tag in record.tags)

    def _addition(self, record: PostRecord) -> Change:
        post = Post(*self._blank)  # type: ignore[misc]
        post.key, post.chosen_language = self._matcher.free_key(record), record.language
        if post.key != record.key:
            self._report.remark(Remark.REKEYED, f"{record.key} → {post.key}")
        post.status = record.status
        _take_text(post, record)
        with record.rendering():
            post.derive_fields()
        self._authors.note(record, receives=True)
        self._report.totals[Total.ADDED] += 1
        return Change(record, post.key, post, _origin(record))

    def _update(self, record: PostRecord, stored: Stored) -> Change:
        post, before = stored.post, _values(stored.post)
        origin = stored.origin if self._is_source(record, stored) else None
        # An export of the post as it stands holds every edit that was made here.
        is_free = stored.is_placeholder or (
            record.is_export and record.changed_at == post.updated_at
        )
        is_news = not origin or origin.content_digest != record.content_digest()
        is_intact = is_free or bool(origin and not is_edited(post, origin))
        has_same_labels = _labels_of(post) == folded_labels(*self._labels_here(record))
        takes_text = is_news and is_intact
        if takes_text:
            _take_text(post, record)
        is_as_imported = is_free or bool(origin and origin.status == post.status)
        # A text that was edited here may hold what its file never showed.
        may_follow = is_intact or record.status != Post.Status.PUBLISHED
        if is_news and is_as_imported and may_follow and post.status != Post.Status.HELD:
            post.status = record.status
        # A language that was chosen here stays until the file says something new about it.
        if is_free or (origin and record.language != origin.language):
            post.chosen_language = record.language
        with record.rendering():
            post.derive_fields()
        changed = tuple(name for name, value in _values(post).items() if value != before[name])
        moves = self._changes_hands(record, stored, takes_text=takes_text, is_intact=is_intact)
        self._authors.note(record, receives=moves, holder="" if moves else stored.owner)
        is_updated = bool(changed or moves or (takes_text and not has_same_labels))
        is_kept = is_news and not (_has_text(post, record) and (takes_text or has_same_labels))
        is_kept |= is_news and post.status != record.status
        self._count(post, is_updated=is_updated, is_kept=is_kept)

        change = Change(record, post.key, post if is_updated else None, is_new=False)
        change.changed_fields, change.takes_text, change.takes_author = changed, takes_text, moves
        # What a post lacks of its own export's comments and old URLs was removed here.
        change.has_new_extras = stored.is_placeholder or bool(
            origin and origin.extras_digest != record.extras_digest()
        )
        if origin or stored.is_placeholder:
            noted = _next_origin(record, stored, is_taken=is_intact)
            if is_updated or not origin or _values(noted) != _values(origin):
                change.origin, change.is_intact = noted, is_intact
        return change

    def _is_source(self, record: PostRecord, stored: Stored) -> bool:
        """Whether the record is a later state of what the post was imported from."""
        if not (origin := stored.origin):
            return False
        if origin.source == record.source:
            return record.source != self._own_source
        if not record.is_export:
            return not (sources.is_certain(record.source) and sources.is_certain(origin.source))
        is_untouched = not origin.source and stored.post.revision == 1
        is_unnamed = is_untouched or origin.source == sources.UNNAMED_EXPORT
        return is_unnamed and record.source != self._own_source

    def _changes_hands(
        self, record: PostRecord, stored: Stored, *, takes_text: bool, is_intact: bool
    ) -> bool:
        if not record.author:
            return False
        name = record.author.username
        if account := self._authors.chosen.get(name):
            return account != stored.owner and (is_intact or stored.owner == name)
        earlier = stored.origin.author if stored.origin else ""
        return takes_text and name not in (earlier, stored.owner)

    def _count(self, post: Post, *, is_updated: bool, is_kept: bool) -> None:
        name = f"{post.title[:80]} ({post.key})"
        if is_updated:
            self._report.remark(Remark.UPDATED, name)
        if is_kept:
            self._report.remark(Remark.KEPT, name)
        self._report.totals[Total.UPDATED if is_updated else Total.UNCHANGED] += 1


def is_edited(post: Post, origin: ImportedPost) -> bool:
    """Whether its text, date, labels or author were changed here since it was imported."""
    if origin.post_digest:
        return origin.post_digest != post_digest(post, _labels_of(post))
    if post.revision == 1:
        return False
    # The first release noted only the file's digest, which an unedited post gives again.
    links = Post.tags.through.objects.filter(post=post).order_by("pk")
    record = PostRecord(post.key, post.title, status=origin.status, date=post.published_at)
    return (
        origin.content_digest
        != replace(
            record,
            **{name: getattr(post, name) for name in _TEXT_FIELDS},
            author=Person(post.author.username) if post.author else None,
            category=post.category.name if post.category else "",
            tags=tuple(links.values_list("tag__name", flat=True)),
        ).content_digest()
    )


def note_as_draft(post: Post, origin: ImportedPost) -> None:
    """As if its file had last been a draft, so that whatever it says next is news."""
    if not (origin.post_digest or is_edited(post, origin)):
        origin.post_digest = post_digest(post, _labels_of(post))
    origin.status, origin.content_digest = Post.Status.DRAFT, ""
    origin.save()


def post_digest(post: Post, labels: list[str]) -> str:
    date = post.published_at and post.published_at.timestamp()
    return digest(*(getattr(post, name) for name in _TEXT_FIELDS), date, post.author_id, labels)


def _labels_of(post: Post) -> list[str]:
    category = post.category.name if post.category else ""
    return folded_labels(category, (tag.name for tag in post.tags.all()))


def folded_labels(category: str, tags: Iterable[str]) -> list[str]:
    return [Label.fold(category), *sorted(set(map(Label.fold, tags)))]


def _origin(record: PostRecord) -> ImportedPost:
    return ImportedPost(
        source=record.source,
        name=record.key,
        author=record.author.username if record.author else "",
        status=record.status,
        language=record.language,
        content_digest=record.content_digest(),
        extras_digest=record.extras_digest(),
    )


def _next_origin(record: PostRecord, stored: Stored, *, is_taken: bool) -> ImportedPost:
    new, old = _origin(record), stored.origin
    if not old:
        return new
    new.pk, new.run_id, new.post_digest = old.pk, old.run_id, old.post_digest
    new.author = new.author or old.author
    if old.source and not sources.is_certain(new.source):
        new.source = old.source
    if not is_taken:
        # The difference is reported again, until it is settled.
        new.content_digest = old.content_digest
    if stored.post.status != record.status:
        new.status = old.status
    return new


def _values(row: Post | ImportedPost) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def _has_text(post: Post, record: PostRecord) -> bool:
    same = all(getattr(post, name) == getattr(record, name) for name in _TEXT_FIELDS)
    return same and record.date in (None, post.published_at)


def _take_text(post: Post, record: PostRecord) -> None:
    for name in _TEXT_FIELDS:
        setattr(post, name, getattr(record, name))
    post.published_at = record.date or post.published_at
    post.audience = record.audience or post.audience
