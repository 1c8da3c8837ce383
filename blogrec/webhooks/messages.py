"""The body and the signature of a message, as Standard Webhooks specifies."""

import base64
import hmac
from typing import Any

import orjson
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.site_url import site_url
from blogrec.webhooks import queries
from blogrec.webhooks.models import Delivery, Event


def body_of(delivery: Delivery) -> bytes | None:
    """None if its subject is no longer public."""
    if (data := _data(delivery.event, delivery.subject)) is None:
        return None
    message = {"type": delivery.event, "timestamp": delivery.created_at, "data": data}
    return orjson.dumps(message, option=orjson.OPT_UTC_Z)


def headers_for(delivery: Delivery, body: bytes) -> dict[str, str]:
    name, now = f"msg_{delivery.message_id.hex}", str(int(timezone.now().timestamp()))
    key = base64.b64decode(delivery.webhook.secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{name}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": name,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _data(event: str, subject: int) -> dict[str, Any] | None:
    match event:
        case Event.POST_PUBLISHED | Event.POST_CHANGED:
            return next(map(_post, queries.public_posts().filter(pk=subject).for_reading()), None)
        case Event.COMMENT_CREATED:
            comments = queries.public_comments().filter(pk=subject).with_post()
            return next(map(_comment, comments), None)
        case Event.ACCOUNT_CREATED:
            return _person(queries.registered_accounts().filter(pk=subject).first())
        case Event.POST_REMOVED:
            return {"id": subject}
    return {"url": f"{site_url()}/"}


def _post(post: Post) -> dict[str, Any]:
    fields = ("title", "excerpt", "html", "language", "is_page", "published_at", "revision")
    return {
        **_named(post),
        **{name: getattr(post, name) for name in fields},
        "author": _person(post.author),
        "category": post.category and post.category.name,
        "tags": [tag.name for tag in post.tags.all()],
    }


def _comment(comment: Comment) -> dict[str, Any]:
    return {
        **_named(comment),
        "body": comment.body,
        "author": _person(comment.author),
        "parent": comment.parent_id,
        "post": {**_named(comment.post), "title": comment.post.title},
    }


def _person(user: User | None) -> dict[str, Any] | None:
    return {**_named(user), "username": user.username, "name": user.display_name} if user else None


def _named(row: Post | Comment | User) -> dict[str, Any]:
    return {"id": row.pk, "url": site_url() + row.get_absolute_url()}
