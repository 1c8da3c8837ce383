from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminTextInputWidget
from django.db.models import QuerySet, TextField
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import may_change_any_post
from blogrec.blog import actions
from blogrec.blog.models import (
    MAX_TAGS,
    Autosave,
    Category,
    ImageUse,
    Label,
    OldCategory,
    OldSlug,
    OldTag,
    Post,
    Revision,
    Site,
    Tag,
    Upload,
)
from blogrec.blog.queries import labels_to_curate
from blogrec.blog.relabeling import rename_label
from blogrec.blog.translations import link_translations
from blogrec.blog.uploads import save_image
from blogrec.core import images
from blogrec.core.admin_base import CascadingAdmin, LargeTableAdmin, ReadOnlyAdmin
from blogrec.core.fields import MultilineField


class LabelForm(forms.ModelForm[Any]):
    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        if taken := others.filter(folded_name=Label.fold(name)).first():
            raise forms.ValidationError(_("“%s” already exists.") % taken)
        return name


@admin.register(Category, Tag)
class LabelAdmin(LargeTableAdmin):
    form = LabelForm
    list_display = ["name", "slug"]
    search_fields = ["name"]
    ordering = ["folded_name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return labels_to_curate(super().get_queryset(request), request.user)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            rename_label(obj, obj.name)
        else:
            obj.save()

    # Posts show their labels, so they change with them.
    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        obj.posts.update(updated_at=timezone.now())
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for label in queryset:
            self.delete_model(request, label)


@admin.register(OldCategory, OldTag)
class OldLabelAdmin(ReadOnlyAdmin):
    list_display = ["folded_name", "slug", "label"]
    list_select_related = ["label"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting one frees the name."""
        may_delete = request.user.has_perm(f"blog.delete_{self.opts.model_name}")
        return may_delete or super().has_delete_permission(request, obj)


class PostForm(forms.ModelForm[Post]):
    address = forms.CharField(
        label=_("URL name"),
        required=False,
        help_text=_("If you change it, the old address leads to the new one."),
        widget=AdminTextInputWidget,
    )
    opened_revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # Why the action refused these very values a moment ago.
    refusal: forms.ValidationError | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["opened_revision"] = self.instance.revision
        self.initial["address"] = self.instance.slug

    def clean(self) -> None:
        super().clean()
        if self.refusal:
            raise forms.ValidationError(self.refusal.messages)
        if self.cleaned_data.get("opened_revision") not in (None, self.instance.revision):
            raise actions.EditConflict

    def clean_tags(self) -> QuerySet[Tag]:
        if len(tags := self.cleaned_data["tags"]) > MAX_TAGS:
            raise forms.ValidationError(_("A post can have up to %d tags.") % MAX_TAGS)
        return tags


@admin.register(Post)
class PostAdmin(CascadingAdmin):
    form = PostForm
    list_display = ["title", "author", "category", "status", "published_at", *Post.COUNTERS]
    list_select_related = ["author", "category"]
    list_filter = ["status", "language", "published_at"]
    search_fields = ["title", "=key", "=author__username"]
    deferred = ["body", "html", "toc"]
    autocomplete_fields = ["author", "category", "tags"]
    readonly_fields = [
        "language",
        "translations",
        "earlier_versions",
        "key",
        "updated_at",
        *Post.COUNTERS,
    ]
    fields = ["title", "address", *autocomplete_fields, "status", "published_at", "is_page"]
    fields += ["summary", "cover", "body", "chosen_language", "opened_revision", *readonly_fields]
    actions = ["publish", "unpublish", "link", "unlink"]
    formfield_overrides = {TextField: {"form_class": MultilineField, "strip": False}}

    # Every draft is here, so editors, who have the site's own editor, stay out.
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_change_any_post(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("blog.view_post") or may_change_any_post(request.user)

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        # Without Django's transaction, which would hold the write lock while the text is rendered.
        view = self._changeform_view  # type: ignore[attr-defined]
        try:
            return view(request, object_id, form_url, extra_context)
        except forms.ValidationError as error:
            vars(request)["refusal"] = error
            return view(request, object_id, form_url, extra_context)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        form.refusal = vars(request).get("refusal")
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"author": request.user.pk, **super().get_changeform_initial_data(request)}

    def save_model(self, request: HttpRequest, obj: Post, form: Any, change: bool) -> None:
        if not change:
            obj.author_id = obj.author_id or request.user.pk
        # The action dates a post when it sees the status change, so it gets the old one.
        status, obj.status = obj.status, form.initial["status"] if change else Post.Status.DRAFT
        tags = [tag.name for tag in form.cleaned_data["tags"]]
        changes = {"status": status, "tags": tags, "slug": form.cleaned_data["address"]}
        actions.update_post(obj, revision=obj.revision, reviewed=True, **changes)

    @admin.display(description=_("translation"))
    def translations(self, post: Post) -> str:
        linked = Post.objects.filter(translation_group=post.translation_group or 0)
        if not (other := linked.exclude(pk=post.pk).only("title").first()):
            return gettext("None. To link two posts, select them in the list of posts.")
        url = reverse("admin:blog_post_change", args=[other.pk])
        return format_html('<a href="{}">{}</a>', url, other.title)

    @admin.display(description=_("earlier versions"))
    def earlier_versions(self, post: Post) -> str:
        if not (count := post.pk and post.revisions.count()):
            return "0"
        url = reverse("admin:blog_revision_changelist", query={"post": post.pk})
        return format_html('<a href="{}">{}</a>', url, count)

    def delete_model(self, request: HttpRequest, obj: Post) -> None:
        actions.delete_post(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> None:
        for post in queryset:
            actions.delete_post(post)

    @admin.action(description=_("Publish the selected posts"), permissions=["change"])
    def publish(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        self._set_status(request, posts, Post.Status.PUBLISHED)

    @admin.action(description=_("Unpublish the selected posts"), permissions=["change"])
    def unpublish(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        self._set_status(request, posts, Post.Status.DRAFT)

    @admin.action(
        description=_("Link the two selected posts as translations"), permissions=["change"]
    )
    def link(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        if len(pair := list(posts[:3])) != 2:
            self.message_user(request, _("Select two posts."), messages.ERROR)
            return
        try:
            link_translations(pair)
        except forms.ValidationError as error:
            self.message_user(request, " ".join(error.messages), messages.ERROR)
        else:
            self._report_changed(request, pair, "translation")

    @admin.action(
        description=_("Unlink the selected posts from their translations"), permissions=["change"]
    )
    def unlink(self, request: HttpRequest, posts: QuerySet[Post]) -> None:
        linked = list(posts.filter(translation_group__isnull=False))
        for post in linked:
            link_translations([post])
        self._report_changed(request, linked, "translation")

    def _set_status(self, request: HttpRequest, posts: QuerySet[Post], status: str) -> None:
        changed = list(posts.exclude(status=status))
        for listed in changed:
            post = Post.objects.get(pk=listed.pk)
            # Publishing never widens the audience that the author chose.
            chosen = post.audience if status == Post.Status.PUBLISHED else status
            actions.update_post(post, status=chosen, reviewed=True)
        self._report_changed(request, changed, "status")

    def _report_changed(self, request: HttpRequest, posts: list[Post], field: str) -> None:
        for post in posts:
            self.log_change(request, post, [{"changed": {"fields": [field]}}])
        self.message_user(request, _("Posts changed: %d.") % len(posts))


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ["title", "number", "saved_at"]
    fields = ["post", "number", "saved_at", "title", "body"]
    deferred = ["body"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_change_any_post(request.user)


@admin.register(OldSlug)
class OldSlugAdmin(ReadOnlyAdmin):
    list_display = ["slug", "post"]
    list_select_related = ["post"]
    search_fields = ["=slug"]
    deferred = ["post__body", "post__html", "post__toc"]


@admin.register(Upload)
class UploadAdmin(ReadOnlyAdmin):
    list_display = ["url", "owner", "width", "height", "size", "created_at"]
    list_select_related = ["owner"]
    search_fields = ["=url", "=owner__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        may_delete = request.user.has_perm("blog.delete_upload")
        return may_delete or super().has_delete_permission(request, obj)


@admin.register(Autosave)
class AutosaveAdmin(ReadOnlyAdmin):
    list_display = ["key", "author", "saved_at"]
    list_select_related = ["author"]
    search_fields = ["=author__username"]
    fields = ["key", "author", "saved_at"]
    deferred = ["values"]


class SiteForm(forms.ModelForm[Site]):
    new_logo = forms.FileField(label=_("New logo"), required=False)
    remove_logo = forms.BooleanField(label=_("Use the default logo"), required=False)

    def clean_new_logo(self) -> images.Prepared | None:
        file = self.cleaned_data["new_logo"]
        return file and images.prepare_image(file.read(images.MAX_BYTES + 1))


@admin.register(Site)
class SiteAdmin(LargeTableAdmin):
    form = SiteForm
    list_display = ["name", "description", "registration"]
    readonly_fields = ["shown_logo"]
    fields = ["name", "description", "shown_logo", "new_logo", "remove_logo", "registration"]

    @admin.display(description=_("logo"))
    def shown_logo(self, site: Site) -> str:
        return format_html('<img src="{}" alt="" height="60">', site.logo) if site.logo else "-"

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        if logo := form.cleaned_data["new_logo"]:
            obj.logo = save_image(logo, None).url
        elif form.cleaned_data["remove_logo"]:
            obj.logo = ""
        obj.save()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        Site.objects.get_or_create(pk=1)
        return super().get_queryset(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(ImageUse)
class ImageUseAdmin(ReadOnlyAdmin):
    # The post by its id, since it may be a draft.
    list_display = ["url", "post_id"]
    fields = ["url", "post_id"]
    search_fields = ["=url"]
