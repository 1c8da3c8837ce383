"""The site's WSGI application with one more route: the view that pages are compared with."""

from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import include, path

from blogrec.wsgi import application as application

# isort: split
from blogrec.blog.models import Post
from blogrec.urls import urlpatterns

_ROWS = engines["django"].from_string(
    "<ul>{% for post in posts %}<li><a href='/posts/{{ post.slug }}/'>{{ post.title }}</a>"
    "<p>{{ post.excerpt }}</p></li>{% endfor %}</ul>"
)


def bare(request: HttpRequest) -> HttpResponse:
    posts = Post.objects.only("slug", "title", "excerpt").order_by("-id")[:20]
    return HttpResponse(_ROWS.render({"posts": posts}))


urlpatterns.insert(0, path("bare/", include([path("", bare)])))
