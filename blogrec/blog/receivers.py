from typing import Any

from django.db import transaction

from blogrec.blog.models import Upload
from blogrec.core.images import stored_image_path


def remove_unclaimed_image(instance: Upload, **_: Any) -> None:
    def remove() -> None:
        is_claimed = Upload.objects.filter(url=instance.url).exists()
        if not is_claimed and (path := stored_image_path(instance.url)):
            path.unlink(missing_ok=True)

    transaction.on_commit(remove)
