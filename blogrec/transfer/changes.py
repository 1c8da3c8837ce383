"""Working out what records change, and rendering it, before anything is written."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F

from blogrec.blog.models import Label, Post
from blogrec.core.bulk import values_by_key
from blogrec.transfer.models import ImportedPost
from blogrec.transfer.records import PostRecord, digest


@dataclass
class Change:
    record: PostRecord
    # Of the stored post, if there is one.
    post_id: int | None = None
    # Rendered; None when only comments, old URLs or the language are new.
    post: Post | None = None
    changed_fields: tuple[str, ...] = ()
    has_new_extras: bool = True
    # The file names another language than before, and its post is otherwise the same.
    is_relabelled: bool = False


def changes_of(records: list[PostRecord]) -> list[Change]:
    """Records that were imported before, as they are, give no change."""
    ids = values_by_key(Post.objects.all(), "key", [record.key for record in records])
    origins = ImportedPost.objects.in_bulk(ids.values())
    known = {key: origins[pk] for key, pk in ids.items() if pk in origins}
    # Django builds an instance several times faster from values in order than from names.
    blank = list(_values(Post()).values())
    changes, differing = [], []
    for record in records:
        origin = known.get(record.key)
        if record.key not in ids:
            post = Post(*blank)  # type: ignore[misc]
            post.chosen_language = record.language
            changes.append(Change(record, post=_render(post, record, record.status)))
        elif not origin or origin.content_digest != record.content_digest():
            differing.append(record)
        else:
            change = Change(record, origin.pk, is_relabelled=origin.language != record.language)
            change.has_new_extras = origin.extras_digest != record.extras_digest()
            if change.is_relabelled or change.has_new_extras:
                changes.append(change)
    posts = Post.objects.select_related("category").prefetch_related("tags")
    posts = posts.annotate(author_name=F("author__username"))
    stored = posts.in_bulk([record.key for record in differing], field_name="key")
    renamed = []
    for record in differing:
        if record.key_is_path and _is_another_post(record, stored[record.key]):
            record.key += f"~{digest(_author_name(record), record.date)[:8]}"
            record.key_is_path = False
            renamed.append(record)
        else:
            changes.append(_update(record, stored[record.key], known.get(record.key)))
    return changes + changes_of(renamed) if renamed else changes


def _author_name(record: PostRecord) -> str | None:
    return record.author.username if record.author else None


def _is_another_post(record: PostRecord, post: Any) -> bool:
    """Whether two blogs had a file of one name, rather than one blog's file was edited."""
    differs = [
        record.title != post.title,
        record.date != post.published_at,
        record.body != post.body,
    ]
    if record.author and post.author_name and record.author.username != post.author_name:
        return any(differs)
    return all(differs) and bool(post.body)


def _update(record: PostRecord, post: Any, origin: ImportedPost | None) -> Change:
    before = _values(post)
    # Only a file that has just changed its mind can publish what is not public here.
    is_as_imported = origin and origin.status == post.status
    is_held = post.status == Post.Status.HELD
    keeps_status = record.status == Post.Status.PUBLISHED and not is_as_imported
    # A language that was chosen here stays until the file says something new about it.
    if record.language != (origin.language if origin else ""):
        post.chosen_language = record.language
    _render(post, record, post.status if keeps_status or is_held else record.status)
    changed = [name for name, value in _values(post).items() if value != before[name]]
    if record.author and record.author.username != post.author_name:
        changed.append("author_id")
    if Label.fold(record.category) != (post.category.folded_name if post.category else ""):
        changed.append("category_id")
    same_tags = {tag.folded_name for tag in post.tags.all()} == set(map(Label.fold, record.tags))
    new_extras = not origin or origin.extras_digest != record.extras_digest()
    return Change(
        record, post.pk, None if same_tags and not changed else post, tuple(changed), new_extras
    )


def _values(post: Post) -> dict[str, Any]:
    return {field.attname: getattr(post, field.attname) for field in Post._meta.concrete_fields}


def _render(post: Post, record: PostRecord, status: str) -> Post:
    for name in ("key", "title", "body", "is_page", "summary", "cover"):
        setattr(post, name, getattr(record, name))
    post.status, post.published_at = status, record.date or post.published_at
    post.audience = record.audience or post.audience
    with record.rendering():
        post.derive_fields()
    return post
