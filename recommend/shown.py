"""Which suggestions were shown to whom. A reader has one row, of bounded length."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.readers import Reader
from blogrec.core.bulk import batches, delete_in_batches
from hadoop.ranking.ignoring import Shown
from recommend.gathering import Gatherer
from recommend.models import ShownPosts

_READERS_AT_ONCE = 100


class _Note(NamedTuple):
    reader: int | str
    posts: Sequence[int]
    time: int


def note(reader: Reader, posts: Sequence[int]) -> None:
    """A guest who has done nothing has no name, and gets none for this."""
    if reader.key and reader.is_personalized and posts:
        gathered.add([_Note(reader.key, posts, _now())])


def setbacks_in(time: int, earlier: str, visit: str) -> dict[int, int]:
    """Given a row as the database's driver does."""
    return _shown(time, json.loads(earlier), json.loads(visit)).setbacks(_now())


def still_here(readers: Collection[int | str]) -> dict[str, int | None]:
    """The key and account of each, less the accounts that left or opted out meanwhile."""
    ids = [one for one in readers if isinstance(one, int)]
    accounts = User.objects.filter(pk__in=ids, is_personalized=True)
    guests = {one: None for one in readers if isinstance(one, str)}
    return {str(pk): pk for pk in accounts.values_list("pk", flat=True)} | guests


def forget(reader: int | str) -> None:
    gathered.drop(lambda one: one.reader == reader)
    ShownPosts.objects.filter(reader=str(reader)).delete()


def forget_old() -> None:
    delete_in_batches(ShownPosts.objects.filter(time__lt=_now() - settings.SESSION_COOKIE_AGE))


def _store(notes: list[_Note]) -> None:
    by_reader = defaultdict(list)
    for one in notes:
        by_reader[str(one.reader)].append(one)
    for keys in batches(sorted(by_reader), _READERS_AT_ONCE):
        readers = still_here([by_reader[key][0].reader for key in keys])
        new = [ShownPosts(reader=key, user_id=user, time=_now()) for key, user in readers.items()]
        ShownPosts.objects.bulk_create(new, ignore_conflicts=True)
        with transaction.atomic():
            rows = ShownPosts.objects.select_for_update().filter(reader__in=readers)
            for row in rows.order_by("reader"):
                shown = _shown(row.time, row.earlier, row.visit)
                for one in by_reader[row.reader]:
                    shown = shown.adding(one.posts, one.time)
                row.time, row.earlier, row.visit = shown.time, shown.earlier, shown.visit
                row.save()


gathered = Gatherer(_store)


def _shown(time: int, earlier: Mapping[str, float], visit: Sequence[int]) -> Shown:
    return Shown(time, {int(post): count for post, count in earlier.items()}, visit)


def _now() -> int:
    return int(timezone.now().timestamp())
