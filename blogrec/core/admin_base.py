"""What the apps' admin classes share."""

from typing import Any

from django.contrib import admin
from django.db.models import CASCADE, QuerySet
from django.http import HttpRequest


class LargeTableAdmin(admin.ModelAdmin[Any]):
    """Lists that stay quick however many rows there are."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]
    # Long columns, left unread until a page shows them.
    deferred: list[str] = []

    class Media:
        css = {"all": ["core/admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*self.deferred)


class CascadingAdmin(LargeTableAdmin):
    """Before deleting, counts the rows that go too, where Django would load and list them all."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        counts = {self.opts.verbose_name_plural: len(objs)}
        forbidden = set()
        for relation in self.opts.related_objects:
            if relation.on_delete is not CASCADE:
                continue
            model: Any = relation.related_model
            if count := model._base_manager.filter(**{f"{relation.field.name}__in": objs}).count():
                counts[model._meta.verbose_name_plural] = count
                site = self.admin_site
                if site.is_registered(model) and not (
                    site.get_model_admin(model).has_delete_permission(request)
                ):
                    forbidden.add(model._meta.verbose_name)
        return [str(row) for row in objs], counts, forbidden, []


class ReadOnlyAdmin(LargeTableAdmin):
    """For rows that only jobs and actions write."""

    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a user or a post asks this about the rows that would go with it.
        return not self.is_serving(request) and request.user.is_staff

    def is_serving(self, request: HttpRequest) -> bool:
        match = request.resolver_match
        return match is not None and getattr(match.func, "model_admin", None) is self


class TakingBackAdmin(ReadOnlyAdmin):
    """For imports. Deleting one takes back what it added, which `delete_model` does."""

    # By default, the model's own permission to delete.
    needed_to_take_back = ""

    def what_goes(self, row: Any) -> str:
        return str(row)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        own = f"{self.opts.app_label}.delete_{self.opts.model_name}"
        return request.user.has_perm(self.needed_to_take_back or own)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        counts = {self.opts.verbose_name_plural: len(objs)}
        return [self.what_goes(row) for row in objs], counts, set(), []
