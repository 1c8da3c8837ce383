from django.contrib import admin
from django.urls import include, path

handler500 = "blogrec.webkit.errors.server_error"

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("blogrec.web.api.urls")),
    path("", include("worker.urls")),
    path("", include("blogrec.web.urls")),
]
