from django.apps import AppConfig
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _


class BlogConfig(AppConfig):
    name = "blogrec.blog"
    verbose_name = _("Blog")

    def ready(self) -> None:
        from blogrec.blog import receivers

        post_delete.connect(receivers.remove_unclaimed_image, "blog.Upload")
