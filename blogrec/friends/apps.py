from django.apps import AppConfig


class FriendsConfig(AppConfig):
    name = "blogrec.friends"
