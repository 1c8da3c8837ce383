from typing import Any

from blogrec.blog.models import Category, Tag
from blogrec.core.bulk import batches
from blogrec.transfer.changes import folded_labels, is_edited, post_digest
from blogrec.transfer.models import ImportedPost


def keep_unedited(old: Category | Tag, new: Category | Tag, **_: Any) -> None:
    """Renaming or merging a label is no edit of its posts, so their files still update them."""

    def name(label: Category | Tag | None) -> str:
        return new.name if label == old else label.name if label else ""

    for ids in batches(list(old.posts.values_list("pk", flat=True)), 200):
        origins = ImportedPost.objects.filter(post__in=ids).select_related("post__category")
        origins = origins.prefetch_related("post__tags").defer("post__html", "post__toc")
        intact = [origin for origin in origins if not is_edited(origin.post, origin)]
        for origin in intact:
            labels = folded_labels(name(origin.post.category), map(name, origin.post.tags.all()))
            origin.post_digest = post_digest(origin.post, labels)
        ImportedPost.objects.bulk_update(intact, ["post_digest"])
