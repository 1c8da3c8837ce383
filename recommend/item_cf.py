"""Serves the lists and neighbors that the item-cf job stored."""

from collections.abc import Sequence

from blogrec.behavior.models import Kind
from blogrec.behavior.readers import Reader
from hadoop.kernels.item_cf import SCORE_OF_KIND
from hadoop.ranking.picks import READERS, TASTE, Pick
from recommend.models import NeighborList, UserList
from recommend.packing import list_at, pairs
from recommend.parts import Part

_EVENTS_FOR_CAUSES = 500


class ItemCF:
    def __init__(self, part: Part | None) -> None:
        run_id = part.run if part else 0
        self._lists = UserList.objects.filter(run_id=run_id)
        self._neighbors = NeighborList.objects.filter(run_id=run_id, method="item-cf")

    def for_reader(self, reader: Reader) -> list[Pick]:
        user = reader.viewer.pk or 0
        place = user % UserList.USERS_A_ROW
        rows = self._lists.filter(first_user=user - place).values_list("packed", "ends")
        return [Pick(*pair, TASTE) for row in rows for pair in pairs(list_at(*row, place))]

    def like_post(self, post_id: int) -> list[tuple[int, float]]:
        stored = self._neighbors.filter(post_id=post_id).values_list("packed", flat=True)
        return pairs(next(iter(stored), None))

    def explained(self, reader: Reader, picks: Sequence[Pick]) -> list[Pick]:
        """Each with the reader's like or favorite that adds most to its score."""
        events = reader.events().filter(kind__in=[Kind.LIKE, Kind.FAVORITE]).order_by("-time")
        recent = list(events.values_list("post_id", "kind")[:_EVENTS_FOR_CAUSES])
        stored = self._neighbors.filter(post_id__in={post for post, _ in recent})
        counts = {post: dict(pairs(row)) for post, row in stored.values_list("post_id", "packed")}

        def explain(pick: Pick) -> Pick:
            shares = [
                (counts[post][pick.post] * SCORE_OF_KIND[kind], post, kind)
                for post, kind in recent
                if pick.reason == TASTE and pick.post in counts.get(post, ())
            ]
            return Pick(pick.post, pick.score, READERS, *max(shares)[1:]) if shares else pick

        return [explain(pick) for pick in picks]
