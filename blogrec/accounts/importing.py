import unicodedata
from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.dispatch import Signal
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.core.bulk import fetch_rows, insert_rows, values_by_key
from blogrec.core.files import BadInput

# Sent with the `ids` of accounts that were made without `save`.
created_in_bulk = Signal()


def ids_of_users(names: Collection[str]) -> tuple[dict[str, int], set[str]]:
    """Every name's user id, and the names that had to be created, with no password."""
    ids = values_by_key(User.objects.all(), "username", names)
    missing = [name for name in names if name not in ids]
    for name, other in _lookalikes(missing).items():
        cause = _(
            "the users %(name)r and %(other)r differ only in case or width. Spell them alike."
        )
        raise BadInput(cause % {"name": name, "other": other})
    rows = [(name,) for name in missing]
    insert_rows(User, ["username"], rows, {"password": UNUSABLE_PASSWORD_PREFIX})
    if new := values_by_key(User.objects.all(), "username", missing):
        created_in_bulk.send(User, ids=new.values())
    return ids | new, set(missing)


def lookalikes(names: Collection[str]) -> dict[str, str]:
    """The new names that differ only in case or width from an account's or an earlier one."""
    known = values_by_key(User.objects.all(), "username", names)
    return _lookalikes([name for name in names if name not in known])


def _lookalikes(new: list[str]) -> dict[str, str]:
    if not new:
        return {}
    first = {_folded(name): name for (name,) in fetch_rows(User.objects.values_list("username"))}
    return {name: other for name in new if (other := first.setdefault(_folded(name), name)) != name}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
