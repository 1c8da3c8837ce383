from django.urls import path

from blogrec.behavior.web import api, events_api, views

urlpatterns = [
    path("posts/<slug>/like/", views.like, name="like"),
    path("posts/<slug>/favorite/", views.favorite, name="favorite"),
    path("posts/<slug>/finished/", views.finished, name="finished"),
    path("me/favorites/", views.favorites, name="my-favorites"),
]
api_patterns = [
    path("events/", events_api.EventsView.as_view(), name="events"),
    path("posts/<int:id>/like/", api.LikeView.as_view(), name="like"),
    path("posts/<int:id>/favorite/", api.FavoriteView.as_view(), name="favorite"),
    path("posts/<int:id>/finished/", api.FinishedView.as_view(), name="finished"),
    path("me/favorites/", api.FavoritesView.as_view(), name="favorites"),
]
