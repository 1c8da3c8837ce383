from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.mirror.addresses import blog_address
from blogrec.transfer.report import Report
from blogrec.transfer.web.actions import import_upload
from blogrec.transfer.web.uploads import TOKEN, WaitingUpload
from blogrec.webkit.forms import ActionForm


class ImportForm(ActionForm[Report]):
    """Sent with a file for its plan, and then with the plan's token and choices of accounts."""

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
    mirror = forms.CharField(
        label=_("Mirror of"),
        help_text=_(
            "If the blog stays on Hugo or Hexo, the address of its front page. The copies here "
            "then name its pages as their originals."
        ),
        widget=forms.URLInput,
        required=False,
    )

    upload: WaitingUpload | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "token" in self.data:
            del self.fields["file"]
            self.fields["token"] = forms.RegexField(TOKEN)

    def clean_mirror(self) -> str:
        return self.cleaned_data["mirror"] and blog_address(self.cleaned_data["mirror"])

    @property
    def accounts(self) -> dict[str, str]:
        """By author, those that were filled in."""
        names, accounts = map(self.request.POST.getlist, ["name", "account"])
        pairs = zip(names, map(str.strip, accounts), strict=False)
        return {name: account for name, account in pairs if account}

    def act(self) -> Report:
        values = self.cleaned_data
        if "token" in values:
            self.upload = WaitingUpload(self.user, values["token"])
        else:
            self.upload = WaitingUpload.keep(self.user, values["file"])
        return self._import(self.upload, self.accounts, dry_run="dry_run" in self.data)

    def plan_again(self) -> Report | None:
        """After a choice was refused, so that it can be made anew."""
        if not self.upload:
            return None
        try:
            return self._import(self.upload, {}, dry_run=True)
        except forms.ValidationError:
            self.upload.discard()
            return None

    def _import(self, upload: WaitingUpload, accounts: dict[str, str], *, dry_run: bool) -> Report:
        options = {name: self.cleaned_data[name] for name in ("author", "date_order", "mirror")}
        return import_upload(upload, accounts=accounts, dry_run=dry_run, **options)
