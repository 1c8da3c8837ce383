"""Checks of each part of a running site. A check returns what it saw, or raises Unhealthy."""

import shlex
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import redis
from django.conf import settings
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from blogrec.core import disk
from blogrec.core.models import JobState, Run
from blogrec.core.registry import JOBS, Job
from blogrec.meaning import fetch_state
from worker import cluster, heartbeats
from worker.celery import JOBS_QUEUE, LIVE_QUEUE

LEAST_FREE_BYTES = 2**30
# On top of two intervals, for a run that queues behind others.
JOB_SLACK = timedelta(minutes=10)

_FREE_SPACE = "Free some space, or move BLOGREC_HOME to a larger disk."
_START_THE_SITE = "Start `blogrec serve`. If it is running, its output says what stops this part."


class Unhealthy(Exception):
    def __init__(self, problem: object, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


@dataclass(frozen=True)
class Finding:
    name: str
    # "ok", "failed", or "unknown" when a part that the check relies on has failed.
    state: str
    detail: str
    fix: str = ""


def examine(*, thorough: bool) -> Iterator[Finding]:
    """Only a thorough look reads the migrations and calls the cluster, which takes seconds."""
    yield (database := _find("database", partial(_database, thorough)))
    yield (broker := _find("broker", _redis if settings.REDIS_URL else _embedded_broker))
    room = _find("disk", _disk)
    # Without Redis, heartbeats are kept in the home.
    carrier = room if disk.is_full() and not settings.REDIS_URL else broker
    yield _find("job worker", partial(_heartbeat, JOBS_QUEUE), needs=carrier)
    yield _find("live worker", partial(_heartbeat, LIVE_QUEUE), needs=carrier)
    yield _find("beat", partial(_heartbeat, heartbeats.SCHEDULER), needs=carrier)
    if thorough:
        yield _find("runner", _runner)
    yield room
    yield _find("text model", partial(_text_model, thorough), needs=database)
    for job in JOBS.values():
        yield _find(f"job {job.name}", partial(_job, job), needs=database)


def _find(name: str, check: Callable[[], str], needs: Finding | None = None) -> Finding:
    if needs and needs.state != "ok":
        return Finding(name, "unknown", f"Can't tell without the {needs.name}.")
    try:
        return Finding(name, "ok", check())
    except Unhealthy as problem:
        return Finding(name, "failed", str(problem), problem.fix)
    except (Error, OSError) as error:
        return Finding(name, "failed", str(error), "Check the database and the home's permissions.")


def _database(thorough: bool) -> str:
    is_mysql = connection.vendor == "mysql"
    try:
        if thorough:
            executor = MigrationExecutor(connection)
            if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
                raise Unhealthy(
                    f"Migrations not applied: {len(pending)}.", "Run `blogrec migrate`."
                )
            if is_mysql:
                _require_full_unicode()
        JobState.objects.exists()
    except Error as error:
        if disk.caused(error):
            raise Unhealthy(f"The disk is full: {error}", _FREE_SPACE) from error
        mysql_fix = "Start MySQL, and check the address, user and database in DATABASE_URL."
        sqlite_fix = "Check the file's permissions. If it is damaged, move it away and restore."
        raise Unhealthy(error, mysql_fix if is_mysql else sqlite_fix) from error
    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def _require_full_unicode() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT @@character_set_database")
        (character_set,) = cursor.fetchone()
    if character_set != "utf8mb4":
        raise Unhealthy(
            f"Its character set is {character_set}, which can't hold all text.",
            "Back up, then restore into a database created with CHARACTER SET utf8mb4.",
        )


def _redis() -> str:
    try:
        with redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1
        ) as client:
            # A write, since a full or read-only Redis still answers PING.
            client.set("blogrec:health", 1, ex=1)
    except (redis.RedisError, ValueError) as error:
        raise Unhealthy(error, "Start Redis, and check REDIS_URL. Jobs wait for it.") from error
    return "Redis"


