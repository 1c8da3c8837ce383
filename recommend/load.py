"""Part files into tables and model files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from blogrec.core.bulk import batches, insert_in_short_transactions
from blogrec.core.models import Run
from blogrec.core.progress import progress
from blogrec.core.registry import Workspace
from hadoop.blocks import Block
from hadoop.kernels.als import AlsSettings
from hadoop.parts import read_parts
from hadoop.ranking.learned import Learned
from recommend import latest, model_files
from recommend.models import NeighborList, UserList
from recommend.packing import join_lists, pack
from recommend.parts import parts_in_use, parts_of

Records = Iterable[tuple[Any, Any]]


def load_parts(run: Run, workspace: Workspace) -> int:
    def records(stage: str) -> Records:
        return progress(read_parts(workspace.output(stage)), f"Loading {stage}", unit="record")

    parts, count = parts_of(run), 0
    for name in parts_in_use(run):
        if parts[name].run != run.pk or name in run.details["updated"]:
            continue
        if name == "item-cf":
            count += _neighbors(run, name, records("neighbors")) + _lists(run, records("lists"))
        elif name in ("rp3", "co-readers"):
            count += _neighbors(run, name, records(name))
        else:
            count += _LOADERS[name](run, records(name))
    return count


def _neighbors(run: Run, method: str, records: Records) -> int:
    shared = {"run_id": run.pk, "method": method}
    return insert_in_short_transactions(
        NeighborList, ["post_id", "packed"], _packed(records), shared
    )


def _lists(run: Run, records: Records) -> int:
    groups: defaultdict[int, list[bytes]] = defaultdict(lambda: [b""] * UserList.USERS_A_ROW)
    for user, packed in _packed(records):
        place = user % UserList.USERS_A_ROW
        groups[user - place][place] = packed
    rows = ((first, *join_lists(lists)) for first, lists in sorted(groups.items()))
    # These rows are long, so fewer of them make a short transaction.
    for batch in batches(rows, 100):
        insert_in_short_transactions(
            UserList, ["first_user", "packed", "ends"], batch, {"run_id": run.pk}
        )
    return sum(len(lists) - lists.count(b"") for lists in groups.values())


def _packed(records: Records) -> Iterator[tuple[int, bytes]]:
    return ((key, pack(row["posts"], row["scores"])) for key, row in records if row["posts"])


def _content(run: Run, records: Records) -> int:
    vectors = _Columns(post="i4", term="u4", weight="f4")
    known = _Columns(known_term="u4", known_posts="i4")

    def posts() -> Records:
        for key, row in records:
            if key < 0:
                known.add(row["terms"], row["counts"])
            else:
                vectors.add([key] * len(row["terms"]), row["terms"], row["weights"])
                yield key, row

    count = _neighbors(run, "content", posts())
    model_files.save(run.pk, "content", vectors.in_order() | known.in_order())
    return count


def _trends(run: Run, records: Records) -> int:
    rows = _Columns(post="i4", readers="i4", passers="i4", since="i8", heat="f4")
    for post, row in records:
        rows.add([post], [row["readers"]], [row["passers"]], [row["since"]], [row["heat"]])
    last_time = {"latest": np.array(run.details["latest"])}
    model_files.save(run.pk, "trends", rows.in_order() | last_time)
    latest.store(parts_of(run)["trends"])
    return rows.added


def _factors(run: Run, records: Records) -> int:
    rows = _Columns(post="i4", vector="f4")
    for post, vector in records:
        rows.add([post], [vector])
    chosen = AlsSettings(**(run.details["tuning"] or {}).get("als", {}))
    model_files.save(run.pk, "factors", rows.in_order() | chosen.as_arrays())
    return rows.added


def _tuning(run: Run, records: Records) -> int:
    tuning = dict(records)
    count = len(tuning)
    # Every request reads the details, and trees would make them long.
    if scorer := tuning.pop("scorer", None):
        model_files.save(run.pk, "scorer", Learned.as_arrays(scorer))
    run.details["tuning"] = tuning or None
    return count


_LOADERS = {"content": _content, "trends": _trends, "factors": _factors, "tuning": _tuning}


class _Columns:
    """Gathers records as arrays, which take a fraction of the memory of lists."""

    def __init__(self, **types: str) -> None:
        self._types, self.added = types, 0
        self._pieces: dict[str, list[np.ndarray]] = {name: [] for name in types}

    def add(self, *values: list[Any]) -> None:
        self.added += 1
        for (name, pieces), value in zip(self._pieces.items(), values, strict=True):
            pieces.append(np.array(value, self._types[name]))

    def in_order(self) -> Block:
        """Sorted by the first column."""
        columns = {
            name: np.concatenate(pieces or [np.empty(0, self._types[name])])
            for name, pieces in self._pieces.items()
        }
        order = np.argsort(next(iter(columns.values())), kind="stable")
        return {name: column[order] for name, column in columns.items()}
