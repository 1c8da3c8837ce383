from django.apps import AppConfig


class FriendSuggestionsConfig(AppConfig):
    name = "recommend.friends"
    label = "friend_suggestions"
