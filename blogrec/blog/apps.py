from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save, pre_save
from django.utils.translation import gettext_lazy as _


class BlogConfig(AppConfig):
    name = "blogrec.blog"
    verbose_name = _("Blog")

    def ready(self) -> None:
        from blogrec.accounts.importing import created_in_bulk
        from blogrec.blog import receivers, translations

        post_delete.connect(receivers.remove_unclaimed_image, "blog.Upload")
        for model in ("blog.Post", "blog.Category", "blog.Tag"):
            post_delete.connect(receivers.note_site_change, model)
        for model in ("blog.Category", "blog.Tag"):
            post_save.connect(receivers.note_site_change, model)
        post_save.connect(receivers.note_changed_author, "accounts.User")
        pre_save.connect(receivers.give_first_role, "accounts.User")
        created_in_bulk.connect(receivers.give_first_roles)
        post_delete.connect(translations.unlink_deleted, "blog.Post")
        post_save.connect(receivers.note_saved_post, "blog.Post")
