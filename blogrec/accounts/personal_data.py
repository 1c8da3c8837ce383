"""Every app's rows about one user, found by following the User model's relations."""

from collections.abc import Iterator
from typing import Any

from django.db.models import BinaryField, Field, IntegerField, QuerySet

from blogrec.accounts.models import User

# A row that names two people belongs to the first. The second must not learn who blocked,
# dismissed or reported them, so they get it only where they can see it on the site too.
_SEEN_BY_BOTH = {"friends.friendship", "follows.follow"}
_SECRETS = {"accounts.user.password", "authtoken.token.key", "moderation.invitation.code"}
_SECRETS |= {"two_step.authenticator.secret", "two_step.authenticator.recovery_hashes"}
_SECRETS |= {"mail.mail.body"}
# Someone else's writing.
_SECRETS |= {"moderation.report.title", "moderation.report.text"}

Rows = Iterator[dict[str, Any]]


def tables(user: User, unnamed: QuerySet[User]) -> Iterator[tuple[str, Rows]]:
    """A name and the rows, for the account and for each relation that has any.

    Rows that name one of the `unnamed` are left out, as the site leaves them out.
    """
    yield "account", readable(User.objects.filter(pk=user.pk))
    for relation in User._meta.get_fields(include_hidden=True):
        if relation.concrete or not (relation.one_to_many or relation.one_to_one):
            continue
        field: Any = relation.remote_field
        meta = field.model._meta
        people = [each for each in meta.concrete_fields if each.related_model is User]
        if meta.proxy or (field != people[0] and meta.label_lower not in _SEEN_BY_BOTH):
            continue
        rows = field.model._base_manager.filter(**{field.name: user})
        for person in people:
            rows = rows.exclude(**{f"{person.name}__in": unnamed})
        if rows.exists():
            yield f"{meta.label_lower}.{field.name}", readable(rows)


def readable(rows: QuerySet[Any]) -> Rows:
    meta = rows.model._meta
    fields = [
        field
        for field in meta.concrete_fields
        if f"{meta.label_lower}.{field.name}" not in _SECRETS and not isinstance(field, BinaryField)
    ]
    words = [dict(f.flatchoices) if isinstance(f, IntegerField) else {} for f in fields]
    for row in rows.order_by("pk").values_list(*map(_column, fields)).iterator(200):
        yield {
            field.name: labels.get(value, value) if labels else value
            for field, labels, value in zip(fields, words, row, strict=True)
        }


def _column(field: "Field[Any, Any]") -> str:
    """People, posts and topics appear under the names in their URLs, not as ids."""
    for name in ("username", "slug"):
        if hasattr(field.related_model, name):
            return f"{field.name}__{name}"
    return field.name
