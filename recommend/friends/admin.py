from typing import Any

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from recommend.friends.models import Dismissal, PeopleList

_NAMES_SHOWN = 50


@admin.register(PeopleList)
class PeopleListAdmin(ReadOnlyAdmin):
    list_display: Any = ["user_id", "run_id", "length"]
    fields = [*list_display, "best"]

    @admin.display(description=_("length"))
    def length(self, row: PeopleList) -> int:
        return len(row.unpack(row.packed))

    @admin.display(description=_("best first"))
    def best(self, row: PeopleList) -> str:
        ids = row.unpack(row.packed)[:_NAMES_SHOWN]
        people = User.objects.in_bulk(ids)
        return ", ".join(people[pk].username for pk in ids if pk in people)


@admin.register(Dismissal)
class DismissalAdmin(LargeTableAdmin):
    list_display: Any = ["user", "person"]
    list_select_related = autocomplete_fields = ["user", "person"]
    search_fields = ["=user__username"]
    search_help_text = _("A whole username.")
