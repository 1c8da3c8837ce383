from django.urls import path

from blogrec.first_start.web import api, views

urlpatterns = [path("setup/", views.setup, name="setup")]
api_patterns = [path("setup/", api.SetupView.as_view(), name="setup")]
