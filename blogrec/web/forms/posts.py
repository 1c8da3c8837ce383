import uuid
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.blog import actions, autosaves
from blogrec.blog.models import (
    BODY_LENGTH,
    LANGUAGE_CHOICES,
    SUMMARY_LENGTH,
    TITLE_LENGTH,
    Category,
    Post,
)
from blogrec.blog.queries import written_by
from blogrec.blog.translations import translations_for
from blogrec.blog.uploads import upload_image
from blogrec.core.fields import MultilineField
from blogrec.core.languages import Language
from blogrec.web.forms.base import ActionForm

_IMAGES = {"accept": "image/jpeg,image/png,image/gif,image/webp,image/avif,image/bmp"}
_MINUTE = "%Y-%m-%dT%H:%M"
OFFERED_POSTS = 500


class PostForm(ActionForm[Post]):
    # Validators in place of max_length, with which a browser cuts pasted text in silence.
    title = forms.CharField(
        label=_("Title"),
        validators=[MaxLengthValidator(TITLE_LENGTH)],
        widget=forms.TextInput({"placeholder": _("Title"), "autocomplete": "off"}),
    )
    category = forms.ModelChoiceField(
        Category.objects.all(), label=_("Category"), required=False, empty_label=_("No category")
    )
    tags = forms.CharField(
        label=_("Tags"),
        required=False,
        widget=forms.TextInput({"placeholder": _("Separated by commas"), "autocomplete": "off"}),
    )
    body = MultilineField(
        label=_("Text"),
        required=False,
        strip=False,
        validators=[MaxLengthValidator(BODY_LENGTH)],
        widget=forms.Textarea({"placeholder": _("Write in Markdown…"), "rows": 16}),
    )
    summary = MultilineField(
        label=_("Summary"),
        required=False,
        validators=[MaxLengthValidator(SUMMARY_LENGTH)],
        help_text=_("Shown in lists and when shared. Left empty, the opening of the text is used."),
        widget=forms.Textarea({"rows": 2}),
    )
    audience = forms.ChoiceField(
        label=_("Who can read it"), choices=Post.Audience.choices, required=False
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=LANGUAGE_CHOICES,
        required=False,
        help_text=_("Automatic follows the title and text."),
    )
    translation_of = forms.TypedChoiceField(
        label=_("Translation of"),
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("The two link to each other, and lists show each reader one of them."),
    )
    slug = forms.CharField(
        label=_("Address"),
        required=False,
        help_text=_("The part after /posts/. If you change it, the old address still works."),
        widget=forms.TextInput({"placeholder": _("Made from the title"), "autocomplete": "off"}),
    )
    published_at = forms.DateTimeField(
        label=_("Publication time"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, _MINUTE),
    )
    is_page = forms.BooleanField(label=_("Standalone page, left out of lists"), required=False)
    cover = forms.CharField(required=False, widget=forms.HiddenInput)
    new_cover = forms.FileField(label=_("Cover"), required=False, widget=forms.FileInput(_IMAGES))
    remove_cover = forms.BooleanField(label=_("Remove the cover"), required=False)
    image = forms.FileField(
        label=_("Add an image"), required=False, widget=forms.FileInput(_IMAGES)
    )
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    autosave = forms.UUIDField(required=False, widget=forms.HiddenInput)
    # The button that was pressed. Without it, a draft stays a draft.
    status = forms.ChoiceField(
        choices=[(status, status) for status in ("draft", "published")], required=False
    )

    def __init__(self, data: Any, *, author: User, post: Post | None) -> None:
        # A copy, since what is uploaded is written into it.
        super().__init__(None if data is None else data.copy())
        self.post = post
        self.initial = {"autosave": uuid.uuid4()}
        help_text = _("In %(zone)s time. A time in the future schedules the post.")
        self.fields["published_at"].help_text = help_text % {
            "zone": timezone.get_current_timezone_name()
        }
        if post:
            names = ["title", "body", "summary", "cover", "audience", "is_page", "revision", "slug"]
            self.initial |= {name: getattr(post, name) for name in names}
            self.initial["language"] = post.chosen_language
            self.initial["category"] = post.category_id
            self.initial["tags"] = ", ".join(tag.name for tag in post.tags.all())
            if post.published_at:
                self.initial["published_at"] = post.published_at.replace(second=0, microsecond=0)
        self._offer_translations(author)

    def _offer_translations(self, author: User) -> None:
        own = written_by(author).exclude(pk=self.post.pk if self.post else 0)
        rows = own.values_list("id", "language", "title")
        offered = list(rows[:OFFERED_POSTS])
        if self.post:
            for linked in translations_for(author, self.post, own_drafts=True):
                self.initial["translation_of"] = linked.id
                offered.insert(0, (linked.id, linked.language, linked.title))
        groups: dict[str, dict[int, str]] = {}
        for post_id, language, title in offered:
            groups.setdefault(Language(language).label, {})[post_id] = Truncator(title).chars(80)
        self.fields["translation_of"].choices = {"": _("No other post"), **groups}  # type: ignore[attr-defined]

    def clean_new_cover(self) -> None:
        if file := self.cleaned_data["new_cover"]:
            self.replace("cover", upload_image(self.user, file).url)

    def clean_remove_cover(self) -> None:
        if self.cleaned_data["remove_cover"] and "new_cover" not in self.files:
            self.replace("cover", "")

    def clean_image(self) -> None:
        if (file := self.cleaned_data["image"]) and "body" in self.cleaned_data:
            url = upload_image(self.user, file).url
            self.replace("body", f"{self.cleaned_data['body'].rstrip()}\n\n![]({url})\n".lstrip())

    def replace(self, name: str, value: Any) -> None:
        """Change a field as if it had been typed, so that it survives a failed save."""
        self.data[name] = self.cleaned_data[name] = value  # type: ignore[index]

    def act(self) -> Post:
        values = dict(self.cleaned_data)
        changed = [name for name in self.changed_data if name in self.data]
        # Untouched values are left alone: an imported tag may hold a comma, and a time seconds.
        if "tags" in changed:
            values["tags"] = actions.split_tags(values["tags"])
        else:
            del values["tags"]
        if "published_at" not in changed:
            del values["published_at"]
        if "slug" not in changed:
            del values["slug"]
        if "translation_of" in changed:
            own = written_by(self.user).only("language")
            values["translation_of"] = own.filter(pk=values["translation_of"]).first()
        else:
            del values["translation_of"]
        if "language" in changed:
            values["chosen_language"] = values["language"]
        values["audience"] = values["audience"] or self.initial.get("audience", "published")
        values["status"] = values["status"] or (self.post.status if self.post else "draft")
        if values["status"] != Post.Status.DRAFT:
            values["status"] = values["audience"]
        if self.post:
            post = actions.update_post(self.post, **values)
        else:
            post = actions.create_post(self.user, **values)
        if values["autosave"]:
            autosaves.discard(self.user, values["autosave"])
        return post
