from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post
from blogrec.core.fields import KeyField


class Original(models.Model):
    """The page of another site that a post here is a copy of."""

    post = models.OneToOneField(
        Post, models.CASCADE, primary_key=True, related_name="original", verbose_name=_("post")
    )
    url = models.TextField(_("address"))
    # As `--mirror` gave it. One host may have several blogs.
    blog = models.TextField(_("blog"))
    # These two are `addresses.site_of` and `addresses.page_key` of the URL.
    site = KeyField(_("site"), max_length=253, db_index=True)
    page = models.CharField(max_length=32, db_index=True, editable=False)

    class Meta:
        verbose_name = _("original of a mirrored post")
        verbose_name_plural = _("originals of mirrored posts")

    def __str__(self) -> str:
        return self.url
