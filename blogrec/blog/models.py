import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any, Self, TypeVar

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import connection, models, transaction
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Length
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blogrec.accounts.models import User, Viewer
from blogrec.blog import heat
from blogrec.blog.archive import month_bounds
from blogrec.blog.site import Site as Site
from blogrec.core import differences, images, markdown, slugs
from blogrec.core.fields import KeyField
from blogrec.core.languages import Language, reader_language
from blogrec.core.markdown.detection import detect_language
from blogrec.core.paths import path_to
from blogrec.core.tracking import TrackedModel
from blogrec.friends.rules import is_friend_of, not_hidden

KEY_LENGTH = 255
TITLE_LENGTH = 1000
BODY_LENGTH = 500_000
SUMMARY_LENGTH = 1000
LABEL_LENGTH = 100
MAX_TAGS = 100
REVISIONS_KEPT = 100
LANGUAGE_CHOICES = [("", _("Automatic")), *Language.choices]


L = TypeVar("L", bound="Label")


def _free_name(rows: models.QuerySet[Any], column: str, stem: str) -> str:
    if not rows.filter(**{column: stem}).exists():
        return stem
    taken = rows.filter(**{f"{column}__startswith": stem}).values_list(column, flat=True)
    return slugs.FreeSlugs(taken).claim(stem)


def taken_slugs(stem: str = "") -> list[str]:
    """The addresses that start so and lead to a post, be they its own or its old ones."""
    tables = (Post.objects.all(), OldSlug.objects.order_by())
    found = (rows.filter(slug__startswith=stem).values_list("slug", flat=True) for rows in tables)
    return [slug for column in found for slug in column]


class LabelQuerySet(models.QuerySet[L]):
    def at(self, slug: str) -> Self:
        """The label that has this address, or had it."""
        return self._now_or_formerly(slug=slug)

    def named(self, name: str) -> Self:
        """The label that has this name, or else the last that had it."""
        return self._now_or_formerly(folded_name=Label.fold(name))

    def called(self, text: str) -> L | None:
        """By slug or by name. What a label is called now comes before what another was."""
        tries = (self.filter(slug=text), self.named(text), self.at(text))
        return next((label for labels in tries for label in labels[:1]), None)

    def by_old_name(self) -> dict[str, str]:
        """The present names, by the folded names that only lead to them."""
        old = self._former().exclude(folded_name__in=self.values("folded_name"))
        return dict(old.order_by("pk").values_list("folded_name", "label__name"))

    def taken_slugs(self, stem: str = "") -> Iterable[str]:
        for rows in (self, self._former().filter(label__in=self)):
            yield from rows.filter(slug__startswith=stem).values_list("slug", flat=True)

    def _now_or_formerly(self, **known_by: str) -> Self:
        now = self.model._default_manager.filter(**known_by).order_by().values("pk")
        then = self._former().filter(**known_by).order_by("-pk").values("label")[:1]
        either = Coalesce(Subquery(now), Subquery(then), output_field=models.BigIntegerField())
        return self.filter(pk=either)

    def _former(self) -> models.QuerySet[Any]:
        return (OldTag if self.model is Tag else OldCategory).objects.all()


class Label(models.Model):
    """A name that posts are filed under. Names that differ only in case or width are one."""

    name = models.CharField(_("name"), max_length=LABEL_LENGTH)
    folded_name = KeyField(max_length=KEY_LENGTH, unique=True, editable=False)
    slug = KeyField(_("URL name"), max_length=slugs.MAX_LENGTH, unique=True, editable=False)

    # Set by whatever lists the labels in use.
    post_count = 0

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = self.fold(self.name)
        if not self.slug:
            others: Any = type(self)._default_manager.exclude(pk=self.pk)
            self.slug = slugs.FreeSlugs(others.taken_slugs(self.slug_stem())).claim(
                self.slug_stem()
            )
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return path_to(str(self._meta.model_name), self.slug)

    @staticmethod
    def fold(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).casefold().split())[:KEY_LENGTH]

    def slug_stem(self) -> str:
        return slugs.slugify(self.name) or type(self).__name__.lower()


