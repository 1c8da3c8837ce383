"""The moderators' pages: the queue, one case, accounts, invitations and the log."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import NON_FIELD_ERRORS, BadRequest, PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from blogrec.accounts.models import User, is_moderator
from blogrec.mail.models import Mail
from blogrec.mail.outbox import can_send_mail
from blogrec.moderation import evidence, queries, registration
from blogrec.moderation.actions import issue_password_link
from blogrec.moderation.models import Invitation, LogEntry, account_of, case_url
from blogrec.moderation.web.forms import DecisionForm, InvitationForm
from blogrec.webkit.guards import View, next_url, origin_of, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once

_QUEUES: dict[str, Any] = {
    "reports": queries.open_reports,
    "posts": queries.held_posts,
    "comments": queries.held_comments,
}
_RECENT = 10


def for_moderators(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not is_moderator(request.user):
            raise PermissionDenied
        return view(request, **arguments)

    return never_cache(login_required(guarded))


@for_moderators
def queue(request: HttpRequest) -> HttpResponse:
    totals = {name: rows().count() for name, rows in _QUEUES.items()}
    if (shown := request.GET.get("show", "")) not in _QUEUES:
        shown = next((name for name in _QUEUES if totals[name]), "reports")
    context = {"page": page_of(request, _QUEUES[shown]()), "shown": shown, "totals": totals}
    return render(
        request,
        "moderation/queue.html",
        {**context, "loaded_at": timezone.now(), "failed_mails": Mail.objects.failing().count()},
    )


@for_moderators
@once
def case(request: HttpRequest, kind: str, id: str) -> HttpResponse:
    moderator = signed_in_user(request)
    subject = get_object_or_404(queries.reviewable(kind), pk=id)
    form = DecisionForm.of(request, subject=subject)
    account = account_of(subject)
    context: dict[str, Any] = {"form": form, "kind": kind, "subject": subject, "account": account}
    if form.needs_confirming:
        context["title"] = queries.title_for_moderators(subject)
        context |= {"losses": queries.losses(subject, form.pressed), "next": next_url(request)}
        return render(request, "moderation/confirm.html", context)
    if entry := form.submit():
        messages.success(request, _("Logged: %s.") % entry.get_action_display())
        return redirect(next_url(request, "moderation"))
    if form.has_error(NON_FIELD_ERRORS, evidence.ChangedSinceShown.CODE):
        context["changes"] = evidence.changes_since(subject, form.cleaned_data["version"])
    if queries.is_open_to_moderators(subject):
        context |= {"is_open": True, "text": evidence.text_of(subject)}
    context |= {
        "loaded_at": timezone.now(),
        "actions": queries.possible_actions(moderator, subject),
        "reports": queries.reports_on(subject).select_related("reporter")[:_RECENT],
        "history": account and LogEntry.objects.filter(account=account)[:_RECENT],
        "may_issue_link": account and account.is_active and queries.outranks(moderator, account),
        "can_send_mail": can_send_mail(),
    }
    return render(request, "moderation/case.html", context)


@for_moderators
def accounts(request: HttpRequest) -> HttpResponse:
    search, state = request.GET.get("q", "").strip()[:200], request.GET.get("state", "")
    page = page_of(request, queries.accounts(search, state))
    context = {"page": page, "search": search, "state": state}
    return render(request, "moderation/accounts.html", context)


@require_POST
@for_moderators
def password_link(request: HttpRequest, id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=id)
    try:
        link = issue_password_link(
            signed_in_user(request), account, origin_of(request), mail="mail" in request.POST
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(case_url(account))
    return render(request, "moderation/link.html", {"account": account, "link": link})


@for_moderators
@once
def invitations(request: HttpRequest) -> HttpResponse:
    form = InvitationForm.of(request)
    if form.submit():
        return redirect("moderation-invitations")
    context = {
        "form": form,
        "page": page_of(request, Invitation.objects.select_related("used_by")),
        "mode": registration.current_mode(),
        "modes": registration.Mode.choices,
        "origin": origin_of(request),
    }
    return render(request, "moderation/invitations.html", context)


@require_POST
@for_moderators
@once
def revoke_invitation(request: HttpRequest, id: int) -> HttpResponse:
    registration.revoke(signed_in_user(request), get_object_or_404(Invitation, pk=id))
    return redirect("moderation-invitations")


@require_POST
@for_moderators
def set_registration(request: HttpRequest) -> HttpResponse:
    if (mode := request.POST.get("mode", "")) not in registration.Mode.values:
        raise BadRequest("mode must be open, invite or closed")
    registration.set_mode(signed_in_user(request), mode)
    return redirect("moderation-invitations")


@for_moderators
def log(request: HttpRequest) -> HttpResponse:
    page = page_of(request, LogEntry.objects.all(), 50)
    return render(request, "moderation/log.html", {"page": page})
