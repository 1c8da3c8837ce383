from django.urls import path

from blogrec.friends.web.views.buttons import act
from recommend.friends.web import api, views

urlpatterns = [
    path("friends/suggestions/", views.suggestions, name="friend-suggestions"),
    path("friends/suggestions/dismissed/", views.dismissed, name="dismissed-people"),
    path("friends/suggestions/me/", views.set_suggestible, name="set-suggestible"),
    *(
        path(f"friends/<int:id>/{name}/", act, {"button": button}, name=f"friend-{name}")
        for name, button in views.BUTTONS.items()
    ),
]
api_patterns = [
    path("friends/suggestions/", api.SuggestionsView.as_view(), name="friend-suggestions"),
    path("friends/dismissals/", api.DismissalsView.as_view()),
    path("friends/dismissals/<path:username>/", api.DismissalView.as_view()),
    path("friends/settings/", api.SettingsView.as_view()),
]
