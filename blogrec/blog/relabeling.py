"""Renaming and merging tags and categories. Their old names and addresses keep leading to them."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.blog.models import LABEL_LENGTH, Category, Label, Post, Site, Tag
from blogrec.core.bulk import insert_rows

L = TypeVar("L", Category, Tag)

# Sent before the posts of the label `old` are filed under `new`, which is the same row if renamed.
relabeling = Signal()


@transaction.atomic
def rename_label(label: L, name: str) -> L:
    model, name = type(label), " ".join(name.split())
    if not 0 < len(name) <= LABEL_LENGTH:
        raise ValidationError({"name": _("A name has 1 to %d characters.") % LABEL_LENGTH})
    (old,) = _locked(label)
    others = model.objects.exclude(pk=label.pk)
    if taken := others.filter(folded_name=Label.fold(name)).first():
        raise ValidationError({"name": _("“%s” already exists. You can merge the two.") % taken})
    label.name, label.folded_name, label.slug = name, Label.fold(name), old.slug
    if label.folded_name != old.folded_name:
        relabeling.send(model, old=old, new=label)
        label.former.create(folded_name=old.folded_name, slug=old.slug)
        label.slug = ""
    label.save()
    # Posts show their labels, so they change with them.
    label.posts.update(updated_at=timezone.now())
    return label


@transaction.atomic
def merge_into(label: L, other: str) -> L:
    """`other` is the name or slug of the label that remains."""
    labels = type(label).objects
    into = labels.named(other).first() or labels.called(other)
    if into is None or into == label:
        raise ValidationError({"into": _("Give the name of another one that exists.")})
    label, into = _locked(label, into)
    relabeling.send(type(label), old=label, new=into)
    label.posts.update(updated_at=timezone.now())
    if isinstance(label, Tag):
        lacking = label.posts.exclude(pk__in=into.posts.values("pk")).values_list("pk", flat=True)
        insert_rows(Post.tags.through, ["post", "tag"], [(post, into.pk) for post in lacking])
    else:
        label.posts.update(category=into)
        into.description = into.description or label.description
        into.save()
    label.former.update(label=into)
    into.former.create(folded_name=label.folded_name, slug=label.slug)
    label.delete()
    return into


def _locked(*labels: Any) -> list[Any]:
    """As they are now. Changes take turns, so that two can't merge a pair into each other."""
    Site.locked()
    found = type(labels[0]).objects.select_for_update().in_bulk([each.pk for each in labels])
    if len(found) < len(labels):
        raise ValidationError(_("It was merged or deleted meanwhile."))
    return [found[each.pk] for each in labels]
