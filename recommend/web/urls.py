from django.urls import path

from recommend.web import (
    api,
    experiments,
    inferred,
    inferred_api,
    interests_api,
    quality,
    read_next,
    views,
)

urlpatterns = [
    path("for-you/", views.for_you, name="for-you"),
    path("for-you/click/<place>/<int:slot>/", views.click, name="suggestion-click"),
    path("posts/<slug>/not-interested/", views.dismiss, name="not-interested"),
    path("posts/<slug>/read-next/", read_next.personal, name="read-next"),
    path("me/interests/", views.interests, name="my-interests"),
    path("me/interests/restore/<int:pk>/", views.restore, name="restore-suggestion"),
    path("me/personalization/", inferred.page, name="inferred-interests"),
    path("me/personalization/remove/", inferred.remove, name="remove-interest"),
    path("me/personalization/removed/", inferred.removed, name="removed-interests"),
    path("me/personalization/removed/<int:id>/", inferred.restore, name="restore-interest"),
    path("for-you/switch/", inferred.switch, name="set-personalized"),
    path("dashboard/recommendations/", quality.page, name="dashboard-recommendations"),
    path("dashboard/experiments/", experiments.start, name="start-experiment"),
    path("dashboard/experiments/<int:id>/stop/", experiments.stop, name="stop-experiment"),
]
api_patterns = [
    path("recommendations/", api.RecommendationsView.as_view(), name="recommendations"),
    path("recommendations/quality/", quality.QualityView.as_view(), name="quality"),
    path("experiments/", experiments.ExperimentsView.as_view(), name="experiments"),
    path("experiments/<int:id>/stop/", experiments.StopView.as_view(), name="stop-experiment"),
    path("posts/<int:id>/related/", api.RelatedPostsView.as_view(), name="related"),
    path("me/topics/", interests_api.TopicsView.as_view(), name="topics"),
    path("me/personalization/", inferred_api.PersonalizationView.as_view(), name="personalization"),
    path("me/interests/", inferred_api.InferredView.as_view(), name="interests"),
    path("me/interests/removed/", inferred_api.RemovedListView.as_view(), name="removed-list"),
    path("me/interests/removed/<int:id>/", inferred_api.RemovedView.as_view(), name="removed"),
    path("me/hidden/", interests_api.HiddenListView.as_view(), name="hidden-list"),
    path("me/hidden/<int:id>/", interests_api.HiddenView.as_view(), name="hidden"),
]
