"""Results are stored under the run that made them, with plain ids, so loading checks no keys."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Post, Tag


class PackedList(models.Model):
    run_id = models.BigIntegerField(_("run"))
    # See recommend.packing. One row a list loads many times faster than one a pair.
    packed = models.BinaryField()

    class Meta:
        abstract = True


class UserList(PackedList):
    """The item-cf lists of USERS_A_ROW users with consecutive ids, one after the other.

    A row for each user took MySQL three times as long as SQLite to store and delete.
    """

    USERS_A_ROW = 64

    first_user = models.BigIntegerField(_("user"))
    # Where each user's list ends in `packed`, as little-endian int32.
    ends = models.BinaryField()

    class Meta:
        verbose_name = _("user's list")
        verbose_name_plural = _("users' lists")
        constraints = [
            models.UniqueConstraint(fields=["run_id", "first_user"], name="one_user_list")
        ]

    def __str__(self) -> str:
        return f"{self.run_id}: {self.first_user}"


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


class FreshList(PackedList):
    """The content neighbors of a post that was written or edited after that run."""

    post_id = models.BigIntegerField(_("post"), unique=True)
    stamp = models.BigIntegerField(_("version of the post"))

    class Meta:
        verbose_name = _("new post's neighbors")
        verbose_name_plural = _("new posts' neighbors")

    def __str__(self) -> str:
        return f"{self.run_id}: {self.post_id}"


class Dismissal(models.Model):
    """A user is not interested in one post, or in all of one author's."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="hidden_suggestions",
        verbose_name=_("user"),
    )
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, verbose_name=_("post"))
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="hidden_by",
        null=True,
        blank=True,
        verbose_name=_("author"),
    )

    class Meta:
        verbose_name = _("hidden suggestion")
        verbose_name_plural = _("hidden suggestions")
        constraints = [
            models.UniqueConstraint(fields=["user", "post"], name="one_post_dismissal"),
            models.UniqueConstraint(fields=["user", "author"], name="one_author_dismissal"),
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.post or self.author}"


class SlotTally(models.Model):
    class Place(models.TextChoices):
        FOR_YOU = "for-you", _("For you")
        SIMILAR = "similar", _("Under a post: like this one")
        PERSONAL = "personal", _("Under a post: for the reader")

    day = models.DateField(_("day"))
    place = models.CharField(_("place"), max_length=10, choices=Place)
    slot = models.PositiveSmallIntegerField(_("slot"))
    impressions = models.BigIntegerField(_("impressions"), default=0)
    clicks = models.BigIntegerField(_("clicks"), default=0)

    class Meta:
        verbose_name = _("slot's day")
        verbose_name_plural = _("impressions and clicks")
        constraints = [models.UniqueConstraint(fields=["day", "place", "slot"], name="one_tally")]

    def __str__(self) -> str:
        return f"{self.day} {self.place} {self.slot}"


class ShownPosts(models.Model):
    """The suggestions that one reader was shown: see hadoop.ranking.ignoring."""

    # An account's id, or a guest's name.
    reader = models.CharField(_("reader"), max_length=32, unique=True)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="shown_posts",
        null=True,
        blank=True,
        verbose_name=_("user"),
    )
    time = models.BigIntegerField(_("time"), default=0, db_index=True)
    earlier = models.JSONField(_("posts of earlier visits"), default=dict)
    visit = models.JSONField(_("posts of the latest visit"), default=list)

    class Meta:
        verbose_name = _("reader's shown posts")
        verbose_name_plural = _("shown posts")

    def __str__(self) -> str:
        return str(self.user or self.reader)


class RemovedInterest(models.Model):
    """A user's acts on one post, or on all of a topic or author, no longer steer their list."""

    KINDS = ("category", "tag", "author", "post")

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="removed_interests",
        verbose_name=_("user"),
    )
    category = models.ForeignKey(
        Category, models.CASCADE, null=True, blank=True, verbose_name=_("category")
    )
    tag = models.ForeignKey(Tag, models.CASCADE, null=True, blank=True, verbose_name=_("tag"))
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="removed_as_interest",
        null=True,
        blank=True,
        verbose_name=_("author"),
    )
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, verbose_name=_("post"))

    class Meta:
        verbose_name = _("removed interest")
        verbose_name_plural = _("removed interests")
        constraints = [
            models.UniqueConstraint(fields=["user", kind], name=f"one_removed_{kind}")
            for kind in ("category", "tag", "author", "post")
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.target}"

    @property
    def kind(self) -> str:
        return next(kind for kind in self.KINDS if getattr(self, f"{kind}_id"))

    @property
    def target(self) -> Category | Tag | User | Post:
        return getattr(self, self.kind)


class Experiment(models.Model):
    """Two algorithms share "For you", and each reader's reads vote for one."""

    ALGORITHMS = ("default", "blend", "als", "trending", "item-cf")

    first = models.CharField(_("first algorithm"), max_length=10)
    second = models.CharField(_("second algorithm"), max_length=10)
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    stopped_at = models.DateTimeField(_("stopped"), null=True, blank=True)
    # True or null, so that the database lets only one run.
    is_running = models.BooleanField(null=True, default=True, unique=True, editable=False)
    first_votes = models.PositiveIntegerField(_("readers for the first"), default=0)
    second_votes = models.PositiveIntegerField(_("readers for the second"), default=0)

    class Meta:
        verbose_name = _("experiment")
        verbose_name_plural = _("experiments")

    def __str__(self) -> str:
        return f"{self.first} / {self.second}"


class Participant(models.Model):
    """One reader in the running experiment."""

    experiment = models.ForeignKey(
        Experiment, models.CASCADE, db_index=False, verbose_name=_("experiment")
    )
    # An account's id, or a guest's name.
    reader = models.CharField(_("reader"), max_length=32)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, verbose_name=_("user")
    )
    # Post -> its team and the time, as last shown. Kept while a read could still be credited.
    offers = models.JSONField(default=dict, editable=False)
    first_reads = models.PositiveIntegerField(default=0, editable=False)
    second_reads = models.PositiveIntegerField(default=0, editable=False)
    # The time of their first credited read.
    since = models.BigIntegerField(null=True, editable=False)
    has_voted = models.BooleanField(_("has voted"), default=False)
    # When the row next needs to be looked at, if ever.
    due = models.BigIntegerField(null=True, db_index=True, editable=False)

    class Meta:
        verbose_name = _("reader in an experiment")
        verbose_name_plural = _("readers in an experiment")
        constraints = [
            models.UniqueConstraint(fields=["experiment", "reader"], name="one_participant")
        ]

    def __str__(self) -> str:
        return str(self.user or self.reader)
