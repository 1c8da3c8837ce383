"""Results, stored under the run that made them. Plain ids, so loading checks no keys."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class PackedList(models.Model):
    run_id = models.BigIntegerField(_("run"))
    # See recommend.packing. One row a list loads many times faster than one a pair.
    packed = models.BinaryField()

    class Meta:
        abstract = True


class UserList(PackedList):
    user_id = models.BigIntegerField(_("user"))

    class Meta:
        verbose_name = _("user's list")
        verbose_name_plural = _("users' lists")
        constraints = [models.UniqueConstraint(fields=["run_id", "user_id"], name="one_user_list")]

    def __str__(self) -> str:
        return f"{self.run_id}: {self.user_id}"


class NeighborList(PackedList):
    method = models.CharField(_("method"), max_length=12)
    post_id = models.BigIntegerField(_("post"))

    class Meta:
        verbose_name = _("post's neighbors")
        verbose_name_plural = _("posts' neighbors")
        constraints = [
            models.UniqueConstraint(
                fields=["run_id", "method", "post_id"], name="one_neighbor_list"
            )
        ]

    def __str__(self) -> str:
        return f"{self.run_id}: {self.post_id}"
