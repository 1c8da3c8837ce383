from django.apps import AppConfig


class SearchPagesConfig(AppConfig):
    name = "blogrec.web.search"
    label = "search_pages"
