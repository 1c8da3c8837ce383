from django.urls import path

from blogrec.comments.web import api, views

urlpatterns = [
    path("posts/<slug>/comment/", views.add, name="add-comment"),
    path("comments/<int:id>/edit/", views.edit, name="edit-comment"),
    path("comments/<int:id>/delete/", views.delete, name="delete-comment"),
    path("me/comments/", views.own, name="my-comments"),
]
api_patterns = [
    path("posts/<int:id>/comments/", api.ThreadView.as_view(), name="thread"),
    path("comments/preview/", api.CommentPreviewView.as_view(), name="comment-preview"),
    path("comments/<int:id>/", api.CommentView.as_view(), name="comment"),
    path("me/comments/", api.OwnCommentsView.as_view(), name="own-comments"),
]
