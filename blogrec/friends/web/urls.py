from django.urls import URLPattern, URLResolver, include, path

from blogrec.friends.web.api import friendships
from blogrec.notifications.web import api as notifications
from recommend.friends.web import api as suggestions
from blogrec.friends.web.views import buttons
from blogrec.friends.web.views import lists

_pages = [
    path("", lists.friends, name="friends"),
    path("feed/", lists.feed, name="friends-feed"),
    path("requests/", lists.received, name="friend-requests"),
    path("requests/sent/", lists.sent, name="sent-requests"),
    path("requests/new/", buttons.request_by_name, name="request-by-name"),
    path("suggestions/", lists.suggestions, name="friend-suggestions"),
    path("suggestions/dismissed/", lists.dismissed, name="dismissed-people"),
    path("suggestions/me/", buttons.set_suggestible, name="set-suggestible"),
    path("blocked/", lists.blocked, name="blocked-people"),
    path("<int:id>/common/", lists.common, name="common-friends"),
    *(
        path(f"<int:id>/{action}/", buttons.act, {"action": action}, name=f"friend-{action}")
        for action in buttons.ACTIONS
    ),
    *(
        path(f"<int:id>/{action}/confirm/", buttons.confirm, {"action": action}, f"ask-{action}")
        for action in ("unfriend", "block")
    ),
]

# An imported name can hold any character, even a slash, so it ends each path.
_api = [
    path("", friendships.FriendsView.as_view(), name="friends"),
    path("feed/", friendships.FeedView.as_view()),
    path("with/<path:username>/", friendships.FriendshipView.as_view()),
    path("common/<path:username>/", friendships.CommonFriendsView.as_view()),
    path("requests/received/", friendships.ReceivedRequestsView.as_view()),
    path("requests/received/<path:username>/", friendships.ReceivedRequestView.as_view()),
    path("requests/sent/", friendships.SentRequestsView.as_view()),
    path("requests/sent/<path:username>/", friendships.SentRequestView.as_view()),
    path("blocks/", friendships.BlocksView.as_view()),
    path("blocks/<path:username>/", friendships.BlockView.as_view()),
    path("suggestions/", suggestions.SuggestionsView.as_view(), name="friend-suggestions"),
    path("dismissals/", suggestions.DismissalsView.as_view()),
    path("dismissals/<path:username>/", suggestions.DismissalView.as_view()),
    path("settings/", suggestions.SettingsView.as_view()),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("friends/", include(_pages)),
    path("notifications/", lists.notifications, name="notifications"),
    path("notifications/read/", buttons.read_all, name="read-notifications"),
]
# Under /api/v1/.
api_patterns: list[URLPattern | URLResolver] = [
    path("friends/", include(_api)),
    path("notifications/", notifications.NotificationsView.as_view(), name="notifications"),
    path("notifications/read/", notifications.ReadView.as_view()),
]
