from django.apps import AppConfig


class FriendsPagesConfig(AppConfig):
    name = "blogrec.web.friends"
    label = "friends_pages"
