from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post

JOB_NAME = "meaning"


class PostVectors(models.Model):
    """A post's embedded passages. New vectors get a new row, so ids order the changes."""

    post = models.OneToOneField(Post, models.CASCADE, related_name="+", verbose_name=_("post"))
    model_version = models.CharField(_("model version"), max_length=24)
    # The post's `updated_at` when its text was last seen to have this digest.
    post_updated_at = models.DateTimeField()
    text_digest = models.CharField(max_length=32)
    # Set by a forced run, or when rendering the post again changed its text.
    # The vectors serve until they are replaced.
    redo = models.BooleanField(default=False)
    # As in hadoop.meaning.encoder.Embedded.
    spans = models.BinaryField()
    vectors = models.BinaryField()

    class Meta:
        verbose_name = _("post's vectors")
        verbose_name_plural = _("text model and vectors")
        indexes = [
            # Tells which posts are covered without reading the long rows.
            models.Index(
                fields=["model_version", "post", "post_updated_at", "redo"], name="vectors_covered"
            )
        ]

    def __str__(self) -> str:
        return f"{self.post_id} by {self.model_version}"
