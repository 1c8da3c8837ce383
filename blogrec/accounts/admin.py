from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_lazy as _
from rest_framework.authtoken.admin import TokenAdmin

from blogrec.accounts import actions
from blogrec.accounts.models import User
from blogrec.accounts.queries import meant_username
from blogrec.core.admin_base import CascadingAdmin

# Its form would otherwise list every user.
TokenAdmin.autocomplete_fields = ["user"]
_STANDING = ["is_active", "is_trusted", "is_staff", "is_superuser"]


class _SignInForm(AdminAuthenticationForm):
    def clean_username(self) -> str:
        return meant_username(self.cleaned_data["username"])


admin.site.login_form = _SignInForm


@admin.register(User)
class UserAdmin(CascadingAdmin, BaseUserAdmin[Any]):
    list_display = ["username", "nickname", "email", "is_active", "is_staff", "date_joined"]
    list_filter = ["is_active", "is_staff", "date_joined"]
    search_fields = ["username", "nickname", "email"]
    readonly_fields = ["last_login", "date_joined", "unconfirmed_email"]
    fieldsets = [
        (None, {"fields": ["username", "password", "last_login", "date_joined"]}),
        (_("Profile"), {"fields": [*actions.PROFILE_FIELDS, "unconfirmed_email", "avatar"]}),
        (
            _("Permissions"),
            {"fields": [*_STANDING, "groups", "user_permissions"]},
        ),
    ]

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        # Without Django's transaction, which would hold the write lock until all is gone.
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        actions.delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            actions.delete_account(user)

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if isinstance(response, HttpResponseRedirect):
            actions.revoke_token(User.objects.get(pk=id))
        return response
