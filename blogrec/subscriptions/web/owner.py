from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.core.site_url import site_url
from blogrec.subscriptions import files, queries
from blogrec.subscriptions.models import Subscriber
from blogrec.subscriptions.web.forms import ImportForm
from blogrec.webkit.downloads import csv_download
from blogrec.webkit.guards import rate_limited, staff_with
from blogrec.webkit.paging import page_of

PERMISSION = "subscriptions.change_subscriber"


@staff_with(PERMISSION)
@rate_limited("upload")
def overview(request: HttpRequest) -> HttpResponse:
    form = ImportForm.of(request)
    if done := form.submit():
        summary = _(
            "Added: %(added)d. Already subscribed: %(already_subscribed)d. "
            "Left unsubscribed: %(unsubscribed)d."
        )
        messages.success(request, summary % done._asdict())
        return redirect("subscribers")
    search, report = request.GET.get("q", "").replace("\0", ""), queries.report()
    context = report | {
        "weeks": [week for week in report["weeks"] if week.sent or week.unsubscribed],
        "form": form,
        "search": search,
        "page": page_of(request, queries.subscribers(search)),
        "guessed_url": "" if settings.SITE_URL else site_url(),
    }
    return render(request, "subscriptions/overview.html", context)


@staff_with(PERMISSION)
def export(request: HttpRequest) -> HttpResponse:
    return csv_download("subscribers", files.HEADER, files.export_rows())


@staff_with(PERMISSION)
@rate_limited("write")
def delete(request: HttpRequest, id: int) -> HttpResponse:
    subscriber = get_object_or_404(Subscriber, pk=id)
    if request.method == "POST":
        subscriber.delete()
        return redirect("subscribers")
    return render(request, "subscriptions/delete.html", {"subscriber": subscriber})
