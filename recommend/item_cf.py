"""Serves the lists and neighbors that the item-cf job stored."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from django.conf import settings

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

    def for_reader(self, reader: Reader, left_out: Collection[int]) -> list[Pick]:
        if not reader.is_personalized:
            return []
        if left_out:
            return self._summed_anew(reader, left_out)
        user = reader.viewer.pk or 0
        place = user % UserList.USERS_A_ROW
        rows = self._lists.filter(first_user=user - place).values_list("packed", "ends")
        return [Pick(*pair, TASTE) for row in rows for pair in pairs(list_at(*row, place))]

    def like_post(self, post_id: int) -> list[tuple[int, float]]:
        stored = self._neighbors.filter(post_id=post_id).values_list("packed", flat=True)
        return pairs(next(iter(stored), None))

    def explained(
        self, reader: Reader, left_out: Collection[int], picks: Sequence[Pick]
    ) -> list[Pick]:
        """Each with the reader's like or favorite that adds most to its score."""
        chosen = list(self._chosen(reader, left_out))

        def explain(pick: Pick) -> Pick:
            shares = [
                (counts[pick.post] * SCORE_OF_KIND[kind], post, kind)
                for post, kind, counts in chosen
                if pick.reason == TASTE and pick.post in counts
            ]
            return Pick(pick.post, pick.score, READERS, *max(shares)[1:]) if shares else pick

        return [explain(pick) for pick in picks]

    def _summed_anew(self, reader: Reader, left_out: Collection[int]) -> list[Pick]:
        """The job's list holds what the reader has since removed from their interests."""
        scores: defaultdict[int, float] = defaultdict(float)
        for _, kind, counts in self._chosen(reader, left_out):
            for post, count in counts.items():
                scores[post] += count * float(SCORE_OF_KIND[kind])
        touched = set(reader.events().values_list("post", flat=True))
        best = sorted(scores.keys() - touched, key=lambda post: (-scores[post], post))
        return [Pick(post, scores[post], TASTE) for post in best[: settings.RECOMMEND_LIST_LENGTH]]

    def _chosen(
        self, reader: Reader, left_out: Collection[int]
    ) -> Iterator[tuple[int, int, dict[int, float]]]:
        """The post, kind and neighbors of each recent like and favorite."""
        events = reader.events().filter(kind__in=[Kind.LIKE, Kind.FAVORITE]).order_by("-time")
        recent = list(events.values_list("post_id", "kind")[:_EVENTS_FOR_CAUSES])
        stored = self._neighbors.filter(post_id__in={post for post, _ in recent} - set(left_out))
        counts = {post: dict(pairs(row)) for post, row in stored.values_list("post_id", "packed")}
        return ((post, kind, counts[post]) for post, kind in recent if post in counts)
