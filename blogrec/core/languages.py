"""The two languages of the interface and of posts."""

from django.db import models


class Language(models.TextChoices):
    # Each is named in itself, so that its readers find it under either interface.
    ENGLISH = "en", "English"
    CHINESE = "zh-hans", "中文"
