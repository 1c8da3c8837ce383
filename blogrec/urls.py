from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("blogrec.web.api.urls")),
    path("", include("worker.urls")),
    path("", include("blogrec.web.urls")),
]
