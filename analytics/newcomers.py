"""The index of first sightings: a few sorted files, each in the workspace of the run that made it.

A run adds one, and merges it with those no larger than twice its size. So a run's work follows
its own newcomers, and there are never more files than the logarithm of all visitors.
"""

from pathlib import Path

import numpy as np

from analytics.models import JOB
from blogrec.core.models import Run
from blogrec.core.registry import Workspace
from hadoop.kernels import first_seen


def _path(run_id: int) -> Path:
    return Workspace.of(JOB, run_id).root / "first-seen.npy"


def segment_ids(run: Run | None) -> list[int]:
    return run.details["segments"] if run else []


def is_intact(run: Run | None) -> bool:
    return all(_path(run_id).exists() for run_id in segment_ids(run))


def open_segments(run: Run | None) -> list[np.ndarray]:
    return [np.load(_path(run_id), mmap_mode="r") for run_id in segment_ids(run)]


def add_segment(run: Run, earlier: Run | None, sightings: np.ndarray) -> list[int]:
    """Gives the run's `segments`."""
    ids, segments = list(segment_ids(earlier)), open_segments(earlier)
    if not sightings.size:
        return ids
    while segments and segments[-1].size <= 2 * sightings.size:
        ids.pop()
        sightings = first_seen.earliest([segments.pop(), sightings])
    np.save(_path(run.pk), np.ascontiguousarray(sightings))
    return [*ids, run.pk]
