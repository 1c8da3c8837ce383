"""When each visitor and address was first seen.

Sightings are two rows: sorted keys, and for each key its earliest hour, numbered as
`day.toordinal() * MOST_HOURS + hour`.
"""

from collections.abc import Sequence

import numpy as np

from hadoop.kernels.tally import starts

NEVER = np.iinfo(np.int64).max
NONE = np.empty((2, 0), np.int64)


def earliest(sightings: Sequence[np.ndarray]) -> np.ndarray:
    keys, hours = np.concatenate([NONE, *sightings], axis=1)
    if not len(keys):
        return NONE
    order = np.argsort(keys)
    firsts = np.flatnonzero(starts(keys[order]))
    return np.stack([keys[order[firsts]], np.minimum.reduceat(hours[order], firsts)])


def known_hours(keys: np.ndarray, segments: Sequence[np.ndarray]) -> np.ndarray:
    """Each key's earliest hour in any segment, or NEVER. Segments are searched, not read."""
    known = np.full(len(keys), NEVER)
    for their_keys, their_hours in segments:
        if len(their_keys):
            places = np.searchsorted(their_keys, keys).clip(max=len(their_keys) - 1)
            known = np.minimum(
                known, np.where(their_keys[places] == keys, their_hours[places], NEVER)
            )
    return known


def corrections(
    sightings: np.ndarray, segments: Sequence[np.ndarray]
) -> tuple[np.ndarray, dict[int, int]]:
    """The sightings that are earlier than any known, and the newcomers each hour gains or loses."""
    known = known_hours(sightings[0], segments)
    is_earlier = sightings[1] < known
    changes: dict[int, int] = {}
    for sign, hours in [(1, sightings[1, is_earlier]), (-1, known[is_earlier & (known != NEVER)])]:
        for hour, count in zip(*np.unique(hours, return_counts=True), strict=True):
            changes[int(hour)] = changes.get(int(hour), 0) + sign * int(count)
    return sightings[:, is_earlier], changes
