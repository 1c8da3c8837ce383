from datetime import date
from typing import Any

import django_filters
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field

from blogrec.accounts.queries import meant_username
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.core.languages import Language, language_named

_LABEL_MODELS: dict[str, type[Category | Tag]] = {"category": Category, "tags": Tag}
_MONTH = "^[1-8][0-9]{3}-(0[1-9]|1[0-2])$"


@extend_schema_field({"type": "string", "pattern": _MONTH})
class MonthFilter(django_filters.CharFilter):
    pass


@extend_schema_field({"type": "string", "enum": Language.values})
class LanguageFilter(django_filters.CharFilter):
    def filter(self, qs: PostQuerySet, value: str) -> PostQuerySet:
        return qs.in_language(language_named(value))


def _check_language(name: str) -> None:
    if not language_named(name):
        raise ValidationError(_("Use en or zh-hans."))


class PostLanguageFilter(django_filters.FilterSet):
    language = LanguageFilter(
        validators=[_check_language], help_text="Also spelled like `zh-CN` or `en-US`."
    )
    shows_one_version = True

    def filter_queryset(self, queryset: Any) -> Any:
        # As on the pages, a month is cut from the list after the versions are chosen.
        month = self.form.cleaned_data.pop("month", "")
        posts = super().filter_queryset(queryset)
        posts = posts.one_version() if self.shows_one_version else posts
        return self.filters["month"].filter(posts, month) if month else posts


class PostFilter(PostLanguageFilter):
    category = django_filters.CharFilter(method="filed_under", help_text="Slug or name.")
    tag = django_filters.CharFilter("tags", method="filed_under", help_text="Slug or name.")
    author = django_filters.CharFilter(method="by_author", strip=False, help_text="Username.")
    key = django_filters.CharFilter(strip=False, help_text="The name that imports know it by.")
    month = MonthFilter(
        method="of_month", validators=[RegexValidator(_MONTH)], help_text="Such as 2026-03."
    )
    ordering = django_filters.ChoiceFilter(
        method="ordered", choices=[("latest", "Newest first"), ("hot", "Hottest first")]
    )

    def by_author(self, posts: PostQuerySet, _name: str, typed: str) -> PostQuerySet:
        return posts.filter(author__username=meant_username(typed))

    def filed_under(self, posts: PostQuerySet, field: str, text: str) -> PostQuerySet:
        label = _LABEL_MODELS[field].objects.called(text)
        return posts.filter(**{field: label}) if label else posts.none()

    def of_month(self, posts: PostQuerySet, _field: str, month: str) -> PostQuerySet:
        return posts.in_month(date.fromisoformat(f"{month}-01"))

    def ordered(self, posts: PostQuerySet, _field: str, _order: str) -> PostQuerySet:
        """The hot order is not one statement, so the view applies it when it cuts the page."""
        return posts.newest_first()


class OwnPostFilter(PostFilter):
    shows_one_version = False
    author = None
    status = django_filters.ChoiceFilter(choices=Post.Status.choices)
