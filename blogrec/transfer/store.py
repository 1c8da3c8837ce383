"""Storing imported posts: all of them or none."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from blogrec.accounts.importing import ids_of_users
from blogrec.accounts.models import User
from blogrec.blog.heat import HEAT
from blogrec.blog.importing import keep_old_slugs, link_unlinked, reload_lists_on_commit
from blogrec.blog.models import Category, Label, Post, Revision, Tag, taken_slugs
from blogrec.core.bulk import insert_instances, insert_rows, values_by_key
from blogrec.core.markdown.detection import detect_language
from blogrec.core.progress import progress
from blogrec.core.slugs import FreeSlugs
from blogrec.transfer import old_urls
from blogrec.transfer.changes import Change, changes_of
from blogrec.transfer.comments import store_comments
from blogrec.transfer.images import Images
from blogrec.transfer.models import ImportedPost, Redirect
from blogrec.transfer.records import PostRecord
from blogrec.transfer.report import Remark, Report, Total

_POSTS_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 4_000_000


def store_posts(
    records: Iterable[PostRecord], report: Report | None = None, images: Images | None = None
) -> Report:
    """A stored post changes only if its record did."""
    report, now = report or Report(), timezone.now()
    # Rendering is slow, so it is done first, to a file: the transaction stays short
    # and memory stays flat.
    with tempfile.TemporaryFile(dir=settings.HOME) as spool:
        spooled, translations = 0, _Translations()
        for batch in _batches(records):
            changes = changes_of(batch)
            translations.note(batch, changes)
            report.totals.update(kind for record in batch for kind in _kinds(record, now))
            changed = sum(bool(change.post) or change.is_relabelled for change in changes)
            report.totals[Total.UNCHANGED] += len(batch) - changed
            if changes:
                pickle.dump(changes, spool)
                spooled += 1
        spool.seek(0)
        with transaction.atomic():
            writer = _Writer(report, images)
            for _ in progress(range(spooled), "Storing", unit="batch"):
                writer.write(pickle.load(spool))
            writer.write_old_slugs()
            translations.link()
            if spooled:
                reload_lists_on_commit()
            report.totals[Total.IMAGES] = images.count_new() if images else 0
            if report.dry_run:
                transaction.set_rollback(True)
            elif images:
                images.save()
    return report


def _batches(records: Iterable[PostRecord]) -> Iterator[list[PostRecord]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.body)
        if len(batch) == _POSTS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def _kinds(record: PostRecord, now: datetime) -> Iterator[Total]:
    if record.is_page:
        yield Total.PAGES
    if record.status != Post.Status.PUBLISHED:
        yield Total.DRAFTS if record.status == Post.Status.DRAFT else Total.PRIVATE
    elif record.date and record.date > now:
        yield Total.SCHEDULED


class _Translations:
    """A post's versions may be in different batches, and some of them imported before."""

    def __init__(self) -> None:
        self._keys: dict[str, list[str]] = defaultdict(list)
        self._new: set[str] = set()

    def note(self, records: list[PostRecord], changes: list[Change]) -> None:
        for record in records:
            if record.translation_key:
                self._keys[record.translation_key].append(record.key)
        self._new.update(c.record.translation_key for c in changes if c.has_new_extras)

    def link(self) -> None:
        for name in self._new & self._keys.keys():
            link_unlinked(self._keys[name])


