from django.urls import path
from rest_framework.routers import SimpleRouter

from blogrec.transfer.web import api, new_redirect, views

router = SimpleRouter(use_regex_path=False)
router.register("redirects", new_redirect.RedirectViewSet, "redirect")

urlpatterns = [
    path("me/import/", views.import_page, name="import"),
    path("me/import/progress/", views.import_progress, name="import-progress"),
    path("me/export/", views.export_page, name="export"),
    path("me/export/mine/", views.export_own, name="export-own"),
    path("me/export/site/", views.export_site, name="export-site"),
    path("settings/redirects/new/", new_redirect.page, name="add-redirect"),
]
api_patterns = [
    path("import/", api.ImportView.as_view(), name="import"),
    path("export/", api.SiteExportView.as_view(), name="export-site"),
    path("me/export/", api.OwnExportView.as_view(), name="export-own"),
    *router.urls,
]
