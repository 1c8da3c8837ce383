"""What pages, the API and commands show a reader. They all come through `rank`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.behavior.models import Kind
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.blog.queries import hottest_ids
from blogrec.core.queries import live_run
from recommend.item_cf import ItemCF

LIST_LENGTH = 100
RELATED_LENGTH = 5

_REASONS = {
    "favorited": _("Because you favorited “%(title)s”"),
    "liked": _("Because you liked “%(title)s”"),
    "taste": _("Readers with your taste liked this"),
    "related": _("Readers of this post also liked"),
    "hot": _("Popular right now"),
}

Ranking = list[tuple[int, float]]


@dataclass(frozen=True)
class Suggestion:
    post: Post
    score: float
    reason_code: str
    because_of: str = ""

    @property
    def reason(self) -> str:
        return _REASONS[self.reason_code] % {"title": Truncator(self.because_of).chars(60)}


def rank(reader: Reader, limit: int, scorer: ItemCF | None = None) -> Ranking:
    """Post ids and scores, best first. Posts that only fill up the list score 0."""
    scorer = scorer or ItemCF(live_run("recommend"))
    return _allowed_and_filled(reader, scorer.for_reader(reader), limit)


class Suggestions(Sequence[Suggestion]):
    """A ranking whose posts and reasons are fetched only for the slice that is shown."""

    def __init__(self, reader: Reader, ranking: Ranking, scorer: ItemCF) -> None:
        self._reader, self._ranking, self._scorer = reader, ranking, scorer

    def __len__(self) -> int:
        return len(self._ranking)

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self[:])

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[:][index]
        ranking = self._ranking[index]
        causes = self._scorer.causes(self._reader, [post for post, score in ranking if score])
        wanted = [post for post, _ in ranking] + [post for post, _ in causes.values()]
        posts = Post.objects.visible_to(self._reader.viewer).as_cards().in_bulk(wanted)
        shown = []
        for post_id, score in ranking:
            if post_id not in posts:
                continue
            cause, kind = causes.get(post_id, (0, 0))
            if cause in posts:
                code = "favorited" if kind == Kind.FAVORITE else "liked"
                shown.append(Suggestion(posts[post_id], score, code, posts[cause].title))
            else:
                shown.append(Suggestion(posts[post_id], score, "taste" if score else "hot"))
        return shown


def suggestions_for(reader: Reader) -> Suggestions:
    scorer = ItemCF(live_run("recommend"))
    return Suggestions(reader, rank(reader, LIST_LENGTH, scorer), scorer)


def related_posts(reader: Reader, post: Post) -> list[Suggestion]:
    scored = ItemCF(live_run("recommend")).like_post(post.pk)
    ranking = _allowed_and_filled(reader, scored, RELATED_LENGTH, leave_out=[post.pk])
    posts = Post.objects.as_cards().in_bulk([post_id for post_id, _ in ranking])
    return [
        Suggestion(posts[post_id], score, "related" if score else "hot")
        for post_id, score in ranking
        if post_id in posts
    ]


def _allowed_and_filled(
    reader: Reader, scored: Ranking, limit: int, leave_out: Sequence[int] = ()
) -> Ranking:
    allowed = Post.objects.visible_to(reader.viewer).exclude(pk__in=leave_out)
    allowed = allowed.exclude(pk__in=reader.events().values("post_id"))
    if reader.viewer.is_authenticated:
        allowed = allowed.exclude(author=reader.viewer.pk)
    kept = set(allowed.filter(pk__in=[post for post, _ in scored]).values_list("pk", flat=True))
    ranking = [(post, score) for post, score in scored if post in kept][:limit]
    if missing := limit - len(ranking):
        ranking += [(post, 0.0) for post in hottest_ids(allowed.exclude(pk__in=kept), missing)]
    return ranking