class _Writer:
    def __init__(self, report: Report, images: Images | None) -> None:
        self._report, self._totals, self._images = report, report.totals, images
        self._labels: dict[type[Label], dict[str, int]] = {Category: {}, Tag: {}}
        self._slugs: dict[type[Post | Label], FreeSlugs] = {
            model: FreeSlugs(model.objects.values_list("slug", flat=True))
            for model in (Category, Tag)
        }
        self._slugs[Post] = FreeSlugs(taken_slugs())
        self._old_slugs: list[tuple[int, str]] = []

    def write(self, changes: list[Change]) -> None:
        users = self._user_ids(changes)
        self._write_posts([(change, change.post) for change in changes if change.post], users)
        ids = values_by_key(Post.objects.all(), "key", [change.record.key for change in changes])
        self._write_tags({ids[c.record.key]: c.record for c in changes if c.post})
        self._write_languages(
            {ids[c.record.key]: c.record.language for c in changes if c.is_relabelled}
        )
        extended = {ids[c.record.key]: c.record for c in changes if c.has_new_extras}
        old_ids = [change.post_id for change in changes if change.post_id]
        self._write_redirects(extended, old_ids)
        self._old_slugs += [(pk, slug) for pk, r in extended.items() for slug in r.old_slugs]
        self._totals[Total.COMMENTS] += store_comments(extended, users)
        ImportedPost.objects.filter(pk__in=old_ids).delete()
        origins = [
            (ids[r.key], r.status, r.language, r.content_digest(), r.extras_digest())
            for r in (change.record for change in changes)
        ]
        columns = ["post", "status", "language", "content_digest", "extras_digest"]
        insert_rows(ImportedPost, columns, origins)

    def write_old_slugs(self) -> None:
        """Last, so that none takes the address of a post that comes later in the import."""
        keep_old_slugs(self._old_slugs)

    def _user_ids(self, changes: list[Change]) -> dict[str, int]:
        writers = [c.record.author for c in changes if c.post]
        writers += [one.author for c in changes if c.has_new_extras for one in c.record.comments]
        people = {person.username: person for person in writers if person}
        ids, created = ids_of_users(people)
        # An account that exists keeps its address, to which a password reset would go.
        for person in (people[name] for name in created):
            if person.nickname or person.email:
                details = {"nickname": person.nickname[:50], "email": person.email[:254]}
                User.objects.filter(pk=ids[person.username]).update(**details)
        self._totals[Total.USERS] += len(created)
        return ids

    def _write_posts(self, posts: list[tuple[Change, Post]], users: dict[str, int]) -> None:
        categories = self._label_ids(Category, [change.record.category for change, _ in posts])
        for change, post in posts:
            record = change.record
            post.author_id = users[record.author.username] if record.author else post.author_id
            post.category_id = categories.get(record.category)
            if self._images:
                self._images.claim(f"{post.cover} {post.body}", post.author_id)
            if post.pk:
                stored = Post.objects.filter(pk=post.pk)
                changed = {name: getattr(post, name) for name in change.changed_fields}
                if changed.keys() & {"title", "body"}:
                    stored.select_for_update().exists()
                    Revision.objects.keep(post.pk)
                stored.update(**changed, revision=F("revision") + 1, updated_at=timezone.now())
                stored.update(heat=HEAT)
            else:
                post.slug, post.heat = self._slugs[Post].claim(record.slug), post.freshness
                if post.slug != record.slug:
                    self._report.remark(Remark.RENAMED, post.slug)
            self._totals[Total.UPDATED if post.pk else Total.ADDED] += 1
        Post.tags.through.objects.filter(
            post__in=[post.pk for _, post in posts if post.pk]
        ).delete()
        insert_instances([post for _, post in posts if not post.pk])

    def _write_languages(self, languages: dict[int, str]) -> None:
        """The text stays, since it may have been edited here."""
        for post in Post.objects.filter(pk__in=languages).only("title", "html"):
            chosen = languages[post.pk]
            Post.objects.filter(pk=post.pk).update(
                chosen_language=chosen,
                language=chosen or detect_language(post.title, post.html),
                revision=F("revision") + 1,
                updated_at=timezone.now(),
            )
        self._totals[Total.UPDATED] += len(languages)

    def _write_tags(self, records: dict[int, PostRecord]) -> None:
        tags = self._label_ids(Tag, [tag for record in records.values() for tag in record.tags])
        links = [(pk, tags[tag]) for pk, record in records.items() for tag in record.tags]
        insert_rows(Post.tags.through, ["post", "tag"], links)

    def _write_redirects(self, records: dict[int, PostRecord], old_ids: list[int]) -> None:
        stored = set(Redirect.objects.filter(post__in=old_ids).values_list("post", "path"))
        new = [
            (pk, path, old_urls.fingerprint(path))
            for pk, record in records.items()
            for path in record.old_urls
            if (pk, path) not in stored
        ]
        insert_rows(Redirect, ["post", "path", "fingerprint"], new)
        self._totals[Total.REDIRECTS] += len(new)

    def _label_ids(self, model: type[Category | Tag], names: list[str]) -> dict[str, int]:
        ids = self._labels[model]
        folded = {
            name: Label.fold(name) for name in dict.fromkeys(names) if name and name not in ids
        }
        spellings = {key: name for name, key in reversed(folded.items())}
        known = values_by_key(model.objects.all(), "folded_name", spellings)
        missing = sorted(spellings.keys() - known)
        new = [model(name=spellings[key], folded_name=key) for key in missing]
        for label in new:
            label.slug = self._slugs[model].claim(label.slug_stem())
        insert_instances(new)
        known |= values_by_key(model.objects.all(), "folded_name", missing)
        ids.update((name, known[key]) for name, key in folded.items())
        return ids
