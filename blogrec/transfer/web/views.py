import re
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blogrec.transfer.report import Report, Total
from blogrec.transfer.web import actions
from blogrec.transfer.web.forms import ImportForm
from blogrec.transfer.web.uploads import TOKEN, WaitingUpload
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user

# Each takes two fields, and Django reads a thousand.
_AUTHORS_SHOWN = 400


@login_required
@rate_limited("upload")
def import_page(request: HttpRequest) -> HttpResponse:
    if not actions.may_import(request.user):
        raise PermissionDenied
    form = ImportForm.of(request, files=request.FILES or None)
    report = form.submit() or form.plan_again()
    page = {"form": form, **(_shown(report, form.accounts) if report else {})}
    return render(request, "transfer/import.html", page)


def _shown(report: Report, accounts: dict[str, str]) -> dict[str, Any]:
    counts = report.totals
    authors = sorted(report.authors, key=lambda author: (not author.needs_choice, -author.posts))
    return {
        "report": report,
        "totals": [(kind.label, counts[kind]) for kind in Total if counts[kind] or kind == "added"],
        "post_count": counts[Total.ADDED] + counts[Total.UPDATED] + counts[Total.UNCHANGED],
        "authors": [(author, accounts.get(author.name, "")) for author in authors[:_AUTHORS_SHOWN]],
    }


@login_required
@require_safe
@never_cache
def import_progress(request: HttpRequest) -> HttpResponse:
    if not actions.may_import(request.user):
        raise PermissionDenied
    token = request.GET.get("token", "")
    upload = WaitingUpload(signed_in_user(request), token)
    return JsonResponse({"posts": upload.posts_read() if re.match(TOKEN, token) else 0})


@login_required
def export_page(request: HttpRequest) -> HttpResponse:
    page = {
        "post_count": signed_in_user(request).posts.count(),
        "may_export_site": actions.may_export_site(request.user),
    }
    return render(request, "transfer/export.html", page)


@account_button
@rate_limited("export")
def export_own(request: HttpRequest) -> FileResponse:
    return actions.download(signed_in_user(request))


@account_button
@rate_limited("export")
def export_site(request: HttpRequest) -> FileResponse:
    if not actions.may_export_site(request.user):
        raise PermissionDenied
    return actions.download(None)
