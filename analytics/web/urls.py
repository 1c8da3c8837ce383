from django.urls import path
from rest_framework.routers import SimpleRouter

from analytics.web import author_statistics, bots, tracking, views
from analytics.web.api import views as api

router = SimpleRouter(use_regex_path=False)
router.register("metrics/bots", bots.MarkedBotViewSet, "marked-bot")

urlpatterns = [
    path("track/", tracking.track, name="track"),
    path("dashboard/", views.traffic, name="dashboard"),
    path("dashboard/breakdown/", views.breakdown, name="dashboard-breakdown"),
    path("dashboard/goals/", views.goals, name="dashboard-goals"),
    path("dashboard/missing/", views.missing, name="dashboard-missing"),
    path("dashboard/devices/", views.devices, name="dashboard-devices"),
    path("dashboard/hits/", views.hits, name="dashboard-hits"),
    path("dashboard/bots/", bots.mark, name="mark-bot"),
    path("dashboard/bots/<int:id>/unmark/", bots.unmark, name="unmark-bot"),
    path("dashboard/sources/", views.sources, name="dashboard-sources"),
    path("me/statistics/", author_statistics.page, name="own-statistics"),
]
api_patterns = [
    *router.urls,
    path("metrics/", api.SeriesView.as_view(), name="metrics"),
    path("metrics/now/", api.RightNowView.as_view(), name="metrics-now"),
    path("metrics/breakdown/", api.BreakdownView.as_view(), name="metrics-breakdown"),
    path("metrics/goals/", api.GoalsView.as_view(), name="metrics-goals"),
    path("metrics/missing/", api.MissingView.as_view(), name="metrics-missing"),
    path("metrics/reading/", api.ReadingView.as_view(), name="metrics-reading"),
    path("metrics/devices/", api.DevicesView.as_view(), name="metrics-devices"),
    path("metrics/hits/", api.RawHitsView.as_view(), name="metrics-hits"),
    path("me/statistics/", author_statistics.StatisticsView.as_view(), name="own-statistics"),
]
