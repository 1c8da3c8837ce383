from django.urls import path

from blogrec.mirror.web import views

urlpatterns = [
    path("embed/page/", views.page, name="embed-page"),
    path("embed/search/", views.search, name="embed-search"),
    path("embed/read/", views.read, name="embed-read"),
]
