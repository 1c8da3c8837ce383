"""An exported post's comments, in a JSON file beside it."""

import posixpath
from collections.abc import Iterable
from typing import Any

import orjson
from django.utils.translation import gettext as _

from blogrec.core.files import BadInput
from blogrec.core.times import TimeReader
from blogrec.transfer.folders import Folder
from blogrec.transfer.records import CommentRecord, Person

MAX_BYTES = 64 * 2**20


def name_beside(post_name: str) -> str:
    return f"{posixpath.splitext(post_name)[0]}.comments.json"


def written(comments: Iterable[CommentRecord]) -> bytes:
    entries = [
        {
            "id": comment.id,
            "parent": comment.parent,
            "user": comment.author.username if comment.author else "",
            "name": comment.author.nickname if comment.author else comment.guest_name,
            "date": comment.date,
            "approved": comment.is_approved,
            "text": comment.body,
        }
        for comment in comments
    ]
    return orjson.dumps(entries, option=orjson.OPT_INDENT_2)


def read(folder: Folder, post_name: str) -> tuple[CommentRecord, ...]:
    if (name := name_beside(post_name)) not in folder:
        return ()
    with folder.blaming(name):
        try:
            return tuple(map(_comment, orjson.loads(folder.read(name, MAX_BYTES))))
        except (ValueError, LookupError, TypeError) as error:
            cause = _("these are not exported comments (%s).") % error
            raise BadInput(cause, line=getattr(error, "lineno", None)) from None


def _comment(entry: dict[str, Any]) -> CommentRecord:
    user, name = str(entry["user"]), str(entry["name"])
    return CommentRecord(
        id=str(entry["id"]),
        parent=str(entry["parent"]),
        author=Person(user, name) if user else None,
        guest_name="" if user else name,
        body=str(entry["text"]),
        date=TimeReader().read(str(entry["date"])),
        is_approved=entry["approved"] is True,
    )
