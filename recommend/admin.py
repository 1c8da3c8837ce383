from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from recommend.models import (
    Dismissal,
    Experiment,
    FreshList,
    NeighborList,
    PackedList,
    Participant,
    RemovedInterest,
    ShownPosts,
    SlotTally,
    UserList,
)
from recommend.packing import pairs


class PackedListAdmin(ReadOnlyAdmin):
    readonly_fields = ["best"]

    @admin.display(description=_("best posts and their scores"))
    def best(self, row: PackedList) -> str:
        return ", ".join(f"{post} ({score:.3g})" for post, score in pairs(row.packed)[:8])


admin.site.register(
    UserList, ReadOnlyAdmin, list_display=["first_user", "run_id"], deferred=["packed"]
)
admin.site.register(FreshList, PackedListAdmin, list_display=["post_id", "run_id", "best"])
admin.site.register(
    NeighborList, PackedListAdmin, list_display=["post_id", "method", "run_id", "best"]
)


@admin.register(Dismissal)
class DismissalAdmin(LargeTableAdmin):
    list_display = ["user", "post", "author"]
    list_select_related = raw_id_fields = ("user", "post", "author")
    deferred = ["post__body", "post__html"]


@admin.register(SlotTally)
class SlotTallyAdmin(ReadOnlyAdmin):
    list_display = ["day", "place", "slot", "impressions", "clicks"]
    list_filter = ["place"]


@admin.register(ShownPosts)
class ShownPostsAdmin(ReadOnlyAdmin):
    list_display = ["reader", "user"]
    list_select_related = ["user"]
    deferred = ["earlier", "visit"]


@admin.register(RemovedInterest)
class RemovedInterestAdmin(ReadOnlyAdmin):
    list_display = ["user", *RemovedInterest.KINDS]
    list_select_related = ["user", *RemovedInterest.KINDS]
    deferred = ["post__body", "post__html"]


@admin.register(Experiment)
class ExperimentAdmin(ReadOnlyAdmin):
    list_display = ["first", "second", "started_at", "stopped_at", "first_votes", "second_votes"]


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    list_display = ["reader", "user", "has_voted"]
    list_select_related = ["user"]
    deferred = ["offers"]
