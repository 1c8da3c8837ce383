from django.apps import AppConfig


class PhonesPagesConfig(AppConfig):
    name = "blogrec.web.phones"
    label = "phones_pages"
