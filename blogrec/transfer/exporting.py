"""Posts as a zip archive of Markdown with front matter, which imports again unchanged."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import yaml
from django.db.models import Prefetch, QuerySet

from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.bulk import batches
from blogrec.core.images import stored_image_path
from blogrec.core.progress import progress
from blogrec.core.slugs import FreeSlugs
from blogrec.transfer import comment_files, sources
from blogrec.transfer.markup.links import change_addresses
from blogrec.transfer.records import EXPORT_KEY, EXPORT_SITE, CommentRecord, Person

_POSTS_AT_ONCE = 50


def export_posts(file: IO[bytes], posts: QuerySet[Post], *, held_comments: bool = False) -> int:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        return write_posts(archive, posts, held_comments=held_comments)


def write_posts(
    archive: zipfile.ZipFile,
    posts: QuerySet[Post],
    folder: str = "",
    *,
    held_comments: bool = False,
) -> int:
    """Add posts/, pages/ and images/ under the archive's `folder`, and count the posts."""
    prefix = f"{folder.rstrip('/')}/" if folder else ""
    written_images: set[str] = set()
    # Slugs that differ only in case would be one file on Windows and macOS.
    file_names = FreeSlugs([])
    translation_keys: dict[int, str] = {}

    def add_image(url: str) -> str | None:
        if not (path := stored_image_path(url)):
            return None
        name = f"images/{path.parent.name}{path.name}"
        if name not in written_images:
            written_images.add(name)
            archive.writestr(prefix + name, path.read_bytes(), zipfile.ZIP_STORED)
        return f"../{name}"

    count = 0
    for post in _loaded(posts, held_comments):
        # File systems allow a name 255 bytes, and importers pass over hidden files.
        stem = post.slug.lower().encode()[:200].decode(errors="ignore")
        stem = file_names.claim(re.sub(r"^[._]+", "", stem) or "post")
        name = f"{prefix}{'pages' if post.is_page else 'posts'}/{stem}.md"
        fields = _fields(post) | {"cover": add_image(post.cover)}
        if group := post.translation_group:
            # Hugo's name for it. A group's number means nothing outside this site.
            fields["translationKey"] = translation_keys.setdefault(group, post.key)
        present = {field: value for field, value in fields.items() if value}
        head = yaml.safe_dump(present, allow_unicode=True, sort_keys=False, width=10**6)
        archive.writestr(name, f"---\n{head}---\n{change_addresses(post.body, add_image)}")
        if comments := [_comment(comment) for comment in post.comments.all()]:
            archive.writestr(comment_files.name_beside(name), comment_files.written(comments))
        count += 1
    return count


def _loaded(posts: QuerySet[Post], held_comments: bool) -> Iterator[Post]:
    kept = Comment.objects.public()
    if held_comments:
        kept |= Comment.objects.filter(status=Comment.Status.HELD)
    comments = Prefetch("comments", kept.select_related("author").order_by("pk"))
    whole = Post.objects.select_related("author", "category").defer("html", "toc").order_by("pk")
    ids = list(posts.order_by("pk").values_list("pk", flat=True))
    for batch in batches(progress(ids, "Exporting", unit="post"), _POSTS_AT_ONCE):
        related = ("tags", "redirects", "old_slugs", comments)
        yield from whole.filter(pk__in=batch).prefetch_related(*related)


def _fields(post: Post) -> dict[str, Any]:
    is_public = post.status == Post.Status.PUBLISHED and (not post.author or post.author.is_active)
    status = Post.Status.HELD.value if post.status == Post.Status.PUBLISHED else post.status
    return {
        "title": post.title,
        "slug": post.slug,
        "date": post.published_at and post.published_at.isoformat(),
        "updated": post.updated_at.isoformat(),
        "author": post.author and post.author.username,
        "author_name": post.author and post.author.nickname,
        "categories": post.category and [post.category.name],
        "tags": [tag.name for tag in post.tags.all()],
        "summary": post.summary,
        "lang": str(post.chosen_language),
        "layout": post.is_page and "page",
        # Other generators know only drafts, and must not publish private posts either.
        "draft": not is_public,
        "status": not is_public and status,
        "audience": post.audience not in (post.status, Post.Audience.EVERYONE)
        and str(post.audience),
        "aliases": sorted(redirect.path for redirect in post.redirects.all()),
        "old_slugs": [old.slug for old in post.old_slugs.all()],
        EXPORT_KEY: post.key,
        EXPORT_SITE: sources.own_id(),
    }


def _comment(comment: Comment) -> CommentRecord:
    author = comment.author
    return CommentRecord(
        id=str(comment.pk),
        parent=str(comment.parent_id or ""),
        author=Person(author.username, author.nickname) if author else None,
        guest_name=comment.guest_name,
        body=comment.body,
        date=comment.created_at,
        is_approved=not comment.is_held,
    )
