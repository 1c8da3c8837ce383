from typing import Any

from blogrec.blog.models import Category, Tag
from blogrec.follows.models import Follow, field_of


def move_follows(old: Category | Tag, new: Category | Tag, **_: Any) -> None:
    """Those who follow a label that is merged go on to follow the one that remains."""
    if old.pk != new.pk:
        field = field_of(old)
        # MySQL can't update a table by a subquery on it.
        already = list(Follow.objects.filter(**{field: new}).values_list("user", flat=True))
        Follow.objects.filter(**{field: old}).exclude(user__in=already).update(**{field: new})
