from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.transfer.report import Report
from blogrec.web.forms.base import ActionForm
from blogrec.web.transfer.actions import import_upload


class ImportForm(ActionForm[Report]):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "A zip of a Hexo, Hugo or Jekyll folder, one Markdown file, JSON Lines, or a WordPress "
            "export. Zip the export together with its uploads folder to bring the images."
        ),
    )
    author = forms.CharField(
        label=_("Default author"),
        help_text=_("The username for posts that name no author."),
        max_length=USERNAME_LENGTH,
        required=False,
    )
    date_order = forms.ChoiceField(
        label=_("Dates like 01/02/2024"),
        choices=[("", _("Stop if unclear")), ("dmy", _("Day first")), ("mdy", _("Month first"))],
        required=False,
    )

    def act(self) -> Report:
        return import_upload(**self.cleaned_data, dry_run="dry_run" in self.data)
