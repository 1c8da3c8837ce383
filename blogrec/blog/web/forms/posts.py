import uuid
from collections.abc import Collection
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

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
from blogrec.blog.queries import linkable_to
from blogrec.blog.translations import translations_for
from blogrec.blog.uploads import upload_image
from blogrec.blog.web.forms import edits
from blogrec.core.fields import MultilineField
from blogrec.core.languages import Language
from blogrec.webkit.forms import ActionForm

_IMAGES = {"accept": "image/jpeg,image/png,image/gif,image/webp,image/avif,image/bmp"}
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
        label=pgettext_lazy("of a post", "Address"),
        required=False,
        help_text=_("The part after /posts/. If you change it, the old address still works."),
        widget=forms.TextInput({"placeholder": _("Made from the title"), "autocomplete": "off"}),
    )
    published_at = forms.DateTimeField(
        label=_("Publication time"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, edits.MINUTE),
    )
    is_page = forms.BooleanField(label=_("Standalone page, left out of lists"), required=False)
    cover = forms.CharField(required=False, widget=forms.HiddenInput)
    new_cover = forms.FileField(label=_("Cover"), required=False, widget=forms.FileInput(_IMAGES))
    remove_cover = forms.BooleanField(label=_("Remove the cover"), required=False)
    image = forms.FileField(
        label=_("Add an image"), required=False, widget=forms.FileInput(_IMAGES)
    )
    # Whose form it is, and of which version of which post.
    author = forms.CharField(required=False, widget=forms.HiddenInput)
    post_id = forms.CharField(required=False, widget=forms.HiddenInput)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    base = forms.CharField(required=False, widget=forms.HiddenInput)
    # Names a new post's form, so that sending it twice makes one post.
    origin = forms.UUIDField(required=False, widget=forms.HiddenInput)
    # The autosaved texts that saving makes needless: this editor's, and those it was restored from.
    restored = forms.CharField(required=False, widget=forms.HiddenInput)
    autosave = forms.UUIDField(required=False, widget=forms.HiddenInput)
    # The button that was pressed. Without it, a draft stays a draft.
    status = forms.ChoiceField(
        choices=[(status, status) for status in ("draft", "published")], required=False
    )

    def __init__(self, data: Any, *, author: User, post: Post | None) -> None:
        # A copy, since what is uploaded is written into it.
        super().__init__(None if data is None else data.copy())
        self.post, self.stored = post, edits.values_of(post, author)
        self.initial = {**self.stored, **_version(post, self.stored), "author": author.pk}
        self.initial |= {"autosave": uuid.uuid4(), "origin": uuid.uuid4()}
        help_text = _("In %(zone)s time. A time in the future schedules the post.")
        self.fields["published_at"].help_text = help_text % {
            "zone": timezone.get_current_timezone_name()
        }
        self.fields["audience"].disabled = bool(post and not post.is_by(author))
        self._offer_translations(author)

    def _offer_translations(self, author: User) -> None:
        own = linkable_to(self.post, author).exclude(pk=self.post.pk if self.post else 0)
        rows = own.values_list("id", "language", "title")
        offered = list(rows[:OFFERED_POSTS])
        if (typed := self.data.get("translation_of", "")).isdecimal() and len(typed) < 19:
            offered += rows.filter(pk=typed)
        if self.post:
            linked = translations_for(author, self.post, own_drafts=True)
            offered += [(other.id, other.language, other.title) for other in linked]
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

    def typed(self) -> dict[str, str]:
        """The fields as they were sent. An empty address or audience says nothing."""
        sent = {name: self.data.get(name) for name in edits.FIELDS}
        sent["is_page"] = "on" if self["is_page"].data else ""
        return {
            name: text
            for name, text in sent.items()
            if text is not None and (text.strip() or name not in ("slug", "audience"))
        }

    def is_untouched(self, name: str, text: str) -> bool:
        """Whether the field held this when the editor was opened."""
        return edits.is_untouched(name, text, self.data.get("base", ""))

    def edited(self) -> list[str]:
        """The fields that saving changes. An imported tag with a comma, say, is left alone."""
        typed = self.typed()
        names = edits.differing(typed, self.stored)
        return [name for name in names if not (self.post and self.is_untouched(name, typed[name]))]

    def will_be_draft(self) -> bool:
        pressed = self.cleaned_data["status"]
        # "Save draft" in an older tab doesn't take back what another tab has published.
        if pressed == Post.Status.DRAFT and self.is_untouched("status", pressed):
            pressed = ""
        return (pressed or self.stored["status"]) == Post.Status.DRAFT

    def act(self) -> Post:
        values, post = self.cleaned_data, self.post
        changes = self._changes()
        status = self._status(changes.get("audience", self.stored["audience"]))
        if post is None:
            post = actions.create_post(self.user, values["origin"], status=status, **changes)
        elif self._is_stale(post):
            # With nothing new in it, this is a form that was sent again.
            is_approval = post.status == Post.Status.SUBMITTED != status and self.user.may_publish
            if changes or is_approval or self.will_be_draft() != (post.status == Post.Status.DRAFT):
                raise actions.EditConflict
        elif changes or status != post.status:
            actions.update_post(
                post, status=status, revision=post.revision, by=self.user, **changes
            )
        autosaves.discard_saved(self.user, values["autosave"], values["restored"])
        self.replace("restored", "")
        return post

    def _status(self, audience: str) -> str:
        if self.will_be_draft():
            return Post.Status.DRAFT
        is_published_now = self.cleaned_data["status"] == Post.Status.PUBLISHED
        keeps_waiting = self.stored["status"] == Post.Status.SUBMITTED and not is_published_now
        return Post.Status.SUBMITTED if keeps_waiting else audience

    def _changes(self) -> dict[str, Any]:
        changes = {name: self.cleaned_data[name] for name in self.edited()}
        if "tags" in changes:
            changes["tags"] = actions.split_tags(changes["tags"])
        if "language" in changes:
            changes["chosen_language"] = changes.pop("language")
        if "translation_of" in changes:
            own = linkable_to(self.post, self.user).only("language")
            changes["translation_of"] = own.filter(pk=changes["translation_of"]).first()
        return changes

    def _is_stale(self, post: Post) -> bool:
        revision, origin = self.cleaned_data["revision"], self.cleaned_data["origin"]
        # A new post's form has an origin and no revision, and is older than any version.
        return bool(revision or origin) and revision != post.revision

    def reload(self, post: Post) -> None:
        self.post, self.stored = post, edits.values_of(post, self.user)

    def rebase(self, keeping: Collection[str] = ()) -> dict[str, str]:
        """Make this a form of the post as it is now, and give the fields that change."""
        typed = dict.fromkeys(edits.FIELDS, "") | self.typed()
        names = set(edits.differing(typed, self.stored)).difference(keeping)
        values = {name: self.stored[name] for name in names} | _version(self.post, self.stored)
        values["restored"] = self.data.get("restored", "")
        for name, text in values.items():
            self.data[name] = text  # type: ignore[index]
        return values


def _version(post: Post | None, stored: edits.Values) -> dict[str, str]:
    return {
        "post_id": str(post.pk) if post else "",
        "revision": str(post.revision) if post else "",
        "base": edits.base_of(stored),
    }
