from django.urls import path

from blogrec.notifications.web import api, views

urlpatterns = [
    path("notifications/", views.notifications, name="notifications"),
    path("notifications/read/", views.read_all, name="read-notifications"),
]
api_patterns = [
    path("notifications/", api.NotificationsView.as_view(), name="notifications"),
    path("notifications/read/", api.ReadView.as_view()),
]
