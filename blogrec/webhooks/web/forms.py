from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.webhooks import actions
from blogrec.webhooks.models import CHOOSABLE_EVENTS, NOTE_LENGTH, URL_LENGTH, Webhook
from blogrec.webkit.forms import ActionForm


class WebhookForm(ActionForm[Webhook]):
    url = forms.CharField(label=_("Address"), max_length=URL_LENGTH, widget=forms.URLInput)
    note = forms.CharField(label=_("Note"), max_length=NOTE_LENGTH, required=False)
    events = forms.MultipleChoiceField(
        label=_("Send a message when"),
        choices=CHOOSABLE_EVENTS,
        widget=forms.CheckboxSelectMultiple,
    )
    is_active = forms.BooleanField(label=_("Send messages"), required=False)

    def __init__(self, data: Any, webhook: Webhook) -> None:
        super().__init__(data, initial=vars(webhook))
        self.webhook = webhook

    def act(self) -> Webhook:
        return actions.save_webhook(self.webhook, **self.cleaned_data)
