from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FriendSuggestionsConfig(AppConfig):
    name = "recommend.friends"
    label = "friend_suggestions"
    verbose_name = _("People you may know")
