from django.urls import path
from rest_framework.routers import SimpleRouter

from worker.web import api, views

router = SimpleRouter(use_regex_path=False)
router.register("jobs", api.JobViewSet, "job")
router.register("jobs/<str:name>/runs", api.RunViewSet, "run")

urlpatterns = [path("healthz", views.healthz, name="healthz")]
api_patterns = router.urls
