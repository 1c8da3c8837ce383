from django.urls import path, re_path

from blogrec.follows.web import api, views

urlpatterns = [
    path("following/", views.feed, name="following-feed"),
    re_path(r"^follow/(?P<kind>author|tag|category)/(?P<name>.+)/$", views.follow, name="follow"),
    path("me/following/", views.following, name="my-follows"),
    path("me/followers/", views.followers, name="my-followers"),
]
api_patterns = [
    path("me/feed/", api.FeedView.as_view(), name="following-feed"),
    path("me/followers/", api.FollowersView.as_view(), name="followers"),
    path("me/following/", api.FollowingView.as_view(), name="following"),
    path("me/following/authors/<path:name>/", api.FollowView.as_view(kind="author")),
    path("me/following/tags/<str:name>/", api.FollowView.as_view(kind="tag")),
    path("me/following/categories/<str:name>/", api.FollowView.as_view(kind="category")),
]
