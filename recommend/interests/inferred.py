"""What steers a user's suggestions, from the very history that the ranker reads."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Category, Post, Tag
from recommend.history import history_of
from recommend.reasons import ACTS

MOST_OF_A_KIND = 12
_ACT_LABELS = {
    "wrote": _("You wrote it"),
    "read": _("You opened it"),
    "finished": _("You read it to the end"),
    "liked": _("You liked it"),
    "favorited": _("You favorited it"),
    "commented": _("You commented on it"),
}
Target = Category | Tag | User | Post


@dataclass(frozen=True)
class Source:
    post: Post
    act: str
    weight: float

    @property
    def label(self) -> str:
        return str(_ACT_LABELS[self.act])


@dataclass(frozen=True)
class Interest:
    kind: str
    target: Target
    # Of the whole history's weight.
    share: float
    # Weightiest first.
    posts: list[Post]

    @property
    def name(self) -> str:
        return name_of(self.target)


@dataclass(frozen=True)
class Inferred:
    topics: list[Interest]
    authors: list[Interest]
    # Latest first.
    sources: list[Source]


def inferred_for(user: User) -> Inferred:
    history = history_of(Reader(user))
    ids = history.posts.tolist()
    posts = Post.objects.visible_to(user).as_cards().in_bulk(ids)
    acts = zip(ids, history.kinds.tolist(), history.weights.tolist(), strict=True)
    finished = set(
        user.event_set.filter(post__in=ids, finished=True).values_list("post", flat=True)
    )
    sources = [
        Source(posts[post], "finished" if act == "read" and post in finished else act, weight)
        for post, kind, weight in acts
        if post in posts
        for act in [ACTS[kind]]
    ]
    topics = [("tag", tag, one) for one in sources for tag in one.post.tags.all()]
    categories = [("category", one.post.category, one) for one in sources if one.post.category]
    authors = [
        ("author", author, one) for one in sources if (author := one.post.author) and author != user
    ]
    total = sum(one.weight for one in sources)
    return Inferred(_strongest([*categories, *topics], total), _strongest(authors, total), sources)


def name_of(target: Target) -> str:
    if isinstance(target, Post):
        return target.title
    return target.display_name if isinstance(target, User) else target.name


def _strongest(links: Iterable[tuple[str, Target, Source]], total: float) -> list[Interest]:
    grouped = defaultdict(list)
    for kind, target, source in sorted(links, key=lambda link: -link[2].weight):
        grouped[kind, target].append(source)
    interests = [
        Interest(kind, target, sum(one.weight for one in own) / total, [one.post for one in own])
        for (kind, target), own in grouped.items()
    ]
    return sorted(interests, key=lambda one: -one.share)[:MOST_OF_A_KIND]
