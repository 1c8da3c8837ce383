from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Tag

Target = User | Tag | Category


def field_of(target: Target) -> str:
    return {User: "author", Tag: "tag", Category: "category"}[target.__class__]


class Follow(models.Model):
    """A user follows one author, tag or category. The topics a newcomer picks are follows too."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="follows", verbose_name=_("user")
    )
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="followers",
        null=True,
        blank=True,
        verbose_name=_("author"),
    )
    tag = models.ForeignKey(Tag, models.CASCADE, null=True, blank=True, verbose_name=_("tag"))
    category = models.ForeignKey(
        Category, models.CASCADE, null=True, blank=True, verbose_name=_("category")
    )
    created_at = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name = _("follow")
        verbose_name_plural = _("follows")
        constraints = [
            models.UniqueConstraint(fields=["user", "author"], name="one_author_follow"),
            models.UniqueConstraint(fields=["user", "tag"], name="one_tag_follow"),
            models.UniqueConstraint(fields=["user", "category"], name="one_category_follow"),
            models.CheckConstraint(condition=~Q(user=F("author")), name="no_self_follow"),
        ]

    def __str__(self) -> str:
        return f"{self.user} → {self.target}"

    @property
    def target(self) -> Target | None:
        return self.author or self.tag or self.category
