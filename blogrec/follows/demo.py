"""Generated readers follow the authors whose posts they favorited most."""

from django.db.models import Count

from blogrec.behavior.models import Event, Kind
from blogrec.follows.models import Follow


def add_content() -> None:
    favorites = Event.objects.filter(
        kind=Kind.FAVORITE, user__username__startswith="demo-", post__key__startswith="demo:"
    )
    pairs = favorites.values_list("user", "post__author").annotate(total=Count("pk"))
    follows = [Follow(user_id=user, author_id=author) for user, author, n in pairs if n >= 2]
    Follow.objects.bulk_create(follows, ignore_conflicts=True)
