from django.urls import URLPattern, URLResolver, path

from analytics.phones.web import market
from analytics.web import author_statistics as statistics

urlpatterns: list[URLPattern | URLResolver] = [
    path("dashboard/phones/", market.page, name="dashboard-phones"),
    path("me/statistics/", statistics.page, name="own-statistics"),
]
# Under /api/v1/.
api_patterns: list[URLPattern | URLResolver] = [
    path("metrics/phones/", market.PhoneSharesView.as_view(), name="metrics-phones"),
    path("me/statistics/", statistics.StatisticsView.as_view(), name="own-statistics"),
]
