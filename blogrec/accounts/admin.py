from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from rest_framework.authtoken.admin import TokenProxy  # type: ignore[attr-defined]

from blogrec.accounts import actions, roles
from blogrec.accounts.actions import PROFILE_FIELDS
from blogrec.accounts.models import User
from blogrec.accounts.queries import meant_username
from blogrec.core.admin_base import CascadingAdmin

# Importing its module has registered it. Its pages show and issue tokens, and a token acts as its
# account with no password or code.
admin.site.unregister(TokenProxy)
_STANDING = ["is_active", "is_trusted", "is_staff", "is_superuser"]


class AdminSignInForm(AdminAuthenticationForm):
    def clean_username(self) -> str:
        return meant_username(self.cleaned_data["username"])


class _UserForm(UserChangeForm[User]):
    def clean(self) -> None:
        super().clean()
        if not all(map(self.cleaned_data.get, ["is_active", "is_staff", "is_superuser"])):
            roles.check_not_last_owner(self.instance)


@admin.register(User)
class UserAdmin(CascadingAdmin, BaseUserAdmin[Any]):
    form = _UserForm
    actions = ["revoke_tokens"]
    list_display = ["username", "nickname", "email", "is_active", "is_staff", "date_joined"]
    list_filter = ["is_active", "is_staff", "date_joined"]
    search_fields = ["username", "nickname", "email"]
    readonly_fields = ["last_login", "date_joined", "unconfirmed_email", "role"]
    fieldsets = [
        (None, {"fields": ["username", "password", "last_login", "date_joined"]}),
        (_("Profile"), {"fields": [*PROFILE_FIELDS, "unconfirmed_email", "avatar"]}),
        (
            _("Permissions"),
            {"fields": ["role", *_STANDING, "groups", "user_permissions"]},
        ),
    ]

    @admin.display(description=_("Role"))
    def role(self, user: User) -> str:
        url = reverse("roles", query={"q": user.username})
        return format_html('<a href="{}">{}</a>', url, roles.role_of(user).label)

    @admin.action(description=_("Revoke the API tokens"), permissions=["change"])
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users.iterator():
            actions.revoke_token(user)
        self.message_user(request, _("These accounts now have no API token."))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        rows, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        if (owners := set(roles.owners())) <= set(objs):
            protected += [f"{owner}: {roles.OWNER_NEEDED}" for owner in owners]
        return rows, counts, forbidden, protected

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
