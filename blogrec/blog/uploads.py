"""Who stored which image."""

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import Sum
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.models import Upload
from blogrec.core import images

QUOTA_BYTES = 2**30


def save_image(prepared: images.Prepared, owner: User | None) -> Upload:
    images.write_image(prepared)
    facts = {"width": prepared.width, "height": prepared.height, "size": len(prepared.data)}
    # The constraint cannot see two rows with no owner as equal.
    known = Upload.objects.filter(url=prepared.url, owner=owner).first()
    return known or Upload.objects.get_or_create(facts, url=prepared.url, owner=owner)[0]


def upload_image(owner: User, file: File[bytes], *, square: int | None = None) -> Upload:
    """Store a file that a user sent, or raise a ValidationError."""
    used = Upload.objects.filter(owner=owner).aggregate(total=Sum("size"))["total"] or 0
    if used >= QUOTA_BYTES and not owner.is_staff:
        raise ValidationError(_("Your images already take up %d GB.") % (QUOTA_BYTES // 2**30))
    return save_image(images.prepare_image(file.read(images.MAX_BYTES + 1), square=square), owner)


def share_images(owner: User, other: User, urls: set[str]) -> None:
    """Give `other` a claim on those that are the owner's, so that they outlive the owner's."""
    for upload in Upload.objects.filter(owner=owner, url__in=urls).values():
        facts = {name: upload[name] for name in ("width", "height", "size")}
        Upload.objects.get_or_create(facts, url=upload["url"], owner=other)
