from typing import Any

from blogrec.accounts.models import User
from blogrec.blog.actions import delete_post
from blogrec.comments.actions import delete_comments
from blogrec.comments.models import Comment, recount
from blogrec.core.bulk import batches, with_breaks

_COMMENTS_AT_ONCE = 200


def erase_comments(instance: User, **_: Any) -> None:
    # The newest first, so that a chain of replies leaves no blanks behind on the way.
    own = list(instance.comments.order_by("-pk").values_list("pk", flat=True))
    for ids in with_breaks(batches(own, _COMMENTS_AT_ONCE)):
        delete_comments(Comment.objects.filter(pk__in=ids))


def erase_writing(instance: User, **_: Any) -> None:
    erase_comments(instance)
    for post in with_breaks(list(instance.posts.defer("body", "html", "toc"))):
        delete_post(post)


def recount_on_suspension(
    instance: User, created: bool, update_fields: frozenset[str] | None, **_: Any
) -> None:
    if not created and (update_fields is None or "is_active" in update_fields):
        recount(list(instance.comments.values_list("post", flat=True).distinct()))