def _embedded_broker() -> str:
    if settings.BROKER_FILE.exists():
        try:
            with closing(sqlite3.connect(settings.BROKER_FILE)) as broker:
                broker.execute("SELECT COUNT(*) FROM sqlite_master")
        except sqlite3.Error as error:
            if disk.caused(error):
                raise Unhealthy(f"The disk is full: {error}", _FREE_SPACE) from error
            fix = f"Stop the site and delete {settings.BROKER_FILE}; it holds nothing lasting."
            raise Unhealthy(error, fix) from error
    return "embedded"


def _heartbeat(name: str) -> str:
    if not heartbeats.is_alive(name):
        silence = f"No sign of life in the last {heartbeats.SILENT_AFTER_SECONDS} s."
        raise Unhealthy(silence, _START_THE_SITE)
    return "running"


def _runner() -> str:
    if settings.JOB_RUNNER == "local":
        return "this machine"
    try:
        cluster.streaming_jar()
        cluster.require_masters()
    except cluster.ClusterError as error:
        fix = (
            "Start the cluster and check HADOOP_HOME and HADOOP_CONF_DIR, or unset BLOGREC_RUNNER."
        )
        raise Unhealthy(error, fix) from error
    return "Hadoop; the NameNode and the ResourceManager answer"


def _disk() -> str:
    folders = [folder for folder in (settings.HOME, settings.JOB_FOLDER) if folder.exists()]
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders)
    seen = f"{free / 2**30:,.1f} GiB free in {folder}"
    if free < disk.FULL_BELOW_BYTES:
        raise Unhealthy(f"The disk is full: {free // 2**10:,} KiB free in {folder}.", _FREE_SPACE)
    if free < LEAST_FREE_BYTES:
        raise Unhealthy(f"Only {seen}.", _FREE_SPACE)
    return seen


def _text_model(thorough: bool) -> str:
    """Having none is the owner's choice, so only a damaged one is a failure."""
    from blogrec.meaning import backlog, text_model

    source = fetch_state.wanted_source()
    named = [] if source == settings.TEXT_MODEL else [source]
    fix = f"Run `{shlex.join(['blogrec', 'fetch_model', *named])}`."
    by_words = "so search and suggestions go by words alone."
    if damage := text_model.damage():
        raise Unhealthy(f"It is damaged, {by_words} {damage}", fix)
    if not (model := text_model.installed()):
        return f"There is none, {by_words} {fix}"
    if not thorough:
        return model.name
    if not text_model.current():
        raise Unhealthy(f"It does not load, {by_words}", "Install blogrec's requirements again.")
    embedded, posts = backlog.coverage(model.version)
    return f"{model.name}; {embedded:,} of {posts:,} posts embedded"


def _job(job: Job) -> str:
    fix = f"Run `blogrec run_job {job.name}`; the admin site has each run's log."
    ended = Run.objects.filter(job=job.name).exclude(state=Run.State.RUNNING).defer("log")
    # A skipped run has confirmed that the results are current.
    good = ended.exclude(state=Run.State.FAILED).values_list("finished_at", flat=True).first()
    age = f"last success {_ago(good)}" if good else "no success yet"
    if (last := ended.first()) and last.state == Run.State.FAILED:
        raise Unhealthy(f"{last} failed ({age}). {last.error}", fix)
    state = JobState.objects.filter(name=job.name).first()
    if state and state.problem:
        raise Unhealthy(state.problem, fix)
    if state and state.lease_until and state.lease_until > timezone.now():
        return f"running; {age}"
    if not good or timezone.now() - good > 2 * timedelta(seconds=job.interval) + JOB_SLACK:
        raise Unhealthy(f"It should run every {job.interval:,} s; {age}.", fix)
    return age


def _ago(moment: datetime) -> str:
    return f"{timedelta(seconds=max(0, int((timezone.now() - moment).total_seconds())))} ago"
