"""Part files into tables."""

from collections.abc import Iterator
from pathlib import Path

from blogrec.core.bulk import insert_in_short_transactions
from blogrec.core.models import Run
from blogrec.core.progress import progress
from blogrec.core.registry import Workspace
from hadoop.parts import read_parts
from recommend.models import NeighborList, UserList
from recommend.packing import pack


def load_item_cf(run: Run, workspace: Workspace) -> int:
    neighbors = insert_in_short_transactions(
        NeighborList,
        ["post_id", "packed"],
        _packed_lists(workspace.output("neighbors")),
        {"run_id": run.pk, "method": "item-cf"},
    )
    lists = insert_in_short_transactions(
        UserList,
        ["user_id", "packed"],
        _packed_lists(workspace.output("lists")),
        {"run_id": run.pk},
    )
    return neighbors + lists


def _packed_lists(folder: Path) -> Iterator[tuple[int, bytes]]:
    for key, value in progress(read_parts(folder), f"Loading {folder.name}", unit="list"):
        yield key, pack(value["posts"], value["scores"])
