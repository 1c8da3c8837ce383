from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path

from blogrec.web import api_docs, api_index, post_page
from blogrec.webkit import features

handler500 = "blogrec.webkit.errors.server_error"

_v1 = [
    path("", api_index.IndexView.as_view(), name="index"),
    *features.routes("api_patterns"),
    # Paths with no final slash are left for Django to redirect.
    re_path(r"^[\s\S]*/$", api_index.UnknownRouteView.as_view()),
]
_api: list[URLPattern | URLResolver] = [
    path("v1/", include(_v1)),
    path("schema/", api_docs.SchemaView.as_view(), name="schema"),
    path("docs/", api_docs.DocsView.as_view(), name="docs"),
]

urlpatterns = [
    # Slugs hold Chinese and emoji, which Django's `slug` converter would refuse.
    path("posts/<slug>/", post_page.post, name="post"),
    path("admin/", admin.site.urls),
    path("api/", include((_api, "api"))),
    *features.routes("urlpatterns"),
]
