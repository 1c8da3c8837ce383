from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from blogrec.blog.models import Site
from blogrec.look.colors import accent_css
from blogrec.look.queries import look_of, own_pages
from blogrec.look.web.forms import SiteForm
from blogrec.webkit.guards import rate_limited, staff_with
from blogrec.webkit.site import site_of

PERMISSION = "blog.change_site"


@staff_with(PERMISSION)
@rate_limited("write")
def settings_page(request: HttpRequest) -> HttpResponse:
    site = Site.current()
    form = SiteForm.of(request, site=site)
    if form.submit():
        messages.success(request, _("The settings are saved."))
        return redirect("site-settings")
    context = {"form": form, "pages": own_pages().only("slug", "title")[:100]}
    colors = accent_css(site.accent) if site.accent else ""
    return render(request, "look/settings.html", context | {"colors": colors})


@require_safe
def styles(request: HttpRequest) -> HttpResponse:
    look = look_of(site_of(request))
    is_named = request.GET.get("v") == look.css_version
    caching = "public, max-age=31536000, immutable" if is_named else "no-cache"
    return HttpResponse(look.css, "text/css; charset=utf-8", headers={"Cache-Control": caching})
