from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from blogrec.web import features
from blogrec.web.api import (
    docs,
    editor,
    index,
    jobs,
    labels,
    me,
    reactions,
    sign_in,
    site,
    users,
)
from blogrec.web.api.posts.revisions import RevisionViewSet
from blogrec.web.api.posts.views import PostViewSet

app_name = "api"

router = SimpleRouter(use_regex_path=False)
router.register("posts", PostViewSet, "post")
router.register("posts/<int:id>/revisions", RevisionViewSet, "revision")
router.register("categories", labels.CategoryViewSet, "category")
router.register("tags", labels.TagViewSet, "tag")
router.register("users", users.UserViewSet, "user")
router.register("images", editor.ImageViewSet, "image")
router.register("me/autosaves", editor.AutosaveViewSet, "autosave")
router.register("jobs", jobs.JobViewSet, "job")
router.register("jobs/<str:name>/runs", jobs.RunViewSet, "run")

v1 = [
    path("", index.IndexView.as_view(), name="index"),
    path("posts/<int:id>/like/", reactions.LikeView.as_view(), name="like"),
    path("posts/<int:id>/favorite/", reactions.FavoriteView.as_view(), name="favorite"),
    path("preview/", editor.PreviewView.as_view(), name="preview"),
    path("site/", site.SiteView.as_view(), name="site"),
    path("archive/", site.ArchiveView.as_view(), name="archive"),
    path("auth/register/", sign_in.RegisterView.as_view(), name="register"),
    path("auth/token/", sign_in.TokenView.as_view(), name="token"),
    path("auth/session/", sign_in.SessionView.as_view(), name="session"),
    path("me/", me.AccountView.as_view(), name="me"),
    path("me/password/", me.PasswordView.as_view(), name="password"),
    path("me/posts/", me.OwnPostsView.as_view(), name="own-posts"),
    path("me/favorites/", me.FavoritesView.as_view(), name="favorites"),
    *features.routes("api_patterns"),
    *router.urls,
    # Paths with no final slash are left for Django to redirect.
    re_path(r"^[\s\S]*/$", index.UnknownRouteView.as_view()),
]

urlpatterns = [
    path("v1/", include(v1)),
    path("schema/", docs.SchemaView.as_view(), name="schema"),
    path("docs/", docs.DocsView.as_view(), name="docs"),
]
