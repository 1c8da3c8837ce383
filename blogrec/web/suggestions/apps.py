from django.apps import AppConfig


class SuggestionsPagesConfig(AppConfig):
    name = "blogrec.web.suggestions"
    label = "suggestions_pages"
