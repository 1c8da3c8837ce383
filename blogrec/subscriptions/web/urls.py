from django.urls import path

from blogrec.subscriptions.web import api, owner, views

# Every secret is in a parameter named `token`, which the traffic log blanks.
urlpatterns = [
    path("subscribe/", views.subscribe, name="subscribe"),
    path("subscribe/confirm/", views.confirm, name="confirm-subscription"),
    path("unsubscribe/", views.unsubscribe, name="unsubscribe"),
    path("posts/<str:slug>/from-mail/", views.post_from_mail, name="post-from-mail"),
    path("me/mail/", views.my_mail, name="my-mail"),
    path("settings/subscribers/", owner.overview, name="subscribers"),
    path("settings/subscribers/export/", owner.export, name="export-subscribers"),
    path("settings/subscribers/<int:id>/delete/", owner.delete, name="delete-subscriber"),
]
api_patterns = [
    path("subscriptions/", api.SubscribeView.as_view()),
    path("subscriptions/confirm/", api.ConfirmView.as_view()),
    path("subscriptions/unsubscribe/", api.UnsubscribeView.as_view()),
    path("me/mail/", api.MailChoicesView.as_view()),
    path("subscribers/", api.SubscribersView.as_view()),
    path("subscribers/<int:id>/", api.SubscriberView.as_view()),
    path("subscribers/report/", api.ReportView.as_view()),
    path("subscribers/export/", api.ExportView.as_view()),
    path("subscribers/import/", api.ImportView.as_view()),
]
