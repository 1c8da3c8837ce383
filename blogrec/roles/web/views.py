from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from blogrec.accounts.models import User
from blogrec.accounts.roles import CHOOSABLE_ROLES, Role
from blogrec.roles import actions, queries
from blogrec.webkit.guards import next_url, rate_limited, signed_in_user, staff_with
from blogrec.webkit.paging import page_of

# Whoever has it can give any right in the admin site too.
PERMISSION = "accounts.change_user"


@staff_with(PERMISSION)
def overview(request: HttpRequest) -> HttpResponse:
    search, role = request.GET.get("q", "").strip()[:200], request.GET.get("role", "")
    page = page_of(request, queries.people(search, role))
    context = {"page": page, "search": search, "role": role}
    context |= {"roles": Role.choices, "choosable": CHOOSABLE_ROLES}
    return render(request, "roles/overview.html", context)


@staff_with(PERMISSION)
@require_POST
@rate_limited("write")
def set_role(request: HttpRequest, id: int) -> HttpResponse:
    account, user = get_object_or_404(User, pk=id), signed_in_user(request)
    if request.POST.get("role") not in dict(CHOOSABLE_ROLES):
        raise BadRequest
    try:
        actions.set_role(user, account, role := Role(request.POST["role"]))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        done = _("%(name)s now has the role: %(role)s.")
        messages.success(request, done % {"name": account.display_name, "role": role.label})
        if account == user and role != Role.OWNER:
            return redirect("my-posts")
    return redirect(next_url(request, "roles"))


@staff_with("blog.change_site")
@require_POST
@rate_limited("write")
def set_first_role(request: HttpRequest) -> HttpResponse:
    actions.let_new_accounts_publish("may_publish" in request.POST)
    messages.success(request, _("Changes saved."))
    return redirect("roles")
