from django.contrib.auth.views import LogoutView
from django.urls import include, path

from blogrec.web import features
from blogrec.web.views import (
    account,
    editor,
    feeds,
    language,
    lists,
    media,
    posts,
    reactions,
    revisions,
    signing_in,
    sitemap,
    writing,
)

own_space = [
    path("", writing.my_posts, name="my-posts"),
    path("write/", editor.editor, name="write"),
    path("posts/<slug>/edit/", editor.editor, name="edit-post"),
    path("posts/<slug>/publish/", writing.set_status, {"status": "published"}, name="publish-post"),
    path("posts/<slug>/unpublish/", writing.set_status, {"status": "draft"}, name="unpublish-post"),
    path("posts/<slug>/delete/", writing.delete, name="delete-post"),
    path("posts/<slug>/revisions/", revisions.history, name="revisions"),
    path("posts/<slug>/revisions/<int:number>/", revisions.compare, name="revision"),
    path(
        "posts/<slug>/revisions/<int:number>/restore/", revisions.restore, name="restore-revision"
    ),
    path("autosaves/<uuid:key>/discard/", editor.discard_autosave, name="discard-autosave"),
    path("favorites/", lists.favorites, name="my-favorites"),
    path("profile/", account.profile, name="my-profile"),
    path("password/", account.password, name="my-password"),
    path("token/", account.token, name="my-token"),
    path("token/create/", account.create_token, name="create-token"),
    path("token/revoke/", account.revoke_token, name="revoke-token"),
]

# Slugs hold Chinese and emoji, which Django's `slug` converter would refuse.
urlpatterns = [
    *features.routes("urlpatterns"),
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
    path("posts/<slug>/", posts.post, name="post"),
    path("posts/<slug>/like/", reactions.like, name="like"),
    path("posts/<slug>/favorite/", reactions.favorite, name="favorite"),
    path("media/<path:name>", media.image, name="image"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("register/", signing_in.register, name="register"),
    path("language/", language.switch, name="set-language"),
    path("me/", include(own_space)),
]
