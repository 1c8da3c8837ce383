"""Storing a phone log's new records as shards: all of them, or none if the import is cut off."""

import os
import uuid
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from django.db import transaction

from analytics.logs.files import HOPELESS, PROBLEMS_SHOWN, Problem, sole_import
from analytics.phones.models import JOB, PhoneLog, logs_folder, shard_paths
from analytics.phones.numbers import masked
from analytics.phones.parsing import Parsed, parse
from analytics.phones.records import Records, fingerprints_path, joined
from analytics.phones.repeats import find_repeats
from analytics.phones.splitting import Layout, read_chunks
from blogrec.core.actions import request_run
from blogrec.core.files import BadInput

EXPECTED = (
    "id,date,phone,model,os, as in "
    "0f8fad5b-d9cb-469f-a165-70867728950e,2022-03-14,139******42,HuaWei,HarmonyOS"
)
SHARD_RECORDS = 3_000_000
MOST_NAMES = 100_000
_THREADS = min(os.cpu_count() or 1, 4)


@dataclass
class Outcome:
    log: PhoneLog
    problems: list[Problem] = field(default_factory=list)


def import_phone_log(path: Path) -> Outcome:
    outcome = Outcome(PhoneLog(name=masked(path.name.encode(errors="replace").decode())[:255]))
    with sole_import(logs_folder()) as scratch:
        try:
            shards = [_save(records, scratch) for records in _shard_loads(path, outcome)]
        except BadInput as error:
            error.path = Path(masked(str(path)))
            raise
        if stored := shard_paths():
            shards = list(_without_repeats(shards, stored, outcome.log))
        if shards:
            _keep(outcome.log, shards)
    return outcome


def _parsed_chunks(path: Path) -> Iterator[Parsed]:
    """In order, with only a few chunks in memory."""
    pending: deque[Future[Parsed]] = deque()
    layout = None
    with ThreadPoolExecutor(_THREADS) as pool:
        for chunk in read_chunks(path):
            layout = layout or Layout.of(chunk)
            pending.append(pool.submit(parse, chunk, layout))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        yield from (parsed.result() for parsed in pending)


def _shard_loads(path: Path, outcome: Outcome) -> Iterator[Records]:
    log, lines = outcome.log, 0
    parts: list[Records] = []
    names: set[str] = set()
    for parsed in _parsed_chunks(path):
        found = [(lines + line, cause) for line, cause in parsed.problems]
        outcome.problems = (outcome.problems + found)[:PROBLEMS_SHOWN]
        lines += parsed.lines
        log.bad += parsed.bad
        log.added += len(parsed.records)
        if not log.added and log.bad >= HOPELESS:
            break
        if len(parsed.records):
            parts.append(parsed.records)
            names.update(parsed.records.names["model"], parsed.records.names["os"])
        if len(names) > MOST_NAMES:
            raise BadInput(f"it names over {MOST_NAMES:,} models and systems. Expected {EXPECTED}.")
        if sum(map(len, parts)) >= SHARD_RECORDS:
            yield joined(parts)
            parts = []
    if parts:
        yield joined(parts)
    if not log.added:
        first = "".join(f" Line {line}: {cause}" for line, cause in outcome.problems[:1])
        raise BadInput(f"no line is a phone record. Expected {EXPECTED}.{first}")


def _unsorted_path(shard: Path) -> Path:
    return shard.with_suffix(".unsorted.npy")


def _save(records: Records, scratch: Path) -> Path:
    shard = scratch / f"{uuid.uuid4().hex}.npz"
    records.save(shard, _unsorted_path(shard))
    return shard


def _without_repeats(shards: list[Path], stored: list[Path], log: PhoneLog) -> Iterator[Path]:
    for shard, is_repeat in zip(shards, find_repeats(shards, stored), strict=True):
        repeats = int(is_repeat.sum())
        log.added, log.repeated = log.added - repeats, log.repeated + repeats
        if not repeats:
            yield shard
        elif repeats < len(is_repeat):
            records = Records.load(shard, _unsorted_path(shard))
            is_new = np.empty_like(is_repeat)
            is_new[np.argsort(records.columns["fingerprint"], kind="stable")] = ~is_repeat
            yield _save(records.where(is_new), shard.parent)


@transaction.atomic
def _keep(log: PhoneLog, shards: list[Path]) -> None:
    log.shards = [shard.name for shard in shards]
    log.save()
    for shard in shards:
        for file in (shard, fingerprints_path(shard)):
            file.rename(logs_folder() / file.name)
    request_run(JOB)
