from typing import Any

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from blogrec.core.compiled import Trait
from blogrec.core.fields import KeyField
from blogrec.core.languages import Language
from blogrec.core.paths import path_to

USERNAME_LENGTH = 150
ALL_LANGUAGES = "all"
EDITOR_PERMISSIONS = frozenset({"blog.change_post", "blog.change_tag", "blog.change_category"})


class User(AbstractUser):
    # Imported users keep whatever name their file gave; registration is stricter.
    username = KeyField(
        _("username"),
        max_length=USERNAME_LENGTH,
        unique=True,
        error_messages={"unique": _("A user with that username already exists.")},
    )
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    nickname = models.CharField(_("nickname"), max_length=50, blank=True)
    bio = models.TextField(_("bio"), max_length=500, blank=True)
    website = models.URLField(_("website"), blank=True)
    phone = models.CharField(
        _("phone"),
        max_length=30,
        blank=True,
        validators=[RegexValidator(r"^\+?[0-9][0-9 ()-]{4,}\Z", _("Enter a valid phone number."))],
    )
    # It becomes the `email` once its owner follows the mailed link.
    unconfirmed_email = models.EmailField(_("unconfirmed email"), blank=True, editable=False)
    # The path of a stored image, so that showing it takes no join.
    avatar = models.CharField(_("avatar"), max_length=200, blank=True)
    is_trusted = models.BooleanField(
        _("trusted"), default=False, help_text=_("Their links are never held for review.")
    )
    # These two follow from the role: see roles.py.
    is_author = models.BooleanField(default=True, editable=False)
    is_editor = models.BooleanField(default=False, editable=False)
    language = models.CharField(
        _("interface language"),
        max_length=10,
        blank=True,
        choices=[("", _("Same as my browser")), *Language.choices],
    )
    suggestion_language = models.CharField(
        _("language of suggestions"),
        max_length=10,
        blank=True,
        choices=[
            ("", _("Follow what I read")),
            (ALL_LANGUAGES, _("Both languages")),
            *Language.choices,
        ],
    )
    is_personalized = models.BooleanField(
        _("personalized suggestions"), default=True, db_default=True, editable=False
    )

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        indexes = [models.Index(Lower("username"), name="user_name_any_case")]

    def __str__(self) -> str:
        return self.username

    def get_absolute_url(self) -> str:
        return path_to("author", self.username)

    @property
    def display_name(self) -> str:
        return self.nickname or self.username

    @property
    def may_publish(self) -> bool:
        return self.is_author or self.is_staff

    @Trait
    def edits_others(self) -> bool:
        """Editors and owners."""
        return self.is_staff and self.is_active and (self.is_editor or self.is_superuser)

    @Trait
    def is_moderator(self) -> bool:
        return self.is_staff and self.has_perm("moderation.moderate")

    @property
    def query_traits(self) -> dict[str, bool]:
        """For `compiled`: all that visibility asks of a viewer, beside who they are."""
        return {name: getattr(self, name) for name in ("is_staff", "is_moderator", "edits_others")}

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return (perm in EDITOR_PERMISSIONS and self.edits_others) or super().has_perm(perm, obj)

    def has_module_perms(self, app_label: str) -> bool:
        return (app_label == "blog" and self.edits_others) or super().has_module_perms(app_label)

    def was_granted(self, perm: str) -> bool:
        """Whether the permission is held other than by being an editor."""
        return self.is_staff and super().has_perm(perm)

    def get_full_name(self) -> str:
        return self.display_name

    def get_short_name(self) -> str:
        return self.display_name


Viewer = User | AnonymousUser


def is_moderator(viewer: Viewer) -> bool:
    return viewer.is_authenticated and viewer.is_moderator


def may_change_any_post(viewer: Viewer) -> bool:
    """Also private drafts, which an editor's `blog.change_post` does not reach."""
    return viewer.is_authenticated and viewer.was_granted("blog.change_post")
