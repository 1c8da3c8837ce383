from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from blogrec.transfer.report import Total
from blogrec.web.transfer import actions
from blogrec.web.transfer.forms import ImportForm
from blogrec.web.views.guards import account_button, rate_limited, signed_in_user


@login_required
@rate_limited("upload")
def import_page(request: HttpRequest) -> HttpResponse:
    if not actions.may_import(request.user):
        raise PermissionDenied
    form = ImportForm.of(request, files=request.FILES or None)
    report = form.submit()
    counts = [(total, report.totals[total]) for total in Total] if report else []
    totals = [(total.label, count) for total, count in counts if count or total == Total.ADDED]
    page = {"form": form, "report": report, "totals": totals}
    return render(request, "transfer/import.html", page)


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
