"""Serves the lists and neighbors that the item-cf job stored."""

from collections.abc import Sequence

from blogrec.behavior.models import Kind
from blogrec.behavior.readers import Reader
from blogrec.core.models import Run
from recommend.models import NeighborList, UserList
from recommend.packing import unpack

_SCORES = {Kind.LIKE: 0.4, Kind.FAVORITE: 0.6}
_EVENTS_FOR_CAUSES = 500


class ItemCF:
    def __init__(self, run: Run | None) -> None:
        run_id = run.pk if run else 0
        self._lists = UserList.objects.filter(run_id=run_id)
        self._neighbors = NeighborList.objects.filter(run_id=run_id, method="item-cf")

    def for_reader(self, reader: Reader) -> list[tuple[int, float]]:
        stored = self._lists.filter(user_id=reader.viewer.pk or 0).values_list("packed", flat=True)
        return _pairs(stored.first())

    def like_post(self, post_id: int) -> list[tuple[int, float]]:
        stored = self._neighbors.filter(post_id=post_id).values_list("packed", flat=True)
        return _pairs(stored.first())

    def causes(self, reader: Reader, post_ids: Sequence[int]) -> dict[int, tuple[int, int]]:
        """For each post, the reader's like or favorite that adds most to its score."""
        events = reader.events().filter(kind__in=_SCORES).order_by("-time", "-id")
        recent = list(events.values_list("post_id", "kind")[:_EVENTS_FOR_CAUSES])
        stored = self._neighbors.filter(post_id__in={post for post, _ in recent})
        neighbors = {
            post: dict(_pairs(row)) for post, row in stored.values_list("post_id", "packed")
        }
        found = {}
        for target in post_ids:
            shares = [
                (neighbors[post][target] * _SCORES[kind], post, kind)
                for post, kind in recent
                if target in neighbors.get(post, ())
            ]
            if shares:
                found[target] = max(shares)[1:]
        return found


def _pairs(packed: bytes | memoryview | None) -> list[tuple[int, float]]:
    posts, scores = unpack(packed or b"")
    return sorted(zip(posts.tolist(), scores.tolist(), strict=True), key=lambda p: (-p[1], p[0]))
