"""What pages and the API show a reader: rankings, filtered again, with posts and reasons."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache

from blogrec.accounts.models import User, Viewer
from blogrec.behavior.readers import Reader
from blogrec.blog.loading import load_posts
from blogrec.blog.models import Post
from hadoop.ranking.picks import FOLLOWED, Pick
from recommend import shown
from recommend.eligible import eligible_headlines, visible_titles
from recommend.experiments import votes
from recommend.experiments.mixing import interleaved
from recommend.models import SlotTally
from recommend.ranker import Ranker, versions_of
from recommend.reasons import Suggestion, reason_for

LIST_LENGTH = 100
GROUP_LENGTH = 5
_PAGING_SECONDS = 3600
_ANONYMOUS = "anonymous"

Place = SlotTally.Place
_Placed = list[tuple[Pick, str, int]]


class Suggestions(Sequence[Suggestion]):
    """A ranking whose posts and reasons are fetched only for the slice that is shown."""

    def __init__(
        self, ranker: Ranker, picks: list[Pick], *, as_cards: bool, shown_to: Viewer | None = None
    ) -> None:
        self.ranker, self._placed = ranker, _placed(picks, Place.FOR_YOU)
        self._as_cards, self._shown_to = as_cards, shown_to

    def __len__(self) -> int:
        return len(self._placed)

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self[:])

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[:][index]
        return _shown(self.ranker, self._placed[index], self._as_cards, self._shown_to)


def suggestions_for(
    reader: Reader, *, continuing: bool = False, as_cards: bool = False
) -> Suggestions:
    """With `continuing`, the list that the first page came from, so pages never overlap.

    Without `as_cards`, only the posts' titles, addresses and counts are loaded.
    """
    ranker, keys = Ranker(reader), _paging_keys(reader)
    kept = next(filter(None, map(cache.get, keys)), None) if continuing else None
    picks = [Pick(*row) for row in kept] if kept else []
    if not kept:
        picks = interleaved(ranker, LIST_LENGTH) or ranker.for_reader(LIST_LENGTH)
        cache.set(keys[0], [tuple(pick) for pick in picks], _PAGING_SECONDS)
    return Suggestions(ranker, picks, as_cards=as_cards)


def start_anew(reader: Reader) -> None:
    """After they changed what steers it, not even a later page continues their last list."""
    if reader.key:
        cache.delete(_paging_keys(reader)[0])


def _paging_keys(reader: Reader) -> list[str]:
    name = reader.key or _ANONYMOUS
    # A guest gets a name only with their first read, which may come between two pages.
    return [f"picks:{one}" for one in ([name] if reader.viewer.pk else [name, _ANONYMOUS])]


def public_suggestions_for(user: User) -> Suggestions:
    """For another system to show. Neither a post nor a reason tells of what only the user sees."""
    ranker, guest = Ranker(Reader(user)), AnonymousUser()
    picks = ranker.for_reader(LIST_LENGTH)
    public = visible_titles(guest, [pick.post for pick in picks])
    picks = [pick for pick in picks if pick.post in public]
    return Suggestions(ranker, picks, as_cards=True, shown_to=guest)


def related_posts(reader: Reader, post: Post, *, as_cards: bool = False) -> list[Suggestion]:
    """Up to five posts like this one, then five others for the reader."""
    ranker = Ranker(reader)
    similar = ranker.like_post(post, GROUP_LENGTH)
    taken = [*versions_of(post), *(pick.post for pick in similar)]
    personal = ranker.for_reader(GROUP_LENGTH, taken, reading=post.language)
    placed = _placed(similar, Place.SIMILAR) + _placed(personal, Place.PERSONAL)
    return _shown(ranker, placed, as_cards)


def note_shown(reader: Reader, suggestions: Sequence[Suggestion]) -> None:
    """What is like the open post is the same for everyone, so it is not noted."""
    shown.note(reader, [one.post.pk for one in suggestions if one.place != Place.SIMILAR])
    votes.note(reader, suggestions)


def headlines(ranker: Ranker, picks: list[Pick], place: Place) -> list[Suggestion]:
    return _shown(ranker, _placed(picks, place), as_cards=False)


def _placed(picks: list[Pick], place: Place) -> _Placed:
    return [(pick, place.value, slot) for slot, pick in enumerate(picks, 1)]


def _shown(
    ranker: Ranker, placed: _Placed, as_cards: bool, shown_to: Viewer | None = None
) -> list[Suggestion]:
    picks = ranker.explained([pick for pick, _, _ in placed])
    posts = eligible_headlines(ranker.reader, [pick.post for pick in picks])
    # Naming what is followed takes a post's labels and author.
    whole = [
        one.post for one in picks if one.post in posts and (as_cards or one.reason == FOLLOWED)
    ]
    posts |= load_posts(whole)
    viewer = shown_to or ranker.reader.viewer
    causes = visible_titles(viewer, {pick.cause for pick in picks if pick.cause})
    follows = ranker.offer.follows if any(pick.reason == FOLLOWED for pick in picks) else {}
    trends = ranker.results.model.trends
    return [
        Suggestion(post, pick.score, *reason, place, slot, pick.experiment, pick.team)
        for pick, (_, place, slot) in zip(picks, placed, strict=True)
        if (post := posts.get(pick.post))
        for reason in [reason_for(pick, post, causes.get(pick.cause), follows, trends)]
    ]
