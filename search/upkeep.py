"""Sparing a large site a rebuild, while few enough posts have changed for the delta to hold."""

from datetime import timedelta

from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.core.models import JobState
from blogrec.meaning import vectors
from search import delta, source
from search.models import JOB_NAME, ChangedPost, Index

# Up to here a rebuild takes a second or two.
_FEW_POSTS = 1000
# Every search reads the whole delta.
_MOST_CHANGED, _MOST_CHANGED_SHARE = 200, 0.02
_LONGEST_WAIT = timedelta(days=1)
_ROUNDS = 3


def index_kept_current() -> Index | None:
    """The live index, with its delta caught up. None if it is time to rebuild."""
    state = JobState.objects.filter(name=JOB_NAME, problem="").first()
    run = state.live_run if state else None
    index = Index.objects.filter(run=run.pk, post_count__gt=_FEW_POSTS).first() if run else None
    if not (run and index and index.analyzer == source.analyzer_version(source.dictionary_words())):
        return None
    embedded_then = vectors.Stamp(*run.details["vectors"])
    if embedded_then.version != vectors.stamp().version:
        return None
    delta.catch_up(index, _ROUNDS)
    changed = set(ChangedPost.objects.filter(run_id=run.pk).values_list("post_id", flat=True))
    changed.update(vectors.changed_since(embedded_then) if embedded_then.version else ())
    deleted = index.post_count - Post.objects.filter(pk__lte=index.last_post).count()
    is_recent = timezone.now() - run.started_at < _LONGEST_WAIT
    room = min(_MOST_CHANGED, _MOST_CHANGED_SHARE * index.post_count) if is_recent else 0
    return index if index.caught_up_with and len(changed) + abs(deleted) <= room else None
