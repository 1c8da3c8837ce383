from django.urls import include, path, re_path

from blogrec.web.community.api import urls as api
from blogrec.web.community.views import (
    comments,
    emails,
    follows,
    moderation,
    own_data,
    passwords,
    reports,
)

_SUBJECT = r"(?P<kind>post|comment|account)/(?P<id>[0-9]{1,18})/$"

for_moderators = [
    path("", moderation.queue, name="moderation"),
    re_path(f"^{_SUBJECT}", moderation.case, name="moderation-case"),
    path("accounts/", moderation.accounts, name="moderation-accounts"),
    path("account/<int:id>/password-link/", moderation.password_link, name="password-link"),
    path("invitations/", moderation.invitations, name="moderation-invitations"),
    path("invitations/<int:id>/revoke/", moderation.revoke_invitation, name="revoke-invitation"),
    path("registration/", moderation.set_registration, name="set-registration"),
    path("log/", moderation.log, name="moderation-log"),
]

urlpatterns = [
    path("posts/<slug>/comment/", comments.add, name="add-comment"),
    path("comments/<int:id>/edit/", comments.edit, name="edit-comment"),
    path("comments/<int:id>/delete/", comments.delete, name="delete-comment"),
    path("following/", follows.feed, name="following-feed"),
    re_path(r"^follow/(?P<kind>author|tag|category)/(?P<name>.+)/$", follows.follow, name="follow"),
    path("me/comments/", comments.own, name="my-comments"),
    path("me/following/", follows.following, name="my-follows"),
    path("me/followers/", follows.followers, name="my-followers"),
    path("me/data/", own_data.overview, name="my-data"),
    path("me/data/download/", own_data.download, name="download-data"),
    path("me/email/", emails.unconfirmed, name="unconfirmed-email"),
    path("confirm-email/", emails.confirm, name="confirm-email"),
    path("confirm-email/<token>/", emails.open_link, name="open-email-link"),
    path("reset/", passwords.request_reset, name="reset-password"),
    path("reset/choose/", passwords.choose, name="choose-password"),
    path("reset/<uid>/<token>/", passwords.open_link, name="set-password"),
    re_path(f"^report/{_SUBJECT}", reports.report, name="report"),
    path("moderation/", include(for_moderators)),
]
# Under /api/v1/.
api_patterns = api.urlpatterns
