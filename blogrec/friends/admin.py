from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from blogrec.core.admin_base import LargeTableAdmin
from blogrec.friends import actions
from blogrec.friends.models import Block, Friendship, OptOut
from blogrec.friends.rules import people_in_reach_of


class FriendshipForm(forms.ModelForm[Friendship]):
    """Takes the two people in either order."""

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if (one := data.get("low")) and (other := data.get("high")):
            data["low"], data["high"] = sorted([one, other], key=lambda person: person.pk)
            if not people_in_reach_of(one).filter(pk=other.pk).exists():
                raise forms.ValidationError(_("One of the two is blocked or deactivated."))
        return data


class PairAdmin(LargeTableAdmin):
    """A pair is added or deleted, never changed into another."""

    search_help_text = _("A whole username.")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_change_permission(request)


@admin.register(Friendship)
class FriendshipAdmin(PairAdmin):
    form = FriendshipForm
    fields = ["low", "high", "state", "since"]
    readonly_fields = ["state", "since"]
    list_display: Any = [*fields]
    list_filter = ["state"]
    list_select_related = autocomplete_fields = ["low", "high"]
    search_fields = ["=low__username", "=high__username"]

    def delete_model(self, request: HttpRequest, obj: Friendship) -> None:
        actions.separate(obj.low, obj.high)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for friendship in queryset:
            self.delete_model(request, friendship)


@admin.register(Block)
class BlockAdmin(PairAdmin):
    fields = ["user", "blocked", "since"]
    readonly_fields = ["since"]
    list_display: Any = [*fields]
    list_select_related = autocomplete_fields = ["user", "blocked"]
    search_fields = ["=user__username", "=blocked__username"]

    def save_model(self, request: HttpRequest, obj: Block, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        actions.separate(obj.user, obj.blocked)


@admin.register(OptOut)
class OptOutAdmin(LargeTableAdmin):
    list_select_related = autocomplete_fields = ["user"]
    search_fields = ["=user__username"]
    search_help_text = _("A whole username.")
