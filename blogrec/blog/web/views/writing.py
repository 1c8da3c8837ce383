"""Listing, publishing and deleting posts, for their authors and for editors."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog import actions
from blogrec.blog.models import Autosave, Post
from blogrec.blog.queries import for_editors, written_by
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user, staff_only
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once


@login_required
def my_posts(request: HttpRequest) -> HttpResponse:
    posts = written_by(signed_in_user(request))
    if (status := request.GET.get("status")) in Post.Status.values:
        posts = posts.filter(status=status)
    else:
        status = None
    context = {"page": page_of(request, posts.as_cards()), "status": status}
    unsaved = Autosave.objects.filter(author=signed_in_user(request))
    unsaved = unsaved.defer("values").order_by("-saved_at")
    return render(request, "blog/own_posts.html", {**context, "autosaves": unsaved})


@staff_only
def editing(request: HttpRequest) -> HttpResponse:
    if not (user := signed_in_user(request)).edits_others:
        raise PermissionDenied
    state = request.GET.get("state", "")
    page = page_of(request, for_editors(user, state).as_cards())
    return render(request, "blog/editing.html", {"page": page, "state": state})


@account_button
@rate_limited("write")
def set_status(request: HttpRequest, slug: str, status: str) -> HttpResponse:
    post, user = editable_post(request, slug), signed_in_user(request)
    old_status, wanted = post.status, post.audience if status == "published" else status
    # An editor publishes the version that they have read. A second press changes nothing.
    seen = revision_number(request.POST.get("revision", "")) if wanted != old_status else None
    try:
        actions.update_post(post, status=wanted, revision=seen, by=user)
    except ValidationError as error:
        # An imported post can break a rule that the editor enforces.
        messages.error(request, " ".join(error.messages))
        return redirect("edit-post", slug)
    messages.success(request, outcome(post, old_status, user))
    return redirect(next_url(request, "my-posts") if post.may_be_edited_by(user) else "editing")


@login_required
@rate_limited("write")
@once
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    post = editable_post(request, slug)
    if not post.is_by(request.user):
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "blog/delete.html", {"post": post})
    actions.delete_post(post)
    messages.success(request, _("Post deleted."))
    return redirect("my-posts")


def editable_post(request: HttpRequest, slug: str) -> Post:
    user = signed_in_user(request)
    post = get_object_or_404(Post.objects.visible_to(user, own_drafts=True).at(slug))
    if not post.may_be_edited_by(user):
        raise PermissionDenied
    return post


def revision_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def outcome(post: Post, old_status: str, user: User) -> str:
    """What to tell the user about the post they saved."""
    if post.status == Post.Status.SUBMITTED != old_status:
        done = _("Post submitted. It will appear once an editor has published it.")
    elif post.status == Post.Status.DRAFT and not post.is_by(user):
        done = _("Post returned to its author's drafts.")
    elif post.status == Post.Status.HELD:
        done = _("Post saved. It will appear once a moderator has reviewed it.")
    elif post.status == Post.Status.DRAFT:
        done = _("Draft saved.") if old_status == post.status else _("Post moved to your drafts.")
    elif post.published_at and post.is_scheduled:
        time = date_format(timezone.localtime(post.published_at), "DATETIME_FORMAT")
        done = _("Post scheduled for %(time)s") % {"time": time}
    elif post.is_published and post.status != old_status:
        done = _("Post published.")
    else:
        done = _("Changes saved.")
    return done
