"""A reader's list, from any algorithm's picks to the order that they are shown in."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from hadoop.kernels.trending import HALF_LIFE_HOURS, PLAIN_HALF_LIFE
from hadoop.ranking.blended import Blended, Scorers
from hadoop.ranking.evidence import Evidence, als_scores, best_of
from hadoop.ranking.history import History
from hadoop.ranking.ignoring import moved_back
from hadoop.ranking.languages import Languages
from hadoop.ranking.model import CONTENT, Model
from hadoop.ranking.offer import Offer, Origin
from hadoop.ranking.picks import FOLLOWED, HOT, POPULAR, TASTE, TRENDING, UNTRIED, Pick
from hadoop.ranking.slots import arrange

# The same for every length of list, so that a short list is the start of a long one.
CANDIDATES = 150
_NEWCOMER_BELOW_POSTS = 5


@dataclass(frozen=True)
class Audience:
    """One reader, as the ranker sees them."""

    history: History
    languages: Languages
    offer: Offer
    # More are needed where few of the site's posts are on offer.
    candidates: int = CANDIDATES
    # Post -> the places that it moves back, for having been ignored.
    setbacks: Mapping[int, int] = field(default_factory=dict)


def by_als(model: Model, history: History, count: int) -> list[Pick]:
    scores = als_scores(model, history.without_finishing())
    return [Pick(post, float(scores[post]), TASTE) for post in best_of(scores, count).tolist()]


def by_trend(
    model: Model, history: History, count: int, half_life: int = PLAIN_HALF_LIFE
) -> list[Pick]:
    posts = model.trends.best(half_life, history.touched, count)
    scores = model.trends.relative(posts)[:, HALF_LIFE_HOURS.index(half_life)]
    return [
        Pick(post, score, TRENDING if score > 0.01 else POPULAR)
        for post, score in zip(posts.tolist(), scores.tolist(), strict=True)
    ]


BASELINES = {"als": by_als, "trending": by_trend}


def for_reader(
    algorithm: str,
    model: Model,
    scorers: Scorers,
    reader: Audience,
    limit: int,
    leave_out: Collection[int] = (),
) -> list[Pick]:
    """Best first. Posts that only fill up the list score 0."""
    history, count = reader.history, max(reader.candidates, limit)
    if algorithm in BASELINES:
        picks = BASELINES[algorithm](model, history, count)
        return _Layout(reader, picks, leave_out).varied(limit, {})
    scorers = Scorers(scorers.blend) if algorithm == "blend" else scorers
    blended = Blended(Evidence(model, history), scorers, count) if len(history.posts) else None
    picks = blended.picks if blended else by_trend(model, history, count, scorers.blend.half_life)
    untried = _closest_and_newest(model, history, reader.offer.untried())
    layout = _Layout(reader, picks, leave_out, reader.offer.followed(), untried)
    laid = layout.varied(limit, reader.setbacks)
    return blended.explained(laid) if blended else laid


def in_own_order(
    picks: Sequence[Pick], reader: Audience, limit: int, leave_out: Collection[int] = ()
) -> list[Pick]:
    """For item-cf, whose lists a job has ranked."""
    return _Layout(reader, picks, leave_out).plain(limit)


def _closest_and_newest(model: Model, history: History, untried: Sequence[int]) -> list[int]:
    """By turns, so that a post like none the reader knows has its chance too."""
    edges = model.neighbors(CONTENT, history.posts)
    closeness = np.bincount(edges["post"], edges["score"], max(untried, default=0) + 1)
    closest = sorted(untried, key=lambda post: -closeness[post])
    return list(chain(*zip(closest, untried, strict=True)))


class _Layout:
    def __init__(
        self,
        reader: Audience,
        picks: Sequence[Pick],
        leave_out: Collection[int],
        followed: Sequence[int] = (),
        untried: Sequence[int] = (),
    ) -> None:
        self._reader, self._leave_out = reader, leave_out
        self._picks, self._followed, self._untried = picks, followed, untried
        wanted = {*(pick.post for pick in picks), *followed, *untried}.difference(leave_out)
        self._origins: dict[int, Origin] = reader.offer.among(wanted)

    def plain(self, limit: int) -> list[Pick]:
        ranked = self._ranked(limit, self._reader.languages)
        return self._with_other_languages(ranked[:limit], limit)

    def varied(self, limit: int, setbacks: Mapping[int, int]) -> list[Pick]:
        languages = self._reader.languages
        # With enough others to take the places of those that move back.
        spares = min(len(setbacks), max(setbacks.values(), default=0))
        ranked = self._ranked(limit + spares, languages)
        followed = self._suited(self._followed, languages)
        # Following a topic asks for it, even if it is written about in another language only.
        if not (followed or languages.is_chosen):
            followed = self._suited(self._followed, languages.or_any())
        untried = self._suited(self._untried, languages)
        reserved = [Pick(post, 0.0, FOLLOWED) for post in followed]
        reserved += [Pick(post, 0.0, UNTRIED) for post in untried]
        if setbacks:
            # An ignored post loses its reserved slot, but stays in the list.
            listed = {pick.post for pick in ranked}
            only_reserved = {pick.post: pick for pick in reserved if pick.post not in listed}
            ranked = moved_back(ranked, setbacks)
            ranked += [pick for post, pick in only_reserved.items() if post in setbacks]
            reserved = [pick for pick in reserved if pick.post not in setbacks]
        lay_out = partial(
            arrange,
            origins=self._origins,
            limit=limit,
            followed=[pick for pick in reserved if pick.reason == FOLLOWED],
            untried=[pick for pick in reserved if pick.reason == UNTRIED],
            is_newcomer=len(self._reader.history.posts) < _NEWCOMER_BELOW_POSTS,
        )
        laid, overran = lay_out(ranked)
        if overran and (others := self._hot(limit, languages, [], overran)):
            laid, _ = lay_out(ranked + others)
        return self._with_other_languages(laid, limit)

    def _suited(self, posts: Iterable[int], languages: Languages) -> list[int]:
        origins = self._origins
        return [post for post in posts if post in origins and origins[post].suits(languages)]

    def _ranked(self, limit: int, languages: Languages, but: Sequence[Pick] = ()) -> list[Pick]:
        """The picks that suit, and enough of the hot list to reach the limit."""
        suited = set(self._suited(self._origins, languages)) - {pick.post for pick in but}
        kept = [pick for pick in self._picks if pick.post in suited]
        return kept + self._hot(limit - len(kept), languages, [*but, *kept])

    def _with_other_languages(self, laid: list[Pick], limit: int) -> list[Pick]:
        languages, room = self._reader.languages, limit - len(laid)
        if not room or languages.wanted is None or languages.is_firm:
            return laid
        others = self._ranked(room, languages.or_any(), laid)[:room]
        return laid + [pick._replace(score=0.0) for pick in others]

    def _hot(
        self,
        count: int,
        languages: Languages,
        but: Sequence[Pick],
        but_authors: Collection[int] = (),
    ) -> list[Pick]:
        if count <= 0:
            return []
        but_posts = [*self._leave_out, *(pick.post for pick in but)]
        found = self._reader.offer.hottest(count, languages, but_posts, but_authors)
        self._origins |= found
        return [Pick(post, 0.0, HOT) for post in found]
