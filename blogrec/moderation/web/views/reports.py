from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.moderation.queries import reportable
from blogrec.moderation.web.forms import ReportForm
from blogrec.webkit.guards import rate_limited, signed_in_user


@login_required
@rate_limited("report")
def report(request: HttpRequest, kind: str, id: str) -> HttpResponse:
    subject = get_object_or_404(reportable(signed_in_user(request), kind), pk=id)
    form = ReportForm.of(request, subject=subject)
    if not form.submit():
        return render(request, "moderation/report.html", {"form": form})
    messages.success(request, _("Thank you. A moderator will look at it."))
    return redirect(subject)
