from collections.abc import Iterable
from typing import Any

from django.db import transaction

from blogrec.accounts.models import User
from blogrec.blog.models import Upload
from blogrec.blog.site import Site, new_edition
from blogrec.core.bulk import batches
from blogrec.core.image_sizes import remove_with_copies
from blogrec.core.images import stored_image_path


def note_site_change(created: bool = False, **_: Any) -> None:
    if not created:
        Site.objects.update(edition=new_edition())


def note_changed_author(instance: User, created: bool, update_fields: Any, **_: Any) -> None:
    may_be_suspended = not created and (update_fields is None or "is_active" in update_fields)
    if may_be_suspended and instance.posts.exists():
        note_site_change()


def give_first_role(instance: User, raw: bool, **_: Any) -> None:
    if instance._state.adding and not raw and not Site.current().new_accounts_may_publish:
        instance.is_author = False


def give_first_roles(ids: Iterable[int], **_: Any) -> None:
    if not Site.current().new_accounts_may_publish:
        for batch in batches(ids, 900):
            User.objects.filter(pk__in=batch).update(is_author=False)


def note_saved_post(**_: Any) -> None:
    transaction.on_commit(lambda: Site.objects.update(last_save=new_edition()), robust=True)


def remove_unclaimed_image(instance: Upload, **_: Any) -> None:
    def remove() -> None:
        is_claimed = Upload.objects.filter(url=instance.url).exists()
        if not is_claimed and (path := stored_image_path(instance.url)):
            remove_with_copies(path)

    transaction.on_commit(remove)
