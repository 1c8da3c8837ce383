from django.urls import include, path
from rest_framework.routers import SimpleRouter

from blogrec.webhooks.web import api, views

router = SimpleRouter(use_regex_path=False)
router.register("webhooks", api.WebhookViewSet, "webhook")
router.register("webhooks/<int:id>/deliveries", api.DeliveryViewSet, "delivery")

_pages = [
    path("", views.overview, name="webhooks"),
    path("<int:id>/", views.webhook, name="webhook"),
    path("<int:id>/test/", views.send_test, name="test-webhook"),
    path("<int:id>/secret/", views.renew_secret, name="renew-webhook-secret"),
    path("<int:id>/delete/", views.delete, name="delete-webhook"),
    path("<int:id>/deliveries/<int:number>/resend/", views.send_again, name="resend-delivery"),
]

urlpatterns = [path("settings/webhooks/", include(_pages))]
api_patterns = router.urls
