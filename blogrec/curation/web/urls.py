from django.urls import include, path
from rest_framework.routers import SimpleRouter

from blogrec.blog.models import Category, Tag
from blogrec.curation.web import api, labels, pins, series

router = SimpleRouter(use_regex_path=False)
router.register("series", api.SeriesViewSet, "series")

_own_series = [
    path("", series.own, name="my-series"),
    path("<int:id>/", series.edit, name="edit-series"),
    path("<int:id>/parts/", series.place, name="place-part"),
    path("<int:id>/delete/", series.delete, name="delete-series"),
]

urlpatterns = [
    path("series/", series.index, name="all-series"),
    path("series/<int:id>/", series.show, name="series"),
    path("me/series/", include(_own_series)),
    path("posts/<slug>/pin/", pins.set_pinned, name="pin-post"),
    path("settings/pins/", pins.overview, name="pins"),
    path("settings/tags/", labels.overview, {"model": Tag}, name="edit-tag-list"),
    path("settings/tags/<slug>/", labels.edit, {"model": Tag}, name="edit-tag"),
    path("settings/categories/", labels.overview, {"model": Category}, name="edit-category-list"),
    path("settings/categories/<slug>/", labels.edit, {"model": Category}, name="edit-category"),
]
api_patterns = [
    path("pins/", api.PinsView.as_view(), name="pins"),
    path("posts/<int:id>/pin/", api.PinView.as_view(), name="pin"),
    *router.urls,
]
