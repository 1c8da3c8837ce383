from django.urls import include, path

from blogrec.friends.web.api import friendships
from blogrec.friends.web.views import buttons, lists

_pages = [
    path("", lists.friends, name="friends"),
    path("feed/", lists.feed, name="friends-feed"),
    path("requests/", lists.received, name="friend-requests"),
    path("requests/sent/", lists.sent, name="sent-requests"),
    path("requests/new/", buttons.request_by_name, name="request-by-name"),
    path("blocked/", lists.blocked, name="blocked-people"),
    path("<int:id>/common/", lists.common, name="common-friends"),
    *(
        path(f"<int:id>/{name}/", buttons.act, {"button": button}, name=f"friend-{name}")
        for name, button in buttons.BUTTONS.items()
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
]

urlpatterns = [path("friends/", include(_pages))]
api_patterns = [path("friends/", include(_api))]
