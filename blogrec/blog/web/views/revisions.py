"""A post's earlier versions: listing, comparing and restoring them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.blog import actions
from blogrec.blog.models import REVISIONS_KEPT, Post, Revision
from blogrec.blog.web.views.writing import editable_post, outcome, revision_number
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once


@login_required
def history(request: HttpRequest, slug: str) -> HttpResponse:
    post = editable_post(request, slug)
    page = page_of(request, post.revisions.with_lengths())
    context = {"post": post, "page": page, "kept": REVISIONS_KEPT}
    return render(request, "blog/revisions.html", context)


@login_required
def compare(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    post = editable_post(request, slug)
    revision = get_object_or_404(post.revisions, number=number)
    other: Revision | Post = post
    if to := revision_number(request.GET.get("to", "")):
        other = get_object_or_404(post.revisions, number=to)
    context = {
        "post": post,
        "revision": revision,
        "others": post.revisions.exclude(pk=revision.pk).only("post", "number", "saved_at"),
        "to": to,
        "changes": revision.changes_to(other),
    }
    return render(request, "blog/revision.html", context)


@account_button
@rate_limited("write")
@once
def restore(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    post = editable_post(request, slug)
    revision, old_status = get_object_or_404(post.revisions, number=number), post.status
    user, seen = signed_in_user(request), revision_number(request.POST.get("revision", ""))
    try:
        actions.restore_revision(post, revision, seen, user)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("revision", slug, number)
    messages.success(request, _("Version %d is back. The one it replaced is kept too.") % number)
    if post.status != old_status:
        messages.success(request, outcome(post, old_status, user))
    return redirect(post)
