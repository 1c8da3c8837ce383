from django.urls import include, path
from rest_framework.routers import SimpleRouter

from blogrec.blog.web.api import archive, labels, posts
from blogrec.blog.web.api import editor as editor_api
from blogrec.blog.web.api.revisions import RevisionViewSet
from blogrec.blog.web.views import editor, feeds, lists, media, revisions, sitemap, writing

router = SimpleRouter(use_regex_path=False)
router.register("posts", posts.PostViewSet, "post")
router.register("posts/<int:id>/revisions", RevisionViewSet, "revision")
router.register("categories", labels.CategoryViewSet, "category")
router.register("tags", labels.TagViewSet, "tag")
router.register("images", editor_api.ImageViewSet, "image")
router.register("me/autosaves", editor_api.AutosaveViewSet, "autosave")

_own_post = [
    path("edit/", editor.editor, name="edit-post"),
    path("publish/", writing.set_status, {"status": "published"}, name="publish-post"),
    path("unpublish/", writing.set_status, {"status": "draft"}, name="unpublish-post"),
    path("delete/", writing.delete, name="delete-post"),
    path("revisions/", revisions.history, name="revisions"),
    path("revisions/<int:number>/", revisions.compare, name="revision"),
    path("revisions/<int:number>/restore/", revisions.restore, name="restore-revision"),
]

urlpatterns = [
    path("", lists.latest, name="latest"),
    path("hot/", lists.hot, name="hot"),
    path("topics/", lists.topics, name="topics"),
    path("archive/", lists.archive, name="archive"),
    path("archive/<int:year>/<int:month>/", lists.month, name="month"),
    path("feed.xml", feeds.feed, name="feed"),
    path("categories/<category>/feed.xml", feeds.feed, name="category-feed"),
    path("tags/<tag>/feed.xml", feeds.feed, name="tag-feed"),
    path("@<path:username>/feed.xml", feeds.feed, name="author-feed"),
    path("sitemap.xml", sitemap.index, name="sitemap"),
    path("sitemap-<int:number>.xml", sitemap.part, name="sitemap-part"),
    path("robots.txt", sitemap.robots, name="robots"),
    path("categories/<slug>/", lists.category, name="category"),
    path("tags/<slug>/", lists.tag, name="tag"),
    path("@<path:username>/", lists.author, name="author"),
    path("media/<path:name>", media.image, name="image"),
    path("me/", writing.my_posts, name="my-posts"),
    path("editing/", writing.editing, name="editing"),
    path("me/write/", editor.editor, name="write"),
    path("me/posts/<slug>/", include(_own_post)),
    path("me/autosaves/<uuid:key>/discard/", editor.discard_autosave, name="discard-autosave"),
]
api_patterns = [
    path("preview/", editor_api.PreviewView.as_view(), name="preview"),
    path("archive/", archive.ArchiveView.as_view(), name="archive"),
    path("me/posts/", posts.OwnPostsView.as_view(), name="own-posts"),
    path("editing/", posts.EditingView.as_view(), name="editing"),
    *router.urls,
]
