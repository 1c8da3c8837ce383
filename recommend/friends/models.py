import struct
from collections.abc import Sequence

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class PeopleList(models.Model):
    """Whom one run found for one user. Plain ids, so loading checks no keys."""

    run_id = models.BigIntegerField(_("run"))
    user_id = models.BigIntegerField(_("user"))
    # User ids as little-endian int32, best first. Common friends are counted when served.
    packed = models.BinaryField()

    class Meta:
        verbose_name = _("list of people")
        verbose_name_plural = _("lists of people")
        constraints = [
            models.UniqueConstraint(fields=["run_id", "user_id"], name="one_people_list")
        ]

    def __str__(self) -> str:
        return f"{self.run_id}: {self.user_id}"

    @staticmethod
    def pack(people: Sequence[int]) -> bytes:
        return struct.pack(f"<{len(people)}i", *people)

    @staticmethod
    def unpack(packed: bytes | memoryview) -> tuple[int, ...]:
        return struct.unpack(f"<{len(packed) // 4}i", packed)


class Dismissal(models.Model):
    """The user doesn't want this person suggested again."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="dismissed_people",
        db_index=False,
        verbose_name=_("user"),
    )
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="dismissed_by",
        verbose_name=_("dismissed person"),
    )

    class Meta:
        verbose_name = _("dismissed person")
        verbose_name_plural = _("dismissed people")
        constraints = [
            models.UniqueConstraint(fields=["user", "person"], name="one_dismissed_person")
        ]

    def __str__(self) -> str:
        return f"{self.user} → {self.person}"
