from django.urls import include, path

from blogrec.web.community.api import accounts, comments, follows, moderation, reports
from blogrec.web.community.api.follows import FollowView
from blogrec.web.community.api.moderation import DecisionView

for_moderators = [
    path("reports/", moderation.ReportsView.as_view()),
    path("posts/", moderation.HeldPostsView.as_view()),
    path("posts/<int:id>/decision/", DecisionView.as_view(kind="post")),
    path("comments/", moderation.HeldCommentsView.as_view()),
    path("comments/<int:id>/decision/", DecisionView.as_view(kind="comment")),
    path("accounts/", moderation.AccountsView.as_view()),
    path("accounts/<path:username>/decision/", DecisionView.as_view(kind="account")),
    path("accounts/<path:username>/password-link/", moderation.PasswordLinkView.as_view()),
    path("invitations/", moderation.InvitationsView.as_view()),
    path("invitations/<int:id>/", moderation.InvitationView.as_view()),
    path("registration/", moderation.RegistrationModeView.as_view()),
    path("log/", moderation.LogView.as_view()),
]

urlpatterns = [
    path("posts/<int:id>/comments/", comments.ThreadView.as_view(), name="thread"),
    path("comments/preview/", comments.CommentPreviewView.as_view(), name="comment-preview"),
    path("comments/<int:id>/", comments.CommentView.as_view(), name="comment"),
    path("me/comments/", comments.OwnCommentsView.as_view(), name="own-comments"),
    path("me/feed/", follows.FeedView.as_view(), name="following-feed"),
    path("me/followers/", follows.FollowersView.as_view(), name="followers"),
    path("me/following/", follows.FollowingView.as_view(), name="following"),
    path("me/following/authors/<path:name>/", FollowView.as_view(kind="author")),
    path("me/following/tags/<str:name>/", FollowView.as_view(kind="tag")),
    path("me/following/categories/<str:name>/", FollowView.as_view(kind="category")),
    path("me/avatar/", accounts.AvatarView.as_view(), name="avatar"),
    path("me/data/", accounts.DataView.as_view(), name="own-data"),
    path("me/delete/", accounts.AccountDeletionView.as_view(), name="delete-account"),
    path("me/email/", accounts.UnconfirmedEmailView.as_view(), name="unconfirmed-email"),
    path("auth/email/confirm/", accounts.EmailConfirmationView.as_view(), name="confirm-email"),
    path("auth/reset/", accounts.ResetRequestView.as_view(), name="request-reset"),
    path("auth/reset/confirm/", accounts.ResetView.as_view(), name="reset"),
    path("reports/", reports.ReportView.as_view(), name="report"),
    path("moderation/", include(for_moderators)),
]
