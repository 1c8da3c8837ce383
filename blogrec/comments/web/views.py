from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.comments.actions import delete_comment
from blogrec.comments.models import Comment
from blogrec.comments.web.forms import CommentForm, CommentPreviewForm
from blogrec.core.markdown import TooLarge
from blogrec.webkit.guards import next_url, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once


@rate_limited("comment", preview="api")
def add(request: HttpRequest, slug: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return _ask_to_sign_in(request)
    posts = Post.objects.visible_to(request.user).defer("body", "html", "toc")
    return _write(request, get_object_or_404(posts.at(slug)))


@rate_limited("comment", preview="api")
def edit(request: HttpRequest, id: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return _ask_to_sign_in(request)
    comment = get_object_or_404(Comment.objects.visible_to(request.user).with_post(), pk=id)
    if not comment.may_be_edited_by(request.user):
        raise PermissionDenied
    return _write(request, comment.post, comment)


@login_required
@rate_limited("write")
@once
def delete(request: HttpRequest, id: int) -> HttpResponse:
    user = signed_in_user(request)
    comment = get_object_or_404(Comment.objects.within_reach(user).with_post(), pk=id)
    if not comment.may_be_deleted_by(user):
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "comments/delete.html", {"comment": comment})
    delete_comment(comment)
    messages.success(request, _("Comment deleted."))
    thread = f"{comment.post.get_absolute_url()}#comments"
    return redirect(next_url(request, thread if comment.post_is_open else "my-comments"))


@login_required
def own(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Comment.objects.written_by(signed_in_user(request)))
    return render(request, "comments/own.html", {"page": page})


def _write(request: HttpRequest, post: Post, comment: Comment | None = None) -> HttpResponse:
    is_preview = "preview" in request.POST
    form = (CommentPreviewForm if is_preview else CommentForm).of(
        request, post=post, comment=comment
    )
    if (result := form.submit()) and not is_preview:
        return redirect(result)
    status = 400 if form.has_error("body", TooLarge.CODE) else 200
    return render(request, "comments/write.html", {"form": form, "preview": result}, status=status)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        # A redirect would drop the text of someone whose session ended while they wrote.
        return render(request, "accounts/signed_out.html", status=403)
    return redirect_to_login(request.get_full_path())
