"""What an editor needs beside saving a post: previews, images and autosaved text."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from blogrec.blog import autosaves
from blogrec.blog.models import BODY_LENGTH, Autosave, Post, Upload
from blogrec.blog.tag_suggestions import suggest_tags
from blogrec.blog.uploads import upload_image
from blogrec.core import images, markdown
from blogrec.core.markdown.detection import detect_language
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import TextField

# Unsaved text may break the limits of a post: it is kept, so that it can be shortened.
_LOOSE_LENGTH = 20_000


def _loose_text(max_length: int = _LOOSE_LENGTH, **options: Any) -> TextField:
    return TextField(
        max_length=max_length, required=False, allow_blank=True, trim_whitespace=False, **options
    )


class PreviewInputSerializer(serializers.Serializer[None]):
    title = _loose_text()
    body = _loose_text(BODY_LENGTH)
    tags = serializers.ListField(child=_loose_text(), max_length=1000, required=False)
    tag_prefix = _loose_text(help_text="The start of a tag being typed.")


class PreviewSerializer(serializers.Serializer[Any]):
    html = serializers.CharField()
    excerpt = serializers.CharField()
    language = serializers.CharField(help_text="As detected from the title and text.")
    reading_minutes = serializers.IntegerField()
    suggested_tags = serializers.ListField(child=serializers.CharField())


class EditorView(ApiView):
    permission_classes = [IsAuthenticated]
    # Typing must not use up the allowance for saving.
    write_scope = "api"


class PreviewView(EditorView):
    serializer_class = PreviewInputSerializer

    @extend_schema(responses=PreviewSerializer)
    def post(self, request: Request) -> Response:
        """Render Markdown as a post would show it, and suggest tags. Nothing is stored."""
        given = self.valid_input()
        rendered = markdown.render(given.get("body", ""))
        text = markdown.plain_text(rendered.html)
        chosen, prefix = given.get("tags", []), given.get("tag_prefix", "")
        title = given.get("title", "")
        found = {
            "suggested_tags": suggest_tags(self.account, title, text, chosen, prefix),
            "language": detect_language(title, rendered.html),
        }
        return Response(PreviewSerializer(vars(rendered) | found).data)


class ImageInputSerializer(serializers.Serializer[None]):
    file = serializers.FileField(help_text="JPEG, PNG, GIF, WebP, AVIF or BMP.")

    def validate_file(self, file: Any) -> Upload:
        return upload_image(self.context["request"].user, file)


class ImageSerializer(serializers.ModelSerializer[Upload]):
    class Meta:
        model = Upload
        fields = ["id", "url", "width", "height", "size", "created_at"]


class ImageViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ViewSetMixin, EditorView):
    """Your images, newest first. Deleting one leaves a gap in the posts that show it."""

    queryset = Upload.objects.none()
    parser_classes = [MultiPartParser]
    write_scope = "upload"
    max_body = images.MAX_BYTES + 2**16
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Upload]:
        return Upload.objects.filter(owner=self.account).order_by("-id")

    def get_serializer_class(self) -> Any:
        return ImageInputSerializer if self.action == "create" else ImageSerializer

    @extend_schema(
        request={"multipart/form-data": ImageInputSerializer}, responses={201: ImageSerializer}
    )
    def create(self, request: Request) -> Response:
        """Store an image. Its `url` goes in Markdown, or in a post's `cover`."""
        return Response(ImageSerializer(self.valid_input()["file"]).data, status.HTTP_201_CREATED)


class EditorValuesSerializer(serializers.Serializer[Any]):
    """The editor's fields as typed, valid or not."""

    title = _loose_text()
    body = _loose_text(2 * BODY_LENGTH)
    tags = _loose_text()
    summary = _loose_text()
    category = _loose_text(100)
    cover = _loose_text(100)
    audience = _loose_text(100)
    language = _loose_text(100)
    translation_of = _loose_text(100)
    slug = _loose_text()
    published_at = _loose_text(100)
    is_page = _loose_text(100)
    revision = _loose_text(100)
    base = _loose_text()
    origin = _loose_text(100)
    restored = _loose_text()


class AutosaveListSerializer(serializers.Serializer[Autosave]):
    key = serializers.UUIDField(read_only=True)
    post = serializers.IntegerField(
        source="post_id",
        min_value=1,
        max_value=2**53,
        allow_null=True,
        required=False,
        help_text="The id of the post being edited.",
    )
    title = serializers.CharField(read_only=True)
    saved_at = serializers.DateTimeField(read_only=True)


class AutosaveSerializer(AutosaveListSerializer):
    values = EditorValuesSerializer()
    sequence = serializers.IntegerField(
        min_value=0,
        max_value=2**53,
        required=False,
        help_text="A number that rises. A request that a later one overtook is then ignored.",
    )
    author = serializers.IntegerField(
        write_only=True,
        required=False,
        help_text="Your id. If someone else has signed in meanwhile, the answer is 403.",
    )


class AutosaveViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    ViewSetMixin,
    EditorView,
):
    """Text that your editors hold and that is not saved as a post yet."""

    queryset = Autosave.objects.none()
    lookup_field = "key"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Autosave]:
        own = Autosave.objects.filter(author=self.account).order_by("-saved_at")
        return own if self.detail else own.defer("values")

    def get_serializer_class(self) -> Any:
        return AutosaveSerializer if self.detail else AutosaveListSerializer

    @extend_schema(responses=AutosaveListSerializer)
    def update(self, request: Request, key: UUID) -> Response:
        """Keep an editor's text under a key of your choosing."""
        given = self.valid_input()
        if given.get("author", self.account.pk) != self.account.pk:
            raise PermissionDenied
        # If the post was deleted meanwhile, the text is kept as that of a new one.
        editable = Post.objects.editable_by(self.account).only("pk")
        post = editable.filter(pk=given.get("post_id") or 0).first()
        kept = autosaves.keep(
            self.account, key, post, dict(given["values"]), given.get("sequence", 0)
        )
        return Response(AutosaveListSerializer(kept).data)
