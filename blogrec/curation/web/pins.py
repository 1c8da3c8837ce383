from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from blogrec.blog.models import Post
from blogrec.curation import actions
from blogrec.webkit.guards import next_url, rate_limited, staff_with

PERMISSION = "blog.change_post"


@staff_with(PERMISSION)
def overview(request: HttpRequest) -> HttpResponse:
    posts = Post.objects.visible_to(request.user, own_drafts=True).filter(pin__isnull=False)
    return render(request, "curation/pins.html", {"posts": posts.order_by("-pin__pk")})


@staff_with(PERMISSION)
@require_POST
@rate_limited("write")
def set_pinned(request: HttpRequest, slug: str) -> HttpResponse:
    post = get_object_or_404(Post.objects.visible_to(request.user, own_drafts=True).at(slug))
    is_pinned = request.POST.get("state") == "on"
    try:
        actions.set_pinned(post, is_pinned)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("pins")
    messages.success(request, _("Pinned to the home page.") if is_pinned else _("Unpinned."))
    return redirect(next_url(request, post.get_absolute_url()))
