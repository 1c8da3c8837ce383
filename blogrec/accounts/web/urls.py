from django.contrib.auth.views import LogoutView
from django.urls import path
from rest_framework.routers import SimpleRouter

from blogrec.accounts.web.api import mailed_links, me, sign_in, users
from blogrec.accounts.web.api import own_data as data_api
from blogrec.accounts.web.views import emails, language, own_data, passwords, profile, signing_in

router = SimpleRouter(use_regex_path=False)
router.register("users", users.UserViewSet, "user")

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("register/", signing_in.register, name="register"),
    path("language/", language.switch, name="set-language"),
    path("me/profile/", profile.profile, name="my-profile"),
    path("me/password/", profile.password, name="my-password"),
    path("me/token/", profile.token, name="my-token"),
    path("me/token/create/", profile.create_token, name="create-token"),
    path("me/token/revoke/", profile.revoke_token, name="revoke-token"),
    path("me/data/", own_data.overview, name="my-data"),
    path("me/data/download/", own_data.download, name="download-data"),
    path("me/email/", emails.unconfirmed, name="unconfirmed-email"),
    path("confirm-email/", emails.confirm, name="confirm-email"),
    path("confirm-email/<token>/", emails.open_link, name="open-email-link"),
    path("reset/", passwords.request_reset, name="reset-password"),
    path("reset/choose/", passwords.choose, name="choose-password"),
    path("reset/<uid>/<token>/", passwords.open_link, name="set-password"),
]
api_patterns = [
    path("auth/register/", sign_in.RegisterView.as_view(), name="register"),
    path("auth/token/", sign_in.TokenView.as_view(), name="token"),
    path("auth/session/", sign_in.SessionView.as_view(), name="session"),
    path("auth/email/confirm/", mailed_links.EmailConfirmationView.as_view(), name="confirm-email"),
    path("auth/reset/", mailed_links.ResetRequestView.as_view(), name="request-reset"),
    path("auth/reset/confirm/", mailed_links.ResetView.as_view(), name="reset"),
    path("me/", me.AccountView.as_view(), name="me"),
    path("me/password/", me.PasswordView.as_view(), name="password"),
    path("me/avatar/", me.AvatarView.as_view(), name="avatar"),
    path("me/email/", mailed_links.UnconfirmedEmailView.as_view(), name="unconfirmed-email"),
    path("me/data/", data_api.DataView.as_view(), name="own-data"),
    path("me/delete/", data_api.AccountDeletionView.as_view(), name="delete-account"),
    *router.urls,
]
