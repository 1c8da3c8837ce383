import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.two_step import actions, gate
from blogrec.two_step.models import Authenticator
from blogrec.two_step.queries import authenticator_of, setup_uri
from blogrec.two_step.web.forms import ChangeForm, CodeForm, TurnOnForm
from blogrec.webkit.guards import View, next_url, rate_limited, signed_in_user, staff_only

_BEGUN_KEY = "begun-authenticator"


def _with_secrets(view: View) -> View:
    return never_cache(sensitive_post_parameters()(rate_limited("sign-in")(view)))


@_with_secrets
def enter_code(request: HttpRequest) -> HttpResponse:
    destination = next_url(request, settings.LOGIN_REDIRECT_URL)
    if not (authenticator := gate.waiting(request)):
        is_in = request.user.is_authenticated
        return redirect(destination) if is_in else redirect_to_login(destination)
    form = CodeForm.of(request, authenticator=authenticator)
    if user := form.submit():
        del request.session[gate.SESSION_KEY]
        login(request, user)
        return redirect(destination)
    return render(request, "two_step/code.html", {"form": form, "next": next_url(request)})


@login_required
@_with_secrets
def overview(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    # It stays on for someone who has left the staff, until they turn it off.
    if authenticator := authenticator_of(user):
        return _change(request, authenticator)
    if not user.is_staff:
        raise PermissionDenied
    if request.method == "POST" and "begin" in request.POST:
        request.session[_BEGUN_KEY] = actions.begin(user).pk
        return redirect("set-up-two-step")
    return render(request, "two_step/off.html")


def _change(request: HttpRequest, authenticator: Authenticator) -> HttpResponse:
    form = ChangeForm.of(request)
    if (recovery_codes := form.submit()) is None:
        context = {"form": form, "codes_left": len(authenticator.recovery_hashes)}
        return render(request, "two_step/on.html", context)
    if recovery_codes:
        return render(request, "two_step/recovery_codes.html", {"codes": recovery_codes})
    messages.success(request, _("Two-step sign-in is off."))
    return redirect("two-step" if request.user.is_staff else "my-password")


@staff_only
@_with_secrets
def set_up(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    # Only the session that asked for a secret is shown it.
    begun = Authenticator.objects.filter(user=user, confirmed_at=None)
    if not (authenticator := begun.filter(pk=request.session.get(_BEGUN_KEY, 0)).first()):
        return redirect("two-step")
    form = TurnOnForm.of(request)
    if recovery_codes := form.submit():
        update_session_auth_hash(request, user)
        return render(request, "two_step/recovery_codes.html", {"codes": recovery_codes})
    uri = setup_uri(authenticator)
    drawing = segno.make(uri).svg_inline(light="#fff", omitsize=True)
    context = {"form": form, "uri": uri, "drawing": drawing, "key": authenticator.secret}
    return render(request, "two_step/set_up.html", context)
