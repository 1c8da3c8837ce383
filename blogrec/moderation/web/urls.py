from django.urls import include, path, re_path

from blogrec.moderation.web.api import review as api
from blogrec.moderation.web.api.reports import ReportView
from blogrec.moderation.web.views import reports, review

_SUBJECT = r"(?P<kind>post|comment|account)/(?P<id>[0-9]{1,18})/$"

_pages = [
    path("", review.queue, name="moderation"),
    re_path(f"^{_SUBJECT}", review.case, name="moderation-case"),
    path("accounts/", review.accounts, name="moderation-accounts"),
    path("account/<int:id>/password-link/", review.password_link, name="password-link"),
    path("invitations/", review.invitations, name="moderation-invitations"),
    path("invitations/<int:id>/revoke/", review.revoke_invitation, name="revoke-invitation"),
    path("registration/", review.set_registration, name="set-registration"),
    path("log/", review.log, name="moderation-log"),
]
_api = [
    path("reports/", api.ReportsView.as_view()),
    path("posts/", api.HeldPostsView.as_view()),
    path("posts/<int:id>/decision/", api.DecisionView.as_view(kind="post")),
    path("comments/", api.HeldCommentsView.as_view()),
    path("comments/<int:id>/decision/", api.DecisionView.as_view(kind="comment")),
    path("accounts/", api.AccountsView.as_view()),
    path("accounts/<path:username>/decision/", api.DecisionView.as_view(kind="account")),
    path("accounts/<path:username>/password-link/", api.PasswordLinkView.as_view()),
    path("invitations/", api.InvitationsView.as_view()),
    path("invitations/<int:id>/", api.InvitationView.as_view()),
    path("registration/", api.RegistrationModeView.as_view()),
    path("log/", api.LogView.as_view()),
]

urlpatterns = [
    re_path(f"^report/{_SUBJECT}", reports.report, name="report"),
    path("moderation/", include(_pages)),
]
api_patterns = [
    path("reports/", ReportView.as_view(), name="report"),
    path("moderation/", include(_api)),
]
