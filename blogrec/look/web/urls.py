from django.urls import path

from blogrec.look.web import api, views

urlpatterns = [
    path("settings/", views.settings_page, name="site-settings"),
    path("site.css", views.styles, name="site-styles"),
]
api_patterns = [path("site/", api.SiteView.as_view(), name="site")]
