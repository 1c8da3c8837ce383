from django.contrib import admin

from blogrec.accounts.admin import AdminSignInForm
from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.two_step.gate import GuardedSignInForm, asks_for_code
from blogrec.two_step.models import Authenticator


class _SignInForm(GuardedSignInForm, AdminSignInForm):
    pass


admin.site.login_form = _SignInForm
admin.site.login = asks_for_code(admin.site.login)  # type: ignore[method-assign]


@admin.register(Authenticator)
class AuthenticatorAdmin(ReadOnlyAdmin):
    list_display = ["user", "confirmed_at", "failures"]
    fields = ["user", "confirmed_at", "failures"]
    list_select_related = ["user"]
    search_fields = ["=user__username"]