class Category(Label):
    description = models.CharField(_("description"), max_length=300, blank=True)

    objects = LabelQuerySet["Category"].as_manager()

    class Meta:
        verbose_name = _("category")
        verbose_name_plural = _("categories")
        ordering = ["folded_name"]


class Tag(Label):
    objects = LabelQuerySet["Tag"].as_manager()

    class Meta:
        verbose_name = _("tag")
        verbose_name_plural = _("tags")
        ordering = ["folded_name"]


class OldLabel(models.Model):
    """The name and address of a label before it was renamed or merged. Both lead to `label`."""

    folded_name = KeyField(_("name"), max_length=KEY_LENGTH, db_index=True)
    slug = KeyField(_("URL name"), max_length=slugs.MAX_LENGTH, db_index=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.folded_name


class OldCategory(OldLabel):
    label = models.ForeignKey(
        Category, models.CASCADE, related_name="former", verbose_name=_("category")
    )

    class Meta:
        verbose_name = _("old name of a category")
        verbose_name_plural = _("old names of categories")


class OldTag(OldLabel):
    label = models.ForeignKey(Tag, models.CASCADE, related_name="former", verbose_name=_("tag"))

    class Meta:
        verbose_name = _("old name of a tag")
        verbose_name_plural = _("old names of tags")


class PostQuerySet(models.QuerySet["Post"]):
    def visible_to(
        self, viewer: Viewer, *, own_drafts: bool = False, now: datetime | None = None
    ) -> Self:
        """The one visibility rule: everything served to a reader passes through here.

        `own_drafts` adds all that the viewer wrote and, for staff, private and held posts.
        For editors it adds submitted and scheduled ones.
        """
        audience = Q(status=Post.Status.PUBLISHED)
        if viewer.is_authenticated:
            close = Q(author=viewer) | is_friend_of(viewer, "author")
            audience |= Q(status=Post.Status.FRIENDS) & close
        has_standing = Q(author__is_active=True) | Q(author__isnull=True)
        rule = (
            audience
            & not_hidden(viewer, "author")
            # Undated posts pass. As a negation, this tempts no planner from a better index.
            & ~Q(published_at__gt=now or timezone.now())
            & has_standing
        )
        if own_drafts and viewer.is_authenticated:
            rule |= Q(author=viewer)
            if viewer.is_staff:
                rule |= Q(status__in=[Post.Status.PRIVATE, Post.Status.HELD])
            if viewer.edits_others:
                rule |= Q(status__in=Post.OPEN_TO_EDITORS) & has_standing
        return self.filter(rule)

    def listed_for(self, viewer: Viewer, now: datetime | None = None) -> Self:
        """What belongs in lists, feeds and suggestions: standalone pages do not."""
        return self.visible_to(viewer, now=now).filter(is_page=False)

    def editable_by(self, user: User) -> Self:
        """Those for which `may_be_edited_by` holds."""
        others = Q(status__in=Post.OPEN_TO_EDITORS) if user.edits_others else Q()
        return self.visible_to(user, own_drafts=True).filter(Q(author=user) | others)

    def in_language(self, language: str) -> Self:
        """With an empty one, all."""
        return self.filter(language=language) if language else self

    def in_month(self, day: date) -> Self:
        start, end = month_bounds(day)
        return self.filter(published_at__gte=start, published_at__lt=end)

    def one_version(self, language: str = "") -> Self:
        """Without the posts that are also among these in the language, by default the reader's."""
        in_language = Q(language=language or reader_language())
        versions = Post.objects.filter(in_language, translation_group=OuterRef("translation_group"))
        # By id, or the planner would walk all of an author's posts for each of them.
        listed = versions.filter(Exists(self.order_by().filter(pk=OuterRef("pk"))))
        return self.filter(Q(translation_group__isnull=True) | in_language | ~Exists(listed))

    def at(self, slug: str) -> Self:
        """The post that has this address, or had it."""
        current = Post.objects.filter(slug=slug).values("pk")
        moved = OldSlug.objects.filter(slug=slug).values("post")
        return self.filter(
            pk=Coalesce(Subquery(current), Subquery(moved), output_field=Post._meta.pk)
        )

    def newest_first(self) -> Self:
        return self.order_by("-published_at", "-id")

    def hottest_ids(self, start: int, stop: int) -> list[int]:
        return heat.hot_order(self.by_heat, start, stop)

    def by_heat(self, era: heat.Era, count: int) -> models.QuerySet["Post", tuple[float, int]]:
        """The heat and id of the hottest of one era, from a short walk of the index."""
        posts = self.order_by("-heat", "-id").values_list("heat", "id")
        if era == "dated":
            return posts.filter(heat__gte=heat.MAX_UNDATED)[:count]
        # As a negation, or SQLite would sort every undated post that the index of dates gives.
        low = posts.filter(heat__lt=heat.MAX_UNDATED)
        return low.exclude(published_at__isnull=era == "ancient")[:count]

    def for_reading(self) -> Self:
        return self.select_related("author", "category").prefetch_related("tags").defer("body")

    def as_cards(self) -> Self:
        """What a list shows, in a fixed number of queries and without the long columns."""
        return self.for_reading().defer("html", "toc")


class Post(TrackedModel):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        PUBLISHED = "published", _("Published")
        FRIENDS = "friends", _("Friends only")
        PRIVATE = "private", _("Private")
        HELD = "held", _("Held for review")
        SUBMITTED = "submitted", _("Submitted for review")

    class Audience(models.TextChoices):
        """The statuses that publishing can lead to."""

        EVERYONE = "published", _("Everyone")
        FRIENDS = "friends", _("Friends only")
        PRIVATE = "private", _("Only me and staff")

    # The name that imports and commands know the post by.
    key = KeyField(_("key"), max_length=KEY_LENGTH, unique=True, editable=False)
    slug = KeyField(_("URL name"), max_length=slugs.MAX_LENGTH, unique=True, editable=False)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="posts",
        null=True,
        blank=True,
        verbose_name=_("author"),
    )
    category = models.ForeignKey(
        Category,
        models.SET_NULL,
        related_name="posts",
        null=True,
        blank=True,
        verbose_name=_("category"),
    )
    tags = models.ManyToManyField(Tag, related_name="posts", blank=True, verbose_name=_("tags"))
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.DRAFT)
    # Kept while the post is a draft, so that publishing it never widens its audience unasked.
    audience = models.CharField(
        max_length=12, choices=Audience, default=Audience.EVERYONE, editable=False
    )
    published_at = models.DateTimeField(_("published at"), null=True, blank=True)
    updated_at = models.DateTimeField(_("updated at"), auto_now=True, db_index=True)
    # Counts saves, so that an edit of an older version is noticed.
    revision = models.PositiveIntegerField(_("revision"), default=1, editable=False)
    is_page = models.BooleanField(
        _("standalone page"), default=False, help_text=_("Opens at its address, but is in no list.")
    )

    # Kept by blogrec.behavior.
    reader_count = models.IntegerField(_("readers"), default=0, editable=False)
    like_count = models.IntegerField(_("likes"), default=0, editable=False)
    favorite_count = models.IntegerField(_("favorites"), default=0, editable=False)
    # Kept by blogrec.comments.
    comment_count = models.IntegerField(
        pgettext_lazy("count", "comments"), default=0, editable=False
    )
    heat = models.FloatField(default=0, editable=False)
    freshness = models.FloatField(default=0, editable=False)

    title = models.CharField(_("title"), max_length=TITLE_LENGTH)
    summary = models.CharField(_("summary"), max_length=SUMMARY_LENGTH, blank=True)
    cover = models.CharField(
        _("cover"),
        max_length=images.URL_LENGTH,
        blank=True,
        validators=[images.validate_stored_image],
    )
    # The summary, or else the opening of the text.
    excerpt = models.TextField(_("excerpt"), blank=True, editable=False)
    reading_minutes = models.PositiveIntegerField(default=1, editable=False)
    # The chosen language, or else the one that the title and text are in.
    language = models.CharField(
        _("language"), max_length=10, choices=Language, default="en", editable=False
    )
    chosen_language = models.CharField(
        _("chosen language"),
        max_length=10,
        blank=True,
        choices=LANGUAGE_CHOICES,
        help_text=_("Automatic follows the title and text."),
    )
    # Shared by the versions of a post, and kept by blogrec.blog.translations.
    translation_group = models.BigIntegerField(null=True, blank=True, editable=False, db_index=True)
    # Names the editor's form that made the post, so that it can't make a second.
    origin = models.UUIDField(null=True, blank=True, editable=False)
    # The markdown.VERSION that made `html`.
    renderer = models.PositiveSmallIntegerField(
        default=markdown.current_version, editable=False, db_index=True
    )
    # The long columns come last: SQLite reads a row from its start.
    toc = models.JSONField(default=list, editable=False)
    html = models.TextField(blank=True, editable=False)
    body = models.TextField(_("text"), blank=True, validators=[MaxLengthValidator(BODY_LENGTH)])

    objects = PostQuerySet.as_manager()

    COUNTERS = ("reader_count", "like_count", "favorite_count")
    # What is public, will be, or was handed in. All else is its author's alone to edit.
    OPEN_TO_EDITORS = (Status.PUBLISHED, Status.SUBMITTED)

    # For the current reader, once blogrec.behavior.queries.mark_reactions has run.
    was_read = False
    liked = False
    favorited = False

    # What the derived fields follow from, where that is newer than the stored row.
    _derived_from: Mapping[str, Any] = {}

    class Meta:
        verbose_name = _("post")
        verbose_name_plural = _("posts")
        constraints = [models.UniqueConstraint(fields=["origin", "author"], name="one_post_a_form")]
        indexes = [
            # None starts with the status, or SQLite would prefer it even to the primary key.
            models.Index(fields=["published_at", "id"], name="post_newest"),
            # All but the first two let lists be counted without touching the long rows.
            models.Index(
                fields=[
                    *["heat", "id", "status", "published_at", "is_page"],
                    *["author", "category", "language", "translation_group"],
                ],
                name="post_hottest",
            ),
            models.Index(
                fields=["category", "heat", "id", "language", "translation_group"],
                name="post_hottest_filed",
            ),
            # MySQL checks a search's 2,000 matches in this, which fits its memory if rows don't.
            models.Index(
                fields=[
                    *["id", "status", "published_at", "is_page"],
                    *["author", "category", "language", "translation_group"],
                ],
                name="post_facts",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive_fields()
        if self._state.adding:
            stem = self.slug_stem()
            self.slug = self.slug or slugs.FreeSlugs(taken_slugs(stem)).claim(stem)
            self.key = self.key or _free_name(Post.objects.all(), "key", f"site:{self.slug}")
            self.heat = self.freshness
            with transaction.atomic(savepoint=False):
                super().save(*args, **kwargs)
                ImageUse.objects.note({self.pk: self}, are_new=True)
            return
        # Only what changed is written. Readers may have moved the counters meanwhile.
        changed = self.changed_since(self.stored_values) - {"heat", "comment_count", *self.COUNTERS}
        kwargs["update_fields"] = changed | {"revision", "updated_at"}
        with transaction.atomic(savepoint=False):
            if changed & {"title", "body"}:
                Revision.objects.keep(self.pk)
            if "slug" in changed:
                OldSlug.objects.get_or_create(slug=self.stored_values["slug"], post=self)
            # Counted in the database, so that an older copy can't turn the count back.
            known, self.revision = self.revision, F("revision") + 1
            try:
                super().save(*args, **kwargs)
            finally:
                self.revision = known
            if changed & {"body", "cover"}:
                ImageUse.objects.note({self.pk: self})
            if "freshness" in changed:
                Post.objects.filter(pk=self.pk).update(heat=heat.HEAT)
        self.revision += 1

    def get_absolute_url(self) -> str:
        return path_to("post", self.slug)

    @property
    def first_url(self) -> str:
        """Never changes, so feeds know the post by it."""
        first = next(iter(self.old_slugs.all()), self)
        return path_to("post", first.slug)

    @property
    def is_published(self) -> bool:
        """Released to readers, be they everyone or friends, now or at `published_at`."""
        return self.status in (self.Status.PUBLISHED, self.Status.FRIENDS)

    @property
    def is_scheduled(self) -> bool:
        return bool(self.is_published and self.published_at and self.published_at > timezone.now())

    @property
    def is_live(self) -> bool:
        return self.is_published and not self.is_scheduled

    def is_by(self, viewer: Viewer) -> bool:
        return viewer.is_authenticated and self.author_id == viewer.pk

    def may_be_edited_by(self, viewer: Viewer) -> bool:
        is_editor = viewer.is_authenticated and viewer.edits_others
        return self.is_by(viewer) or (is_editor and self.status in self.OPEN_TO_EDITORS)

    def slug_stem(self) -> str:
        return slugs.slugify(self.title) or "post"

    def refresh_from_db(self, using: Any = None, fields: Any = None, **options: Any) -> None:  # type: ignore[override]
        super().refresh_from_db(using, fields, **options)
        if fields is None:
            self._derived_from = {}

    def derive_fields(self, *, render_again: bool = False) -> None:
        """Bring up to date what follows from the author's fields. Call it before taking a lock.

        Each text is rendered once, however often this is called, unless `render_again` asks.
        """
        changed = self.changed_since({**self.stored_values, **self._derived_from})
        # The opening of the text is not stored while a summary stands in for it.
        needs_opening = "summary" in changed and not self.summary
        if render_again or needs_opening or "body" in changed:
            try:
                rendered = markdown.render(self.body)
            except markdown.TooLarge:
                if self.body != self.stored_values.get("body"):
                    raise
                # Stored before the limit, so there is no one to refuse.
                rendered = markdown.as_typed(self.body)
            self.html, self.toc, self.excerpt = rendered.html, rendered.toc, rendered.excerpt
            self.reading_minutes, self.renderer = rendered.reading_minutes, markdown.VERSION
        self.excerpt = self.summary or self.excerpt
        if render_again or changed & {"title", "body", "chosen_language"}:
            self.language = self.chosen_language or detect_language(self.title, self.html)
        sources = changed & {"title", "body", "summary", "chosen_language"}
        self._derived_from = {**self._derived_from, **{name: vars(self)[name] for name in sources}}
        self.freshness = heat.freshness(self.published_at)
        if self.status in self.Audience.values:
            self.audience = self.status


class RevisionQuerySet(models.QuerySet["Revision"]):
    def keep(self, post_id: int) -> None:
        """Copy the stored title and text. Call it in the transaction that replaces them."""
        stored = Post.objects.filter(pk=post_id).values_list(
            "pk", "revision", "updated_at", "title", "body"
        )
        select, parameters = stored.query.sql_with_params()
        columns = "post_id, number, saved_at, title, body"
        # Within the database, so that a long text doesn't travel while the lock is held.
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Revision._meta.db_table} ({columns}) {select}", parameters
            )
        own = self.filter(post=post_id)
        if surplus := list(own.values_list("pk", flat=True)[REVISIONS_KEPT:]):
            own.filter(pk__in=surplus).delete()

    def with_lengths(self) -> Self:
        """Each with the `length` of its text, in place of the text."""
        return self.annotate(length=Length("body")).defer("body")


