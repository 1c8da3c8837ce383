from django.urls import path

from worker.views import healthz

urlpatterns = [path("healthz", healthz, name="healthz")]
