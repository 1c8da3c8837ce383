from django.urls import path

from analytics.phones.web import market

urlpatterns = [
    path("dashboard/phones/", market.page, name="dashboard-phones"),
]
api_patterns = [
    path("metrics/phones/", market.PhoneSharesView.as_view(), name="metrics-phones"),
]