class Revision(models.Model):
    """A title and text that a post had. Only those who may edit the post see it."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions", verbose_name=_("post"))
    # The post's `revision` at the time. Saves that changed other fields leave gaps.
    number = models.PositiveIntegerField(_("revision"))
    saved_at = models.DateTimeField(_("updated at"))
    title = models.CharField(_("title"), max_length=TITLE_LENGTH)
    body = models.TextField(_("text"), blank=True)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        verbose_name = _("earlier version")
        verbose_name_plural = _("earlier versions")
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["post", "number"], name="one_revision")]

    def __str__(self) -> str:
        return f"{self.title} ({self.number})"

    def changes_to(self, other: "Revision | Post") -> dict[str, list[differences.Piece]]:
        return {
            "title": differences.compare(self.title, other.title),
            "body": differences.compare(self.body, other.body),
        }


class OldSlug(models.Model):
    """An address that a post had. It leads there, and no other post gets it, while the post lasts.

    The row stays if the post goes back to that address, since the first one is its id in feeds.
    """

    post = models.ForeignKey(Post, models.CASCADE, related_name="old_slugs", verbose_name=_("post"))
    slug = KeyField(_("URL name"), max_length=slugs.MAX_LENGTH, unique=True)

    class Meta:
        verbose_name = _("old address")
        verbose_name_plural = _("old addresses")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.slug


class Upload(models.Model):
    """One user's claim on a stored image. Several users may have sent the same one."""

    url = KeyField(_("address"), max_length=images.URL_LENGTH)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, verbose_name=_("owner")
    )
    width = models.PositiveIntegerField(_("width"))
    height = models.PositiveIntegerField(_("height"))
    size = models.PositiveIntegerField(_("bytes"))
    created_at = models.DateTimeField(_("uploaded at"), auto_now_add=True)

    class Meta:
        verbose_name = _("image")
        verbose_name_plural = _("images")
        constraints = [models.UniqueConstraint(fields=["url", "owner"], name="one_upload")]

    def __str__(self) -> str:
        return self.url


