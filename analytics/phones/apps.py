from django.apps import AppConfig


class PhonesConfig(AppConfig):
    name = "analytics.phones"
    label = "phones"
