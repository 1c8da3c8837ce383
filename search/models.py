import re
import secrets

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.core.fields import KeyField

JOB_NAME = "search-index"
# Stands for the run of a site that has never built its index.
NO_RUN = 0
QUERY_LENGTH = 1000
LOGGED_LENGTH = 200


def new_token() -> str:
    return secrets.token_hex(8)


class Index(models.Model):
    """What one run built, and how far its delta has followed the posts since."""

    run = models.BigIntegerField(_("run"), primary_key=True)
    # Processes cache by these two, since a restored database can repeat a run's id.
    token = models.CharField(max_length=16, default=new_token, editable=False)
    revision = models.CharField(max_length=16, default=new_token, editable=False)
    # The posts' fingerprint when the delta last caught up.
    caught_up_with = models.CharField(max_length=32, blank=True, editable=False)
    analyzer = models.CharField(_("analyzer"), max_length=32)
    post_count = models.IntegerField(_("posts"), default=0)
    last_post = models.BigIntegerField(default=0, editable=False)
    average_length = models.FloatField(default=0, editable=False)
    bits = models.SmallIntegerField(default=0, editable=False)
    # Queries are analyzed with the words the index was built with, not with today's.
    dictionary = models.JSONField(default=list, editable=False)
    # Pairs of int64: a post's id and the stamp of the version that was indexed.
    stamps = models.BinaryField(default=b"")

    class Meta:
        verbose_name = _("search index")
        verbose_name_plural = _("search indexes")

    def __str__(self) -> str:
        return f"{JOB_NAME} #{self.run}"


class IndexRow(models.Model):
    """One line of the job's part files; hadoop/search_index.py lists the kinds."""

    run_id = models.BigIntegerField(_("run"))
    name = KeyField(_("name"), max_length=20)
    data = models.BinaryField()

    class Meta:
        verbose_name = _("index row")
        verbose_name_plural = _("index rows")
        constraints = [models.UniqueConstraint(fields=["run_id", "name"], name="one_index_row")]

    def __str__(self) -> str:
        return self.name


class ChangedPost(models.Model):
    """The delta: the terms of a post that was written or edited after a run read the posts."""

    run_id = models.BigIntegerField(_("run"))
    post_id = models.BigIntegerField(_("post"))
    stamp = models.BigIntegerField(editable=False)
    length = models.IntegerField(editable=False)
    # Of uint64 and uint8.
    keys = models.BinaryField()
    counts = models.BinaryField()
    spellings = models.JSONField(editable=False)

    class Meta:
        verbose_name = _("recently changed post")
        verbose_name_plural = _("recently changed posts")
        constraints = [models.UniqueConstraint(fields=["run_id", "post_id"], name="one_change")]

    def __str__(self) -> str:
        return str(self.post_id)


def _has_a_letter(text: str) -> bool:
    return any(char.isalnum() for char in text)


class DictionaryWord(models.Model):
    text = KeyField(
        _("word"),
        max_length=50,
        unique=True,
        help_text=_("Searched for as a whole, once the index has rebuilt itself."),
    )

    class Meta:
        verbose_name = _("dictionary word")
        verbose_name_plural = _("dictionary words")

    def __str__(self) -> str:
        return self.text

    def clean(self) -> None:
        if self.text and (len(self.text) < 2 or not _has_a_letter(self.text)):
            raise ValidationError({"text": _("Use two or more characters, not only symbols.")})


class SynonymGroup(models.Model):
    words = models.CharField(
        _("words"),
        max_length=500,
        help_text=_("Separated by commas. A search for one also finds the others."),
    )

    class Meta:
        verbose_name = _("synonym group")
        verbose_name_plural = _("synonym groups")

    def __str__(self) -> str:
        return self.words

    def clean(self) -> None:
        if self.words and len(self.split(self.words)) < 2:
            raise ValidationError({"words": _("Give at least two words, separated by commas.")})

    @staticmethod
    def split(words: str) -> list[str]:
        return [word.strip() for word in re.split("[,，;；、]", words) if _has_a_letter(word)]


class QueryCount(models.Model):
    """How often a query was made on one day. Nothing says by whom."""

    day = models.DateField(_("day"))
    text = KeyField(_("query"), max_length=LOGGED_LENGTH)
    searches = models.IntegerField(_("searches"), default=0)
    misses = models.IntegerField(_("found nothing"), default=0)

    class Meta:
        verbose_name = _("query count")
        verbose_name_plural = _("query counts")
        constraints = [models.UniqueConstraint(fields=["day", "text"], name="one_query_count")]

    def __str__(self) -> str:
        return self.text
