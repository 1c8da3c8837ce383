"""Storing imported posts: all of them or none."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.blog.heat import HEAT
from blogrec.blog.importing import link_unlinked, reload_lists_on_commit, set_change_dates
from blogrec.blog.models import Category, ImageUse, Label, Post, Revision, Tag
from blogrec.core.bulk import insert_instances, insert_rows, values_by_key
from blogrec.core.files import BadInput
from blogrec.core.progress import progress
from blogrec.core.slugs import FreeSlugs
from blogrec.transfer.addresses import Addresses
from blogrec.transfer.authors import Authors, check_chosen
from blogrec.transfer.changes import Change, Planner, folded_labels, post_digest
from blogrec.transfer.comments import store_comments
from blogrec.transfer.images import Images
from blogrec.transfer.mirroring import Mirror
from blogrec.transfer.models import ImportedPost, PostImport
from blogrec.transfer.records import PostRecord
from blogrec.transfer.report import Report, Total

_POSTS_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 4_000_000


def store_posts(
    records: Iterable[PostRecord],
    report: Report | None = None,
    images: Images | None = None,
    authors: Authors | None = None,
    name: str = "",
    places: Mapping[str, str] | None = None,
    mirror: Mirror | None = None,
) -> Report:
    """A stored post changes only if its record did. With a `name`, it can all be taken back."""
    report, authors, now = report or Report(), authors or Authors(), timezone.now()
    planner, addresses = Planner(report, authors), Addresses(report)
    # Rendering is slow, so it is done first, to a file: the transaction stays short
    # and memory stays flat.
    with tempfile.TemporaryFile(dir=settings.HOME) as spool:
        spooled, translations = 0, _Translations()
        for batch in _batches(records):
            changes = planner.changes_of(batch)
            translations.note(changes)
            if mirror:
                mirror.note(changes)
            report.totals.update(kind for record in batch for kind in _kinds(record, now))
            if changes := [c for c in changes if c.post or c.origin or c.has_new_extras]:
                addresses.note(changes)
                pickle.dump(changes, spool)
                spooled += 1
        authors.settle(report)
        if not report.dry_run:
            check_chosen(report)
        spool.seek(0)
        with transaction.atomic():
            added = report.totals[Total.ADDED]
            run = PostImport.objects.create(name=name, added=added) if name and added else None
            writer = _Writer(report, images, authors, addresses, run)
            addresses.start()
            for _batch in progress(range(spooled), "Storing", unit="batch"):
                writer.write(pickle.load(spool))
            addresses.finish(_existing(places or {}, images))
            translations.link()
            if mirror:
                mirror.store()
            set_change_dates(writer.change_dates)
            if spooled:
                reload_lists_on_commit()
            report.totals[Total.USERS] = len(authors.created)
            report.totals[Total.IMAGES] = images.count_new() if images else 0
            if report.dry_run:
                transaction.set_rollback(True)
                return report
            if run:
                run.new_users, report.number = authors.created, run.pk
                run.save()
            if images:
                images.save()
    return report


def _existing(places: Mapping[str, str], images: Images | None) -> dict[str, str]:
    """Without the images that no post came to show."""
    return {
        url: target
        for url, target in places.items()
        if not target.startswith(settings.MEDIA_URL) or (images and images.is_shown(target))
    }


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
        is_draft = record.status in (Post.Status.DRAFT, Post.Status.SUBMITTED)
        yield Total.DRAFTS if is_draft else Total.PRIVATE
    elif record.date and record.date > now:
        yield Total.SCHEDULED


class _Translations:
    """A post's versions may be in different batches, and some of them imported before."""

    def __init__(self) -> None:
        self._keys: dict[str, list[str]] = defaultdict(list)
        self._new: set[str] = set()

    def note(self, changes: list[Change]) -> None:
        for change in changes:
            if name := change.record.translation_key:
                self._keys[name].append(change.key)
                if change.has_new_extras:
                    self._new.add(name)

    def link(self) -> None:
        for name in self._new & self._keys.keys():
            link_unlinked(self._keys[name])


