from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from blogrec.behavior.actions import record_read
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from recommend.serving import related_posts


@require_safe
def post(request: HttpRequest, slug: str) -> HttpResponse:
    reader = Reader.of(request)
    posts = Post.objects.visible_to(reader.viewer, own_drafts=True).defer("body")
    found = get_object_or_404(posts.select_related("author", "category"), slug=slug)
    if request.method == "GET":
        record_read(reader, found, request.headers.get("User-Agent", ""))
    mark_reactions(reader, [found])
    context = {
        "post": found,
        "may_edit": found.may_be_edited_by(reader.viewer),
        "related": related_posts(reader, found),
    }
    return render(request, "web/post.html", context)
