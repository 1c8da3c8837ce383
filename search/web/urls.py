from django.urls import path

from search.web import api, views

urlpatterns = [
    path("search/", views.search, name="search"),
    path("dashboard/search/", views.report, name="dashboard-search"),
]
api_patterns = [
    path("search/", api.SearchView.as_view(), name="search"),
    path("search/suggestions/", api.SuggestionsView.as_view(), name="search-suggestions"),
    path("search/report/", api.ReportView.as_view(), name="search-report"),
]
