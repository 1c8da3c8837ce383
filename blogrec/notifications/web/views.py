from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from blogrec.core.disk import if_there_is_room
from blogrec.news.inbox import notifications_for
from blogrec.notifications.actions import mark_read
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of


@login_required
def notifications(request: HttpRequest) -> HttpResponse:
    """Those on the page are read from now on, and look new this one time."""
    user = signed_in_user(request)
    page = page_of(request, notifications_for(user))
    if unread := [notification.pk for notification in page if not notification.is_read]:
        if_there_is_room(mark_read)(user, unread)
    return render(request, "notifications/list.html", {"page": page})


@account_button
@rate_limited("write")
def read_all(request: HttpRequest) -> HttpResponse:
    mark_read(signed_in_user(request))
    return HttpResponseRedirect(reverse("notifications"))
