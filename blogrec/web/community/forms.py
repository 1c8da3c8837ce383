from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.accounts import passwords
from blogrec.accounts.actions import delete_own_account, replace_password
from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.comments.actions import add_comment, edit_comment, preview_comment
from blogrec.comments.models import BODY_LENGTH, Comment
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
from blogrec.web.community.addresses import origin_of
from blogrec.web.forms.accounts import PASSWORD_RULES, check_repeated, password_field
from blogrec.web.forms.base import ActionForm


class CommentForm(ActionForm[Comment]):
    body = MultilineField(
        label=_("Your comment"), max_length=BODY_LENGTH, widget=forms.Textarea({"rows": 8})
    )
    parent = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, post: Post, comment: Comment | None = None, **options: Any):
        super().__init__(*args, **options)
        self.initial = {"body": comment.body} if comment else {}
        self.post, self.comment = post, comment

    def act(self) -> Comment:
        body = self.cleaned_data["body"]
        if self.comment:
            return edit_comment(self.comment, body)
        return add_comment(self.user, self.post, body, self.cleaned_data["parent"])


class CommentPreviewForm(CommentForm):
    def act(self) -> Comment:
        return Comment(html=preview_comment(self.cleaned_data["body"]))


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


class ResetRequestForm(ActionForm[bool]):
    email = forms.EmailField(
        label=_("Email"), widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )

    def act(self) -> bool:
        passwords.request_reset(self.cleaned_data["email"], origin_of(self.request))
        return True


class NewPasswordForm(ActionForm[User]):
    new_password = password_field(_("New password"), "new-password", help_text=PASSWORD_RULES)
    password_again = password_field(_("Repeat the password"), "new-password")

    def __init__(self, *args: Any, account: User, **options: Any):
        super().__init__(*args, **options)
        self.account = account

    def clean(self) -> None:
        check_repeated(self, "new_password")

    def act(self) -> User:
        replace_password(self.account, self.cleaned_data["new_password"])
        return self.account


class AccountDeletionForm(ActionForm[bool]):
    password = password_field(_("Current password"), "current-password")

    def act(self) -> bool:
        delete_own_account(self.user, self.cleaned_data["password"])
        return True