class ImageUses(models.Manager["ImageUse"]):
    def note(self, posts: Mapping[int, Post], *, are_new: bool = False) -> None:
        """Posts by id. Whatever writes a text or cover must call this, or its images stay shut."""
        if not are_new:
            self.filter(post__in=posts).delete()
        uses = (
            ImageUse(post_id=pk, url=url)
            for pk, post in posts.items()
            for url in images.urls_in(f"{post.cover} {post.body}")
        )
        self.bulk_create(uses, batch_size=400)


class ImageUse(models.Model):
    """A stored image in a post's text or as its cover. The post's readers may see it."""

    post = models.ForeignKey(
        Post, models.CASCADE, related_name="image_uses", verbose_name=_("post")
    )
    url = KeyField(_("address"), max_length=images.URL_LENGTH, db_index=True)

    objects = ImageUses()

    class Meta:
        verbose_name = _("use of an image")
        verbose_name_plural = _("uses of images")

    def __str__(self) -> str:
        return self.url


class Autosave(models.Model):
    """What an editor held a moment ago. Readers never see it, and saving the post drops it."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("author"))
    # Each editor has its own, so that two tabs never overwrite each other.
    key = models.UUIDField(_("key"))
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, verbose_name=_("post"))
    saved_at = models.DateTimeField(_("updated at"), auto_now=True)
    sequence = models.BigIntegerField(default=0, editable=False)
    title = models.TextField(_("title"), blank=True)
    values = models.JSONField(_("text"), default=dict)

    class Meta:
        verbose_name = _("autosaved text")
        verbose_name_plural = _("autosaved texts")
        constraints = [models.UniqueConstraint(fields=["author", "key"], name="one_autosave")]

    def __str__(self) -> str:
        return self.title or str(self.key)
