"""Storing imported comments, with no notifications and no review."""

from django.utils import timezone

from blogrec.comments.models import GUEST_NAME_LENGTH, Comment, recount
from blogrec.core.bulk import insert_instances, values_by_key
from blogrec.transfer.records import CommentRecord, PostRecord, digest


def store_comments(
    posts: dict[int, PostRecord], keys: dict[int, str], users: dict[str, int]
) -> int:
    """Add the comments that the posts with these ids lack, and count them."""
    posts = {pk: record for pk, record in posts.items() if record.comments}
    stored = Comment.objects.filter(post__in=posts)
    ids = {key: pk for key, pk in stored.values_list("import_key", "pk") if key}
    # An export from this very site holds comments that were never imported. They are
    # known by their time, with their number or their text.
    facts = stored.values_list("post", "created_at", "body", "pk")
    by_facts = {
        (post, time, sign): pk for post, time, body, pk in facts for sign in (body, str(pk))
    }
    new: dict[str, Comment] = {}
    parents: dict[str, str] = {}
    for post_id, post in posts.items():
        # Taken in the order of their numbers, replies cannot form a circle.
        earlier: dict[str, str] = {}
        for record in sorted(post.comments, key=lambda one: (len(one.id), one.id)):
            if record.id in earlier:
                continue
            comment = _comment(post_id, post, record, users)
            key = comment.import_key = digest(keys[post_id], record.id, record.date)
            for sign in (record.id, record.body):
                if same := by_facts.get((post_id, comment.created_at, sign)):
                    ids.setdefault(key, same)
            if key not in ids:
                with post.rendering():
                    comment.derive_fields()
                new[key] = comment
                if record.parent in earlier:
                    parents[key] = earlier[record.parent]
            earlier[record.id] = key
    if not new:
        return 0
    insert_instances(list(new.values()))
    ids |= values_by_key(stored, "import_key", new)
    replies = [Comment(pk=ids[key], parent_id=ids[parent]) for key, parent in parents.items()]
    Comment.objects.bulk_update(replies, ["parent"], batch_size=100)
    recount(list(posts))
    return len(new)


def _comment(
    post_id: int, post: PostRecord, record: CommentRecord, users: dict[str, int]
) -> Comment:
    author = record.author
    author_id = users.get(author.username) if author else None
    name = record.guest_name or (author.nickname or author.username if author else "")
    return Comment(
        post_id=post_id,
        author_id=author_id,
        guest_name="" if author_id else name[:GUEST_NAME_LENGTH],
        status=Comment.Status.PUBLISHED if record.is_approved else Comment.Status.HELD,
        created_at=record.date or post.date or timezone.now(),
        body=record.body,
    )
