"""The posts as the index sees them.

Hidden posts are indexed too, since a post can become visible without being changed.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache as once
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.cache import cache
from django.db.models import CharField, Count, FloatField, Max, Sum
from django.db.models.functions import Cast, Substr

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Post, Tag
from blogrec.core import markdown
from blogrec.core.bulk import batches, fetch_rows
from search.models import DictionaryWord

if TYPE_CHECKING:
    from hadoop.text.terms import Document

_POSTS_AT_ONCE = 200
# Names are read again only after this many times the time it took to read them.
_NAMES_REST = 200


def digest(facts: Any) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=16).hexdigest()


def dictionary_words() -> list[str]:
    return sorted(DictionaryWord.objects.values_list("text", flat=True))


def analyzer_version(dictionary: list[str]) -> str:
    return digest([_analyzer_code(), dictionary])


@once
def _analyzer_code() -> str:
    from importlib.metadata import version

    files = sorted((settings.CODE_ROOT / "hadoop/text").glob("*.py"))
    # With the layout of the rows, since a large site's index outlives many runs.
    files.append(settings.CODE_ROOT / "hadoop/kernels/postings.py")
    libraries = map(version, ["jieba", "opencc", "pystemmer", "rjieba"])
    return digest([*(file.read_bytes() for file in files), *libraries])


def fingerprint() -> str:
    """Changes with any post. A latest time alone would miss a change that commits late."""
    seconds = Cast(Substr(Cast("updated_at", CharField()), 18), FloatField())
    posts = Post.objects.aggregate(Count("pk"), Sum("pk"), Max("updated_at"), seconds=Sum(seconds))
    # Rendering a post again changes its words but not its date.
    outdated = Post.objects.filter(renderer__lt=markdown.VERSION).count()
    return digest([posts, markdown.VERSION, outdated, _names_digest()])


def _names_digest() -> str:
    """Renaming a tag, a category or an author touches no post."""
    if not (found := cache.get("search-names")):
        started = time.perf_counter()
        found = digest([_label_names(Tag), _label_names(Category), _author_names()])
        if rest := int((time.perf_counter() - started) * _NAMES_REST / 5) * 5:
            cache.set("search-names", found, min(rest, 60))
    return found


def _label_names(model: type[Tag | Category]) -> dict[int, str]:
    return dict(fetch_rows(model.objects.order_by("pk").values_list("pk", "name")))


def _author_names() -> dict[int, list[str]]:
    authors = User.objects.filter(pk__in=Post.objects.values("author")).order_by("pk")
    rows = fetch_rows(authors.values_list("pk", "username", "nickname"))
    return {pk: names for pk, *names in rows}


class Snapshot:
    """Every post's stamp, which differs for each version of it.

    Text is read after the stamps, so a post edited in between is only indexed once more.
    """

    def __init__(self) -> None:
        posts = Post.objects.order_by().values_list("updated_at", "pk", "category", "author")
        rows = sorted(fetch_rows(posts), reverse=True)
        renderers = dict(fetch_rows(Post.objects.order_by().values_list("pk", "renderer")))
        tags, categories, authors = _label_names(Tag), _label_names(Category), _author_names()
        self._labels: dict[int, list[str]] = defaultdict(list)
        for post, tag in fetch_rows(Post.tags.through.objects.values_list("post", "tag")):
            self._labels[post].append(tags.get(tag, ""))
        # The last changed first.
        self.stamps: dict[int, int] = {}
        for updated_at, post, category, author in rows:
            labels = self._labels[post]
            labels.sort()
            labels += [categories.get(category, ""), *authors.get(author, [])]
            version = f"{updated_at} {renderers.get(post)}"
            stamp = hashlib.blake2b("\0".join([version, *labels]).encode(), digest_size=7)
            self.stamps[post] = int.from_bytes(stamp.digest())

    def documents(self, posts: Iterable[int]) -> Iterator["Document"]:
        from hadoop.text.terms import Document

        texts = Post.objects.order_by().values_list("pk", "title", "html", "summary")
        for ids in batches(posts, _POSTS_AT_ONCE):
            found = {row[0]: row for row in fetch_rows(texts.filter(pk__in=ids))}
            for post, title, html, summary in (found[post] for post in ids if post in found):
                yield Document(post, title, self._labels[post], html, summary)
