from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "blogrec.notifications"
