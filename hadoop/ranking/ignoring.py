"""Suggestions that a reader passes over, visit after visit, make room for others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hadoop.kernels.visits import DAY
from hadoop.ranking.picks import Pick

# A visit ends after this many seconds with no list shown.
VISIT_GAP = 30 * 60
MOST_POSTS = 500
_HALF_LIFE = 30 * DAY
# Counts are held between these, so that every post recovers and is then forgotten.
_LEAST_KEPT, _MOST_COUNTED = 0.25, 6
_FORGIVEN_VISITS, _PLACES_A_VISIT = 2, 20


@dataclass(frozen=True)
class Shown:
    """What one reader was shown, up to `time`."""

    time: int = 0
    # Post -> the earlier visits that showed it, each fading with age.
    earlier: Mapping[int, float] = field(default_factory=dict)
    # The posts of the latest visit. They count once it is over, so reloading moves nothing.
    visit: Sequence[int] = ()

    def at(self, now: int) -> "Shown":
        if now - self.time < VISIT_GAP:
            return self
        counts, left = dict(self.earlier), 0.5 ** ((now - self.time) / _HALF_LIFE)
        for post in self.visit:
            counts[post] = min(counts.get(post, 0) + 1, _MOST_COUNTED)
        # The latest are kept, or a full record could never take in another post.
        kept = list(dict.fromkeys([*self.visit, *sorted(counts, key=lambda post: -counts[post])]))
        faded = {post: round(counts[post] * left, 3) for post in kept[:MOST_POSTS]}
        return Shown(now, {post: count for post, count in faded.items() if count >= _LEAST_KEPT})

    def adding(self, posts: Iterable[int], now: int) -> "Shown":
        shown = self.at(now)
        visit = list(dict.fromkeys([*shown.visit, *posts]))[:MOST_POSTS]
        return Shown(max(now, shown.time), shown.earlier, visit)

    def setbacks(self, now: int) -> dict[int, int]:
        """How many places each of the often ignored posts moves back."""
        return {
            post: (round(count) - _FORGIVEN_VISITS) * _PLACES_A_VISIT
            for post, count in self.at(now).earlier.items()
            if round(count) > _FORGIVEN_VISITS
        }


def moved_back(ranked: Sequence[Pick], setbacks: Mapping[int, int]) -> list[Pick]:
    places = {pick.post: at + setbacks.get(pick.post, 0) for at, pick in enumerate(ranked)}
    return sorted(ranked, key=lambda pick: (places[pick.post], pick.post in setbacks))
