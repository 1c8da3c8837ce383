from django.apps import AppConfig


class TransferPagesConfig(AppConfig):
    name = "blogrec.web.transfer"
    label = "transfer_pages"
