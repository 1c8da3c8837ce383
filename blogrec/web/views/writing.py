"""An author's own posts: listing, writing, publishing and deleting them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from blogrec.blog import actions
from blogrec.blog.models import Post
from blogrec.blog.queries import written_by
from blogrec.core import markdown
from blogrec.web.forms.posts import PostForm
from blogrec.web.views.guards import account_button, next_url, rate_limited, signed_in_user
from blogrec.web.views.paging import page_of


@login_required
def my_posts(request: HttpRequest) -> HttpResponse:
    posts = written_by(signed_in_user(request))
    if (status := request.GET.get("status")) in Post.Status.values:
        posts = posts.filter(status=status)
    else:
        status = None
    context = {"page": page_of(request, posts.as_cards()), "status": status}
    return render(request, "web/me/posts.html", context)


@rate_limited("write")
def write(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return _ask_to_sign_in(request)
    return _editor(request, None)


@rate_limited("write")
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return _ask_to_sign_in(request)
    return _editor(request, _own_post(request, slug))


@account_button
@rate_limited("write")
def set_status(request: HttpRequest, slug: str, status: str) -> HttpResponse:
    try:
        post = actions.update_post(_own_post(request, slug), status=status)
    except ValidationError as error:
        # An imported post can break a rule that the editor enforces.
        messages.error(request, " ".join(error.messages))
        return redirect("edit-post", slug)
    done = _("Post published.") if post.is_published else _("Post moved to your drafts.")
    messages.success(request, done)
    return redirect(next_url(request, "my-posts"))


@login_required
@rate_limited("write")
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    post = _own_post(request, slug)
    if request.method != "POST":
        return render(request, "web/me/delete.html", {"post": post})
    actions.delete_post(post)
    messages.success(request, _("Post deleted."))
    return redirect("my-posts")


def _own_post(request: HttpRequest, slug: str) -> Post:
    user = signed_in_user(request)
    post = get_object_or_404(Post.objects.visible_to(user, own_drafts=True), slug=slug)
    if not post.may_be_edited_by(user):
        raise PermissionDenied
    return post


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        # A redirect would drop the text of someone whose session ended while they wrote.
        return render(request, "web/accounts/signed_out.html", status=403)
    return redirect_to_login(request.get_full_path())


def _editor(request: HttpRequest, post: Post | None) -> HttpResponse:
    form = PostForm.of(request, post=post)
    # Noted first: a save that fails leaves its changes on the instance.
    was_published = post and post.is_published
    context: dict[str, object] = {"form": form, "post": post, "is_published": was_published}
    if "preview" in request.POST:
        form.fields["title"].required = False
        if form.is_valid():
            context["preview"] = markdown.render(form.cleaned_data["body"])
    elif saved := form.submit():
        if not saved.is_published:
            messages.success(request, _("Draft saved."))
            return redirect("edit-post", saved.slug)
        done = _("Changes saved.") if was_published else _("Post published.")
        messages.success(request, done)
        return redirect(saved)
    return render(request, "web/me/editor.html", context)
