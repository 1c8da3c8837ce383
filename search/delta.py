"""Keeping search current between runs: the terms of each post changed since the index read it."""

import struct
from collections.abc import Iterable, Iterator

from django.db import transaction

from blogrec.core.actions import request_run
from blogrec.core.bulk import batches
from blogrec.core.models import JobState, Run
from search import source
from search.models import JOB_NAME, NO_RUN, ChangedPost, Index, new_token

# Past the first, a rebuild is asked for. Past the second, the older changes wait for it.
REBUILD_PAST, MOST_POSTS = 500, 2000
# Characters analyzed in one go, about a second's work.
_ROUND_LENGTH = 1_000_000
# Bounded, since on a busy site there is always one more edit.
ROUNDS_TO_CATCH_UP = 30


def refresh(rounds: int = 1) -> None:
    """Bring the live index's delta closer to the posts, the last changed first."""
    run = JobState.objects.filter(name=JOB_NAME).values_list("live_run", flat=True).first()
    words = source.dictionary_words()
    analyzer = source.analyzer_version(words)
    index, _ = Index.objects.defer("dictionary", "stamps").get_or_create(
        run=run or NO_RUN, defaults={"analyzer": analyzer, "dictionary": words}
    )
    if index.analyzer != analyzer:
        _request_rebuild(analyzer)
    catch_up(index, rounds)


def catch_up(index: Index, rounds: int = ROUNDS_TO_CATCH_UP) -> None:
    for _ in range(rounds):
        if not _take_a_round(index):
            break


def _request_rebuild(analyzer: str) -> None:
    """Once: a run that fails is retried on the schedule, not every five seconds."""
    last = Run.objects.filter(job=JOB_NAME).values_list("state", "details").first()
    if not last or (last[0] != Run.State.RUNNING and last[1].get("analyzer", analyzer) != analyzer):
        request_run(JOB_NAME)


def _take_a_round(index: Index) -> bool:
    """Says whether another is needed."""
    fingerprint = source.fingerprint()
    if fingerprint == index.caught_up_with:
        return False
    snapshot = source.Snapshot()
    indexed = dict(struct.iter_unpack("<qq", index.stamps))
    rows = ChangedPost.objects.filter(run_id=index.run)
    stored = dict(rows.values_list("post_id", "stamp"))
    changed = [post for post, stamp in snapshot.stamps.items() if indexed.get(post) != stamp]
    if len(changed) > REBUILD_PAST:
        request_run(JOB_NAME)
    waiting = [post for post in changed[:MOST_POSTS] if stored.get(post) != snapshot.stamps[post]]
    fresh = list(_analyzed(index, snapshot, waiting))
    unfinished = len(fresh) < len(waiting)
    dropped = (stored.keys() - set(changed)) | {row.post_id for row in fresh}

    revision = new_token() if dropped else index.revision
    caught_up_with = "" if unfinished else fingerprint
    with transaction.atomic():
        # Of two rounds at once only one may write, or the slower could store the older text.
        unchanged = Index.objects.filter(run=index.run, revision=index.revision)
        if not unchanged.update(revision=revision, caught_up_with=caught_up_with):
            return False
        for posts in batches(dropped):
            rows.filter(post_id__in=posts).delete()
        ChangedPost.objects.bulk_create(fresh, batch_size=20)
    index.revision, index.caught_up_with = revision, caught_up_with
    return unfinished


def _analyzed(
    index: Index, snapshot: source.Snapshot, posts: Iterable[int]
) -> Iterator[ChangedPost]:
    from hadoop.text.dictionary import Dictionary
    from hadoop.text.terms import count_terms

    dictionary, length = Dictionary(index.dictionary), 0
    for document in snapshot.documents(posts):
        terms = count_terms([document], dictionary)
        yield ChangedPost(
            run_id=index.run,
            post_id=document.post,
            stamp=snapshot.stamps[document.post],
            length=int(terms.lengths[0]),
            keys=terms.keys.astype("<u8").tobytes(),
            counts=terms.counts.tobytes(),
            spellings=terms.spellings,
        )
        if (length := length + len(document.html)) > _ROUND_LENGTH:
            return
