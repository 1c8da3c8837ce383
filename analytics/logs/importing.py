"""Storing a log's new hits as shards: all of them, or none if the import is cut off."""

import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
from django.db import transaction

from analytics import places
from analytics.logs.files import HOPELESS, PROBLEMS_SHOWN, Problem, sole_import
from analytics.logs.parsing import EXPECTED, LogParser, hits_in
from analytics.logs.reading import read_chunks
from analytics.logs.repeats import RepeatFinder
from analytics.models import JOB, LogImport, Shard, logs_folder
from analytics.redaction import hidden_slugs, redacted_hits
from blogrec.core.actions import request_run
from blogrec.core.files import BadInput


@dataclass
class Outcome:
    log: LogImport
    # The first few bad lines.
    problems: list[Problem] = field(default_factory=list)


def import_log(path: Path) -> Outcome:
    if places.is_unreadable():
        # Once the addresses are hashed, it is too late to look them up.
        refusal = BadInput("this is not an MMDB file that can be read. Replace it, or remove it.")
        refusal.path = places.database_path()
        raise refusal
    outcome = Outcome(LogImport(name=path.name.encode(errors="replace").decode()[:255]))
    with sole_import(logs_folder()) as scratch:
        try:
            shards = list(_write_shards(path, outcome, scratch))
        except BadInput as error:
            error.path = path
            raise
        if shards:
            _keep(outcome.log, shards, scratch)
            request_run(JOB)
    return outcome


def _write_shards(path: Path, outcome: Outcome, scratch: Path) -> Iterator[Shard]:
    log, finder = outcome.log, RepeatFinder(scratch)
    is_hidden = hidden_slugs().__contains__
    for rows, is_last in _rows_of(path):
        hits, bad = hits_in(rows)
        log.bad += len(bad)
        outcome.problems += bad.head(PROBLEMS_SHOWN - len(outcome.problems)).rows()
        if hits.is_empty():
            if log.opening is None and log.bad >= HOPELESS:
                break
            continue
        fingerprints = hits["fingerprint"].to_numpy()
        if log.opening is None:
            log.opening = int(fingerprints[0])
        new = hits.filter(~finder.repeats(fingerprints, hits["time"].to_numpy(), is_last))
        log.added += len(new)
        log.repeated += len(hits) - len(new)
        if len(new):
            yield _write_shard(redacted_hits(new, is_hidden), scratch)
    if log.opening is None:
        first = "".join(f" Line {line}: {cause}." for line, cause in outcome.problems[:1])
        raise BadInput(f"no line is a hit. Expected {EXPECTED}.{first}")


def _rows_of(path: Path) -> Iterator[tuple[pl.DataFrame, bool]]:
    """Each chunk's, and whether it is the last. The next is split while this one is stored."""
    parser = LogParser()
    chunks = ((parser.rows_of(chunk.lines), chunk.is_last) for chunk in read_chunks(path))
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, chunks, None)
        while chunk := coming.result():
            coming = thread.submit(next, chunks, None)
            yield chunk


def _write_shard(hits: pl.DataFrame, scratch: Path) -> Shard:
    times = hits["time"].to_numpy()
    first, last = int(times.min()), int(times.max())
    shard = Shard(
        name=uuid.uuid4().hex, hits=len(hits), first_time=first, last_time=last, kept_from=first
    )
    shard.is_tracked = (hits["session"] != "").any()
    # In order of time, so that the newest hits are a shard's last rows.
    in_order = hits.drop("fingerprint").sort("time", maintain_order=True)
    in_order.write_parquet(scratch / shard.path.name, compression_level=1, row_group_size=2**15)
    np.save(scratch / shard.fingerprints_path.name, np.sort(hits["fingerprint"].to_numpy()))
    return shard


@transaction.atomic
def _keep(log: LogImport, shards: list[Shard], scratch: Path) -> None:
    log.save()
    for shard in shards:
        shard.log = log
        shard.save()
        for place in (shard.path, shard.fingerprints_path):
            (scratch / place.name).rename(place)
