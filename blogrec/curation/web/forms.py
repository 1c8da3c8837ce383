from typing import Any
from urllib.parse import unquote

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.blog import relabeling
from blogrec.blog.models import LABEL_LENGTH, Category, Post, Tag
from blogrec.curation import actions
from blogrec.curation.models import DESCRIPTION_LENGTH, MAX_PARTS, TITLE_LENGTH, Series
from blogrec.curation.queries import addable_by
from blogrec.webkit.forms import ActionForm

_OFFERED = 300


class SeriesForm(ActionForm[Series]):
    title = forms.CharField(label=_("Title"), max_length=TITLE_LENGTH)
    description = forms.CharField(
        label=_("Description"), max_length=DESCRIPTION_LENGTH, required=False
    )

    def __init__(self, data: Any, series: Series) -> None:
        super().__init__(data, initial=vars(series))
        self.series = series

    def act(self) -> Series:
        return actions.save_series(self.series, self.user, **self.cleaned_data)


class PartForm(ActionForm[int]):
    """Adds a post at the end, moves it to a `position`, or removes it."""

    post = forms.IntegerField(
        label=_("Add a post"), required=False, min_value=1, max_value=2**62, widget=forms.Select
    )
    address = forms.CharField(label=_("Or paste its address"), required=False, max_length=2000)
    position = forms.IntegerField(required=False, min_value=0, max_value=MAX_PARTS)
    remove = forms.BooleanField(required=False)

    def __init__(self, data: Any, series: Series, user: User) -> None:
        super().__init__(data)
        self.series = series
        posts = addable_by(user).order_by("-pk").values_list("pk", "title")[:_OFFERED]
        offered = [(pk, Truncator(title).chars(80)) for pk, title in posts]
        self.fields["post"].widget.choices = [("", "—"), *offered]

    def act(self) -> int:
        values = self.cleaned_data
        slug = unquote(values["address"].rpartition("/posts/")[2].partition("/")[0])
        named = Post.objects.visible_to(self.user, own_drafts=True).at(slug)
        if not (post := named.values_list("pk", flat=True).first() if slug else values["post"]):
            raise forms.ValidationError(_("Choose a post, or paste the address of one."))
        position = MAX_PARTS if values["position"] is None else values["position"]
        actions.place(self.series, self.user, post, None if values["remove"] else position)
        return post


class RenameForm(ActionForm[Category | Tag]):
    name = forms.CharField(label=_("Name"), max_length=LABEL_LENGTH)

    def __init__(self, data: Any, label: Any) -> None:
        super().__init__(data, initial={"name": label.name})
        self.label = label

    def act(self) -> Category | Tag:
        return relabeling.rename_label(self.label, self.cleaned_data["name"])


class MergeForm(ActionForm[Category | Tag]):
    into = forms.CharField(
        label=_("Merge into"),
        max_length=LABEL_LENGTH,
        widget=forms.TextInput({"list": "others", "autocomplete": "off"}),
        help_text=_("Its posts and followers move there. This can't be undone."),
    )

    def __init__(self, data: Any, label: Any) -> None:
        super().__init__(data)
        self.label = label

    def act(self) -> Category | Tag:
        return relabeling.merge_into(self.label, self.cleaned_data["into"])
