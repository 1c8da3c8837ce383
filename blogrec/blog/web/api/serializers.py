from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.models import (
    BODY_LENGTH,
    LABEL_LENGTH,
    MAX_TAGS,
    SUMMARY_LENGTH,
    TITLE_LENGTH,
    Category,
    Post,
    Tag,
)
from blogrec.blog.queries import linkable_to
from blogrec.blog.translations import translations_for
from blogrec.core.languages import Language
from blogrec.core.markdown import Heading
from blogrec.webkit.api.fields import FlagField, LanguageField, PageUrlField, TextField

_ONLY_IN_ANSWERS = ("id", "url", "updated_at", "html", "language_is_chosen")


class PostSerializer(serializers.ModelSerializer[Post]):
    """A post as lists show it."""

    url = PageUrlField()
    author = AuthorSerializer(read_only=True, allow_null=True)
    category = serializers.SlugRelatedField[Category]("name", read_only=True, allow_null=True)
    tags = serializers.SlugRelatedField[Tag]("name", many=True, read_only=True)
    status = serializers.CharField(read_only=True, help_text=", ".join(Post.Status.values))
    language = serializers.CharField(read_only=True, help_text=", ".join(Language.values))
    liked = serializers.BooleanField(read_only=True)
    favorited = serializers.BooleanField(read_only=True)

    class Meta:
        model = Post
        fields = [
            *["id", "key", "slug", "url", "title", "excerpt", "author", "category", "tags"],
            *["status", "published_at", "updated_at", "language", "reading_minutes"],
            *["cover", "is_page", "revision", "comment_count"],
            *["reader_count", "like_count", "favorite_count", "liked", "favorited"],
        ]
        read_only_fields = fields


class TranslationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    language = serializers.CharField()
    title = serializers.CharField()
    url = PageUrlField()


class PostDetailSerializer(PostSerializer):
    """A post with its Markdown, sanitized HTML and table of contents."""

    toc = serializers.SerializerMethodField()
    language_is_chosen = serializers.SerializerMethodField(help_text="Or else it is detected.")
    translations = serializers.SerializerMethodField(help_text="Those that the caller may see.")

    class Meta(PostSerializer.Meta):
        fields = [*PostSerializer.Meta.fields, "summary", "body", "html", "toc"]
        fields += ["language_is_chosen", "translations"]
        read_only_fields = fields

    def get_toc(self, post: Post) -> list[Heading]:
        return post.toc

    def get_language_is_chosen(self, post: Post) -> bool:
        return bool(post.chosen_language)

    @extend_schema_field(TranslationSerializer(many=True))
    def get_translations(self, post: Post) -> Any:
        others = translations_for(self.context["request"].user, post, own_drafts=True)
        return TranslationSerializer(others, many=True, context=self.context).data


# The API browser would make up a sample whose category, cover and translation don't exist.
_SAMPLE = {"title": "Hello", "body": "Some **Markdown**.", "tags": ["notes"]}


@extend_schema_serializer(examples=[OpenApiExample("A post", _SAMPLE, request_only=True)])
class PostInputSerializer(serializers.Serializer[Post]):
    title = TextField(max_length=TITLE_LENGTH)
    body = TextField(
        max_length=BODY_LENGTH,
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Markdown.",
    )
    category = TextField(
        max_length=LABEL_LENGTH,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="The name or slug of one of `categories/`.",
    )
    tags = serializers.ListField(
        child=TextField(max_length=LABEL_LENGTH, allow_blank=True),
        max_length=MAX_TAGS,
        required=False,
    )
    status = serializers.ChoiceField(
        [choice for choice in Post.Status.choices if choice[0] != Post.Status.HELD],
        required=False,
        help_text="A new post is published unless it says. `submitted` hands it to the editors.",
    )
    summary = TextField(max_length=SUMMARY_LENGTH, required=False, allow_blank=True)
    cover = TextField(required=False, allow_blank=True, help_text="A `url` from `images/`.")
    published_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="A time in the future schedules the post."
    )
    is_page = FlagField(required=False, help_text="Left out of lists and feeds.")
    language = LanguageField(
        source="chosen_language",
        help_text="Also spelled like `zh-CN` or `en-US`. With `auto` it follows the text.",
    )
    slug = TextField(
        required=False,
        allow_blank=True,
        help_text="The last part of the address. If it changes, the old address redirects.",
    )
    translation_of = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=2**53,
        help_text="The id of your post in the other language. With `null` the link is undone.",
    )
    revision = serializers.IntegerField(
        required=False, help_text="The one you edited. If it is not the latest, the answer is 409."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A client that sends back the post it read, language and all, has made no choice.
        is_sent_back = not self.initial_data.keys().isdisjoint(_ONLY_IN_ANSWERS)
        if (
            self.instance
            and is_sent_back
            and attrs.get("chosen_language") == self.instance.language
        ):
            del attrs["chosen_language"]
        # Nor does a copy of a post ask for the address of the original.
        if is_sent_back and not self.instance:
            attrs.pop("slug", None)
        return attrs

    def validate_translation_of(self, post_id: int | None) -> Post | None:
        if post_id is None:
            return None
        own = linkable_to(self.instance, self.context["request"].user).only("language")
        if other := own.filter(pk=post_id).first():
            return other
        raise serializers.ValidationError(_("You have no post with this id."))

    def validate_category(self, text: str | None) -> Category | None:
        if not text:
            return None
        if category := Category.objects.named(text).first() or Category.objects.at(text).first():
            return category
        raise serializers.ValidationError(_("There is no category with this name or slug."))
