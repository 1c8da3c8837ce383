from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin, TakingBackAdmin
from blogrec.transfer.models import CopiedImage, ImportedPost, PlaceRedirect, PostImport, Redirect
from blogrec.transfer.new_redirects import destination
from blogrec.transfer.undoing import take_back

_LONG_COLUMNS = ["post__body", "post__html", "post__toc"]


class RedirectAdminForm(forms.ModelForm):
    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        if not values["post"]:
            values["post"], values["target"] = destination(values["path"], values["target"])
        elif values["target"][:1] not in ("", "?", "#"):
            raise forms.ValidationError(_("Give a post or an address, not both."))


@admin.register(Redirect)
class RedirectAdmin(LargeTableAdmin):
    form = RedirectAdminForm
    list_display = ["path", "post", "target"]
    list_select_related = ["post"]
    deferred = _LONG_COLUMNS
    search_fields = ["path"]
    autocomplete_fields = ["post"]


@admin.register(PlaceRedirect)
class PlaceRedirectAdmin(ReadOnlyAdmin):
    list_display = ["path", "target"]
    search_fields = ["path"]


@admin.register(CopiedImage)
class CopiedImageAdmin(ReadOnlyAdmin):
    list_display = ["address", "url"]
    search_fields = ["address"]


@admin.register(ImportedPost)
class ImportedPostAdmin(ReadOnlyAdmin):
    list_display = ["post", "source", "name", "status"]
    list_select_related = ["post"]
    deferred = _LONG_COLUMNS


@admin.register(PostImport)
class PostImportAdmin(TakingBackAdmin):
    list_display = ["id", "name", "imported_at", "added"]
    list_display_links = ["name"]
    needed_to_take_back = "blog.delete_post"

    def what_goes(self, run: PostImport) -> str:
        return _("%(name)s: the posts that it added, unless edited or commented on here") % {
            "name": run.name
        }

    def delete_model(self, request: HttpRequest, obj: PostImport) -> None:
        if kept := take_back(obj).kept:
            message = _("These stay, since they were edited or commented on here: %s")
            self.message_user(request, message % ", ".join(kept[:50]), messages.WARNING)
