from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.subscriptions import actions, files
from blogrec.subscriptions.models import DIGEST, EMAIL_LENGTH, KINDS
from blogrec.webkit.forms import ActionForm
from blogrec.webkit.guards import origin_of


class SubscribeForm(ActionForm[bool]):
    email = forms.EmailField(
        label=_("Email"),
        max_length=EMAIL_LENGTH,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def act(self) -> bool:
        actions.request_subscription(self.cleaned_data["email"], origin_of(self.request))
        return True


class ChoicesForm(ActionForm[bool]):
    digest = forms.BooleanField(
        label=_("Weekly digest"),
        help_text=_("The week's new posts, ranked for you."),
        required=False,
    )
    kinds = forms.MultipleChoiceField(
        label=_("Notifications that also come by mail"),
        choices=KINDS[1:],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any, chosen: dict[str, bool]) -> None:
        kinds = [kind for kind, is_chosen in chosen.items() if is_chosen]
        super().__init__(data, initial={"digest": chosen[DIGEST], "kinds": kinds})

    def act(self) -> bool:
        choices = {kind: kind in self.cleaned_data["kinds"] for kind, _label in KINDS}
        actions.choose_mail(self.user, choices | {DIGEST: self.cleaned_data["digest"]})
        return True


class ImportForm(ActionForm[files.Imported]):
    file = forms.FileField(
        label=_("CSV file"),
        help_text=_(
            "An export of Ghost, Substack or Mailchimp, or any file with an “email” column. "
            "Import only people who asked for your mail."
        ),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
    )

    def act(self) -> files.Imported:
        return files.import_subscribers(self.cleaned_data["file"])
