from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.blog.models import Site
from blogrec.first_start.actions import is_usable
from blogrec.first_start.web.forms import SetupForm
from blogrec.webkit.guards import rate_limited


@never_cache
@sensitive_post_parameters()
@rate_limited("sign-in")
def setup(request: HttpRequest) -> HttpResponse:
    if request.user.is_staff:
        return redirect("latest")
    if not is_usable(request.GET.get("token", "")):
        return render(request, "first_start/dead_link.html", status=400)
    site = Site.current()
    initial = vars(site) | {"language": site.language or request.LANGUAGE_CODE}
    form = SetupForm.of(request, initial=initial)
    if owner := form.submit():
        login(request, owner)
        with translation.override(owner.language or request.LANGUAGE_CODE):
            messages.success(request, _("Your site is ready, and you are its owner."))
        return redirect("latest")
    response = render(request, "first_start/setup.html", {"form": form})
    # Or a proxy would log the link as the referrer of each file that the page loads.
    response["Referrer-Policy"] = "strict-origin"
    return response
