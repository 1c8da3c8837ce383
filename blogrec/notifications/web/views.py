from typing import Any
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from blogrec.accounts.models import User
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.friends import queries
from blogrec.friends.rules import people_visible_to
from blogrec.notifications.actions import mark_read
from blogrec.friends.web.feed import posts_by_friends
from blogrec.notifications.web.inbox import notifications_for
from blogrec.webkit.guards import signed_in_user
from blogrec.webkit.paging import page_of
from recommend.friends.serving import dismissed_by, people_for
from collections.abc import Callable
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.friends import actions
from blogrec.friends.queries import Relation, people_to_act_on, relation
from blogrec.friends.rules import people_visible_to
from blogrec.notifications.actions import mark_read
from blogrec.webkit.guards import account_button
from blogrec.webkit.guards import next_url
from blogrec.webkit.guards import rate_limited
from blogrec.webkit.guards import signed_in_user
from recommend.friends.actions import dismiss, undismiss


@login_required
def notifications(request: HttpRequest) -> HttpResponse:
    """Those on the page are read from now on, and look new this one time."""
    user = signed_in_user(request)
    page = page_of(request, notifications_for(user))
    if unread := [notification.pk for notification in page if not notification.is_read]:
        mark_read(user, unread)
    return render(request, "notifications/list.html", {"page": page})


@account_button
@rate_limited("write")
def read_all(request: HttpRequest) -> HttpResponse:
    mark_read(signed_in_user(request))
    return HttpResponseRedirect(reverse("notifications"))
