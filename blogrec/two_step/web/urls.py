from django.urls import path

from blogrec.two_step.web import api, views

urlpatterns = [
    path("sign-in/code/", views.enter_code, name="sign-in-code"),
    path("me/two-step/", views.overview, name="two-step"),
    path("me/two-step/set-up/", views.set_up, name="set-up-two-step"),
]
api_patterns = [
    path("me/two-step/", api.TwoStepView.as_view(), name="two-step"),
    path("me/two-step/on/", api.TurnOnView.as_view(), name="two-step-on"),
    path("me/two-step/off/", api.TurnOffView.as_view(), name="two-step-off"),
    path("me/two-step/recovery-codes/", api.RecoveryCodesView.as_view(), name="recovery-codes"),
]
