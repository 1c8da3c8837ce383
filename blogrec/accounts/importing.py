from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from blogrec.accounts.models import User
from blogrec.core.bulk import insert_rows, values_by_key


def ids_of_users(names: Collection[str]) -> tuple[dict[str, int], set[str]]:
    """Every name's user id, and the names that had to be created, with no password."""
    ids = values_by_key(User.objects.all(), "username", names)
    missing = [name for name in names if name not in ids]
    rows = [(name,) for name in missing]
    insert_rows(User, ["username"], rows, {"password": UNUSABLE_PASSWORD_PREFIX})
    return ids | values_by_key(User.objects.all(), "username", missing), set(missing)