class _Writer:
    def __init__(
        self,
        report: Report,
        images: Images | None,
        authors: Authors,
        addresses: Addresses,
        run: PostImport | None,
    ) -> None:
        self._authors, self._addresses, self._run = authors, addresses, run
        self._totals, self._images = report.totals, images
        self._labels: dict[type[Label], dict[str, int]] = {Category: {}, Tag: {}}
        self._slugs: dict[type[Label], FreeSlugs] = {
            model: FreeSlugs(model.objects.taken_slugs()) for model in (Category, Tag)
        }
        self.change_dates: dict[int, datetime] = {}

    def write(self, changes: list[Change]) -> None:
        writers = [c.record.author for c in changes if c.post and c.takes_author]
        writers += [one.author for c in changes if c.has_new_extras for one in c.record.comments]
        users = self._authors.ids(writers)
        self._write_posts([(change, change.post) for change in changes if change.post], users)
        ids = values_by_key(Post.objects.all(), "key", [change.key for change in changes])
        ImageUse.objects.note({ids[c.key]: c.post for c in changes if c.post and c.takes_text})
        old_ids = [ids[change.key] for change in changes if not change.is_new]
        self._write_tags({ids[c.key]: c.tags for c in changes if c.post and c.takes_text})
        extended = {ids[c.key]: c.record for c in changes if c.has_new_extras}
        self._addresses.write(extended, old_ids)
        dates = {ids[c.key]: c.record.changed_at for c in changes if c.is_new}
        self.change_dates |= {pk: date for pk, date in dates.items() if date}
        keys = {pk: key for key, pk in ids.items()}
        self._totals[Total.COMMENTS] += store_comments(extended, keys, users)
        self._write_origins(changes, ids)

    def _write_posts(self, posts: list[tuple[Change, Post]], users: dict[str, int]) -> None:
        names = [change.category for change, _post in posts if change.takes_text]
        categories = self._label_ids(Category, names)
        for change, post in posts:
            record = change.record
            if change.takes_author and record.author:
                # Only a dry run goes on with an author who has no account yet.
                post.author_id = users.get(record.author.username)
            if change.takes_text:
                post.category_id = categories.get(change.category)
            if self._images:
                self._images.claim(f"{post.cover} {post.body}", post.author_id)
            if post.pk:
                self._rewrite(change, post)
            else:
                post.slug, post.heat = self._addresses.claim(change), post.freshness
        retagged = [post.pk for change, post in posts if post.pk and change.takes_text]
        Post.tags.through.objects.filter(post__in=retagged).delete()
        insert_instances([post for _change, post in posts if not post.pk])

    def _rewrite(self, change: Change, post: Post) -> None:
        stored = Post.objects.filter(pk=post.pk)
        if not stored.select_for_update().filter(revision=post.revision).exists():
            raise BadInput(_("%r was edited during the import. Import again.") % post.title)
        fields = {"author_id", "category_id", *change.changed_fields}
        if fields & {"title", "body"}:
            Revision.objects.keep(post.pk)
        changed = {name: getattr(post, name) for name in fields}
        stored.update(**changed, revision=F("revision") + 1, updated_at=timezone.now())
        stored.update(heat=HEAT)

    def _write_origins(self, changes: list[Change], ids: dict[str, int]) -> None:
        origins = []
        for change in changes:
            if origin := change.origin:
                origin.post_id = ids[change.key]
                if change.is_new:
                    origin.run = self._run
                if change.post and change.is_intact:
                    labels = folded_labels(change.category, change.tags)
                    origin.post_digest = post_digest(change.post, labels)
                origins.append(origin)
        ImportedPost.objects.filter(pk__in=[origin.pk for origin in origins]).delete()
        insert_instances(origins)

    def _write_tags(self, names: dict[int, tuple[str, ...]]) -> None:
        ids = self._label_ids(Tag, [tag for tags in names.values() for tag in tags])
        # Two of a post's tags may have been merged.
        links = dict.fromkeys((pk, ids[tag]) for pk, tags in names.items() for tag in tags)
        insert_rows(Post.tags.through, ["post", "tag"], list(links))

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
