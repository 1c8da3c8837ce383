"""One run's share of the backlog: its export, and the load of its vectors."""

import base64
import os
from datetime import datetime
from pathlib import Path

import orjson
from django.conf import settings

from blogrec.blog.models import Post
from blogrec.core.bulk import batches, fetch_rows
from blogrec.core.models import Run
from blogrec.core.registry import Plan, Stage, Workspace
from blogrec.meaning import backlog, text_model
from blogrec.meaning.models import PostVectors
from hadoop.meaning.encoder import Embedded
from hadoop.meaning.passages import MOST_PASSAGES
from hadoop.parts import read_parts

STAGE = "vectors"
_SOURCES_FILE = "sources.json"
# Near enough in both languages.
_BYTES_PER_PASSAGE = 450
# Fewer are not worth loading the model in one more task.
_LEAST_PASSAGES_PER_TASK = 40
_MOST_LOCAL_TASKS = 8
_MOST_POSTS_READ = 20_000
_POSTS_PER_TRANSACTION = 200


def plan_slice(run: Run, workspace: Workspace) -> Plan:
    if not (model := text_model.installed()):
        return Plan([], 0, fingerprint="no model")
    if run.forced:
        _mark_for_redo()
    tasks, room = _capacity()
    waiting = _newest_first(set(backlog.waiting(model.version)))
    sources, lines, size, read = [], [], 0, 0
    for source, text in backlog.texts(model.version, waiting[:_MOST_POSTS_READ]):
        read += 1
        if text is not None:
            sources.append(source)
            lines.append(orjson.dumps([source.post, text]) + b"\n")
            size += min(len(lines[-1]) // _BYTES_PER_PASSAGE + 1, MOST_PASSAGES)
            if size >= room:
                break
    (workspace.input / _SOURCES_FILE).write_bytes(orjson.dumps([*map(tuple, sources)]))
    tasks = min(tasks, len(lines), size // _LEAST_PASSAGES_PER_TASK + 1)
    stage = Stage(
        STAGE,
        "hadoop.post_vectors:PostVectors",
        _write_shards(workspace.input, lines, tasks),
        shipped={"model": model.folder},
        whole_files=True,
        low_priority=True,
    )
    details = {"model": model.name, "version": model.version}
    # With posts to embed a run is never skipped, though it may be like the last.
    fingerprint = f"{model.version} {run.pk if waiting else ''}"
    return Plan([stage] if lines else [], len(lines), details, fingerprint, len(waiting) - read)


def load_slice(run: Run, workspace: Workspace) -> int:
    if not run.records_in or run.details["version"] != text_model.version():
        return 0
    sources = {
        post: backlog.Source(post, datetime.fromisoformat(updated_at), *rest)
        for post, updated_at, *rest in orjson.loads((workspace.input / _SOURCES_FILE).read_bytes())
    }
    results = (
        (sources[post], Embedded(*map(base64.b64decode, parts)))
        for post, parts in read_parts(workspace.output(STAGE))
    )
    blocks = batches(results, _POSTS_PER_TRANSACTION)
    return sum(backlog.store(run.details["version"], block) for block in blocks)


def _newest_first(posts: set[int]) -> list[int]:
    """By date of publication, since an import saves all its posts at once."""
    everything = fetch_rows(Post.objects.newest_first().values_list("pk")) if posts else []
    return [post for (post,) in everything if post in posts]


def _capacity() -> tuple[int, int]:
    """How many tasks a run has, and how many passages in all."""
    if settings.JOB_RUNNER == "hadoop":
        # Starting a job there takes as long as a whole slice does here.
        return settings.HADOOP_REDUCERS, settings.HADOOP_REDUCERS * settings.MEANING_SLICE * 10
    tasks = min(os.cpu_count() or 1, _MOST_LOCAL_TASKS)
    return tasks, tasks * settings.MEANING_SLICE


def _mark_for_redo() -> None:
    for ids in batches(list(PostVectors.objects.values_list("pk", flat=True))):
        PostVectors.objects.filter(pk__in=ids).update(redo=True)


def _write_shards(folder: Path, lines: list[bytes], count: int) -> list[Path]:
    """Dealt out by length, so that the tasks end together."""
    by_length = sorted(lines, key=len)
    shards = [folder / f"posts-{number:05}.jsonl" for number in range(count)]
    for number, shard in enumerate(shards):
        shard.write_bytes(b"".join(by_length[number::count]))
    return shards
