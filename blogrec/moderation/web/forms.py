from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.core.fields import MultilineField
from blogrec.moderation import actions, registration
from blogrec.moderation.evidence import VERSION_LENGTH
from blogrec.moderation.models import (
    IRREVERSIBLE,
    NOTE_LENGTH,
    SUBJECT_LENGTH,
    Invitation,
    LogEntry,
    Report,
    Subject,
)
from blogrec.moderation.queries import possible_actions
from blogrec.webkit.forms import ActionForm


class ReportForm(ActionForm[Report]):
    reason = forms.ChoiceField(label=_("What is wrong?"), choices=Report.Reason.choices)
    note = MultilineField(
        label=_("Details"),
        max_length=NOTE_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, *args: Any, subject: Subject, **options: Any):
        super().__init__(*args, **options)
        self.subject = subject

    def act(self) -> Report:
        return actions.report(self.user, self.subject, **self.cleaned_data)


class DecisionForm(ActionForm[LogEntry]):
    reason = forms.CharField(label=_("Reason, for the log"), max_length=NOTE_LENGTH, required=False)
    version = forms.SlugField(max_length=VERSION_LENGTH, required=False)
    loaded_at = forms.DateTimeField(required=False)

    def __init__(self, *args: Any, subject: Subject, **options: Any):
        super().__init__(*args, **options)
        self.subject, self.pressed = subject, self.data.get("action", "")

    @property
    def needs_confirming(self) -> bool:
        return (
            self.pressed in IRREVERSIBLE
            and "confirmed" not in self.data
            and self.is_valid()
            and self.pressed in possible_actions(self.user, self.subject)
        )

    def act(self) -> LogEntry:
        return actions.decide(self.user, self.subject, self.pressed, **self.cleaned_data)


class InvitationForm(ActionForm[Invitation]):
    note = forms.CharField(label=_("Who is it for?"), max_length=SUBJECT_LENGTH, required=False)

    def act(self) -> Invitation:
        return registration.invite(self.user, self.cleaned_data["note"])
