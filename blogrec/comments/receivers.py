from typing import Any

from blogrec.accounts.models import User
from blogrec.comments.actions import delete_comments
from blogrec.comments.models import recount


def erase_comments(instance: User, **_: Any) -> None:
    delete_comments(instance.comments.all())


def recount_on_suspension(
    instance: User, created: bool, update_fields: frozenset[str] | None, **_: Any
) -> None:
    if not created and (update_fields is None or "is_active" in update_fields):
        recount(list(instance.comments.values_list("post", flat=True).distinct()))
