from django.urls import path
from rest_framework.routers import SimpleRouter

from blogrec.roles.web import api, views

router = SimpleRouter(use_regex_path=False)
router.register("roles", api.RoleViewSet, "role")

urlpatterns = [
    path("settings/roles/", views.overview, name="roles"),
    path("settings/roles/new-accounts/", views.set_first_role, name="set-first-role"),
    path("settings/roles/<int:id>/", views.set_role, name="set-role"),
]
api_patterns = router.urls
