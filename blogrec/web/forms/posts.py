from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

from blogrec.blog import actions
from blogrec.blog.models import BODY_LENGTH, TITLE_LENGTH, Category, Post
from blogrec.web.forms.base import ActionForm, MultilineField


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
        widget=forms.TextInput({"placeholder": _("Separated by commas")}),
    )
    body = MultilineField(
        label=_("Text"),
        required=False,
        strip=False,
        validators=[MaxLengthValidator(BODY_LENGTH)],
        widget=forms.Textarea({"placeholder": _("Write in Markdown…"), "rows": 16}),
    )
    # The button that was pressed. Without it, the status stays as it is.
    status = forms.ChoiceField(choices=Post.Status.choices, required=False)

    def __init__(self, data: Any, *, post: Post | None) -> None:
        super().__init__(data)
        self.post = post
        if post:
            tags = ", ".join(tag.name for tag in post.tags.all())
            self.initial = {
                "title": post.title,
                "category": post.category_id,
                "tags": tags,
                "body": post.body,
            }

    def act(self) -> Post:
        values = dict(self.cleaned_data)
        if not values["status"]:
            del values["status"]
        typed_tags = values.pop("tags")
        # Untouched tags are left alone: an imported one may itself hold a comma.
        if "tags" in self.changed_data:
            values["tags"] = actions.split_tags(typed_tags)
        if self.post:
            return actions.update_post(self.post, **values)
        return actions.create_post(self.user, **values)
