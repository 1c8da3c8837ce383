from django.urls import URLPattern, URLResolver, path

from blogrec.transfer.web import api
from blogrec.transfer.web import views

urlpatterns: list[URLPattern | URLResolver] = [
    path("me/import/", views.import_page, name="import"),
    path("me/import/progress/", views.import_progress, name="import-progress"),
    path("me/export/", views.export_page, name="export"),
    path("me/export/mine/", views.export_own, name="export-own"),
    path("me/export/site/", views.export_site, name="export-site"),
]
# Under /api/v1/.
api_patterns: list[URLPattern | URLResolver] = [
    path("import/", api.ImportView.as_view(), name="import"),
    path("export/", api.SiteExportView.as_view(), name="export-site"),
    path("me/export/", api.OwnExportView.as_view(), name="export-own"),
]
