from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext_lazy as _


class CurationConfig(AppConfig):
    name = "blogrec.curation"
    verbose_name = _("Series and pins")

    def ready(self) -> None:
        from blogrec.blog.receivers import note_site_change

        for model in ("curation.Series", "curation.Pin"):
            post_delete.connect(note_site_change, model)
        post_save.connect(note_site_change, "curation.Series")
