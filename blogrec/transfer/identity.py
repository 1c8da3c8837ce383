"""Finding the stored post that a record describes. In doubt there is none: nothing is lost so."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from rapidfuzz import fuzz

from blogrec.blog.models import Post
from blogrec.transfer import sources
from blogrec.transfer.models import ImportedPost
from blogrec.transfer.records import PostRecord, digest

_COMPARED_CHARACTERS = 5000
# Shorter texts resemble each other by chance.
_TELLING_LENGTH = 200


@dataclass
class Stored:
    post: Post
    origin: ImportedPost | None

    @property
    def owner(self) -> str:
        return self.post.author.username if self.post.author else ""

    @property
    def is_placeholder(self) -> bool:
        """Made by an import of events, to be filled later."""
        post = self.post
        return not (self.origin or post.body or post.author_id) and post.title == post.key


class Matcher:
    """Serves one import, and learns along the way which earlier imports were of the same blog."""

    def __init__(self) -> None:
        # By source: the files that are like its posts of the same name, less those that are not.
        self._likeness: Counter[str] = Counter()
        self._matched: set[int] = set()
        self._new_keys: set[str] = set()
        self._namesakes: defaultdict[str, list[Stored]] = defaultdict(list)

    def match(self, records: list[PostRecord]) -> list[Stored | None]:
        self._namesakes = _namesakes(
            [name for one in records for name in (one.key, one.former_key) if name]
        )
        for record in records:
            former = self._namesakes.get(record.former_key, [])
            self._namesakes[record.key] += [
                one for one in former if one.origin and not one.origin.source
            ]
            for stored in self._namesakes.get(record.key, []):
                if stored.origin and stored.origin.source != record.source:
                    self._likeness[stored.origin.source] += 1 if _is_alike(record, stored) else -1
        return [self._find(record) for record in records]

    def free_key(self, record: PostRecord) -> str:
        """For a new post of the last batch: its own name, unless another post has that."""
        key, namesakes = record.key, self._namesakes.get(record.key, [])
        taken = {stored.post.key for stored in namesakes}
        while key in taken or key in self._new_keys:
            key = f"{record.key[:240]}~{digest(record.source, key)[:8]}"
        self._new_keys.add(key)
        return key

    def _find(self, record: PostRecord) -> Stored | None:
        free = [s for s in self._namesakes.get(record.key, []) if s.post.pk not in self._matched]
        free.sort(key=lambda stored: _rank(record, stored))
        if found := next((stored for stored in free if self._is_same(record, stored)), None):
            self._matched.add(found.post.pk)
        return found

    def _is_same(self, record: PostRecord, stored: Stored) -> bool:
        origin = stored.origin
        if stored.is_placeholder:
            return True
        # The first release noted no sources. Its ids from JSON Lines and WordPress are their own.
        is_own_id = not (record.key_is_path or record.is_export)
        if origin and (origin.source == record.source or (is_own_id and not origin.source)):
            if sources.is_certain(record.source) and not record.is_export:
                return True
            return not _is_unrelated(record, stored)
        if _is_alike(record, stored):
            return True
        if not origin or not record.key_is_path or _are_distinct(record, origin):
            return False
        return self._likeness[origin.source] > 0 and not _is_unrelated(record, stored)


def _namesakes(names: list[str]) -> defaultdict[str, list[Stored]]:
    ids = {*ImportedPost.objects.filter(name__in=names).values_list("pk", flat=True)}
    ids.update(Post.objects.filter(key__in=names).values_list("pk", flat=True))
    origins = ImportedPost.objects.in_bulk(ids)
    posts = Post.objects.select_related("author", "category").prefetch_related("tags")
    found = defaultdict(list)
    for pk, post in sorted(posts.in_bulk(ids).items()):
        origin = origins.get(pk)
        for name in {post.key, origin.name if origin else post.key}:
            found[name].append(Stored(post, origin))
    return found


def _rank(record: PostRecord, stored: Stored) -> tuple[bool, bool]:
    if not (origin := stored.origin):
        return True, True
    return origin.source != record.source, origin.content_digest != record.content_digest()


def _are_distinct(record: PostRecord, origin: ImportedPost) -> bool:
    return sources.is_certain(record.source) and sources.is_certain(origin.source)


def _has_another_author(record: PostRecord, stored: Stored) -> bool:
    names = {stored.owner, stored.origin.author if stored.origin else ""} - {""}
    return bool(record.author and names and record.author.username not in names)


def _is_unrelated(record: PostRecord, stored: Stored) -> bool:
    """Too different to be an edit."""
    post = stored.post
    if stored.origin and stored.origin.content_digest == record.content_digest():
        return False
    differs = [
        record.title != post.title,
        record.date != post.published_at,
        record.body != post.body,
    ]
    return any(differs) if _has_another_author(record, stored) else all(differs)


def _is_alike(record: PostRecord, stored: Stored) -> bool:
    """Whether the two show by themselves that they are one post, whatever their sources."""
    post, origin = stored.post, stored.origin
    if origin and origin.content_digest == record.content_digest():
        return True
    is_dated_alike = bool(record.date) and record.date == post.published_at
    # No two posts were published, or last saved, in one microsecond.
    times = [(record.date, post.published_at), (record.changed_at, post.updated_at)]
    if record.is_export and any(one and one.microsecond and one == other for one, other in times):
        return True
    if _has_another_author(record, stored):
        return False
    if (record.title, record.body) == (post.title, post.body):
        return True
    if record.is_export and post.revisions.filter(title=record.title, body=record.body).exists():
        return True
    if record.title != post.title or not origin or _are_distinct(record, origin):
        return False
    # An upload has a new path each time, but may keep its name.
    names = {source.rpartition("/")[2] for source in (record.source, origin.source) if source}
    if is_dated_alike and len(names) == 1:
        return True
    texts = [text[:_COMPARED_CHARACTERS] for text in (record.body, post.body)]
    is_long = len(record.body) >= _TELLING_LENGTH
    return is_long and record.date == post.published_at and fuzz.ratio(*texts) >= 90
