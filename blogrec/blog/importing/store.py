"""Storing imported posts: all of them or none."""

import hashlib
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from django.conf import settings
from django.db import transaction

from blogrec.accounts.importing import ids_of_users
from blogrec.blog.importing.records import PostRecord
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.core.bulk import batches, insert_rows, values_by_key
from blogrec.core.progress import progress
from blogrec.core.slugs import FreeSlugs, slugify

_POSTS_AT_ONCE = 200
_Batch = list[tuple[PostRecord, Post]]


def store_posts(records: Iterable[PostRecord]) -> Counter[str]:
    """Counts posts `added`, `updated` and `unchanged`. A post changes only if its record did."""
    counts: Counter[str] = Counter()
    # Rendering is slow, so it is done first, to a file: the transaction stays short
    # and memory stays flat.
    with tempfile.TemporaryFile(dir=settings.HOME) as spool:
        spooled = 0
        for batch in batches(records, _POSTS_AT_ONCE):
            changed = _rendered(batch)
            counts["unchanged"] += len(batch) - len(changed)
            pickle.dump(changed, spool)
            spooled += 1
        spool.seek(0)
        with transaction.atomic():
            slugs = {model: _free_slugs(model) for model in (Post, Category, Tag)}
            for _ in progress(range(spooled), "Storing", unit="batch"):
                counts += _store(pickle.load(spool), slugs)
    return counts


def create_empty_posts(keys: Sequence[str]) -> None:
    """Placeholders for posts that only events name. Importing the posts later fills them."""
    slugs = _free_slugs(Post)
    rows = [(key, key, slugs.claim(slugify(key) or "post")) for key in keys]
    insert_rows(Post, ["key", "title", "slug"], rows, {"status": Post.Status.PUBLISHED})


def _free_slugs(model: type[Post | Category | Tag]) -> FreeSlugs:
    return FreeSlugs(model.objects.values_list("slug", flat=True))


def _rendered(records: list[PostRecord]) -> _Batch:
    stored = values_by_key(Post.objects.all(), "key", [r.key for r in records], "import_digest")
    changed = []
    for record in records:
        digest = hashlib.blake2b(repr(astuple(record)).encode(), digest_size=16).hexdigest()
        if stored.get(record.key) != digest:
            post = Post(
                key=record.key,
                title=record.title,
                body=record.body,
                status=Post.Status.PUBLISHED,
                published_at=record.date,
                import_digest=digest,
            )
            post.derive_fields()
            changed.append((record, post))
    return changed


def _store(batch: _Batch, slugs: dict[type[Post | Category | Tag], FreeSlugs]) -> Counter[str]:
    authors, _ = ids_of_users(dict.fromkeys(r.author for r, _ in batch if r.author))
    categories = _label_ids(Category, [r.category for r, _ in batch if r.category], slugs[Category])
    tags = _label_ids(Tag, [tag for r, _ in batch for tag in r.tags], slugs[Tag])
    keys = [record.key for record, _ in batch]
    existing = Post.objects.only("key", "slug", "status").in_bulk(keys, field_name="key")
    for record, post in batch:
        post.author_id, post.category_id = (
            authors.get(record.author),
            categories.get(record.category),
        )
        if old := existing.get(record.key):
            # A post that was unpublished here stays so.
            post.pk, post.slug, post.status = old.pk, old.slug, old.status
            post._state.adding = False
            post.save()
            post.tags.clear()
        else:
            post.slug, post.heat = slugs[Post].claim(post.slug_stem()), post.freshness
    Post.objects.bulk_create([post for _, post in batch if post.pk is None], batch_size=20)
    ids = values_by_key(Post.objects.all(), "key", [r.key for r, _ in batch if r.tags])
    links = [(ids[record.key], tags[tag]) for record, _ in batch for tag in record.tags]
    insert_rows(Post.tags.through, ["post", "tag"], links)
    return Counter(added=len(batch) - len(existing), updated=len(existing))


def _label_ids(model: type[Category | Tag], names: list[str], slugs: FreeSlugs) -> dict[str, int]:
    spellings = {Label.fold(name): name for name in reversed(names)}
    known = values_by_key(model.objects.all(), "folded_name", spellings)
    new = [model(name=spellings[key], folded_name=key) for key in sorted(spellings.keys() - known)]
    for label in new:
        label.slug = slugs.claim(label.slug_stem())
    model.objects.bulk_create(new)  # type: ignore[arg-type]
    known |= values_by_key(model.objects.all(), "folded_name", [label.folded_name for label in new])
    return {name: known[Label.fold(name)] for name in names}
