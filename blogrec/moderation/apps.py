from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "blogrec.moderation"
