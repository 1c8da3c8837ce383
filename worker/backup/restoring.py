import io
import json
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core.progress import progress
from worker.backup import FILES, FORMAT, MANIFEST, BackupError, home, rows, schema, table_member

_SIGNS_OF_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


def restore(path: Path, *, replace: bool) -> dict[str, Any]:
    """Make this site equal to the backup, or change nothing. Return the backup's manifest."""
    try:
        with ZipFile(path) as archive:
            manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
            _restore(archive, manifest, replace)
    except _SIGNS_OF_DAMAGE as error:
        raise BackupError(f"{path} is damaged, or not a blogrec backup: {error}.") from error
    call_command("migrate", verbosity=0, skip_checks=True)
    _clear_cache()
    return manifest


def _restore(archive: ZipFile, manifest: dict[str, Any], replace: bool) -> None:
    migrations = {(app, name) for app, name in manifest["migrations"]}
    if manifest["format"] != FORMAT or migrations - schema.known():
        raise BackupError("The backup is from a newer blogrec. Upgrade this one first.")
    if schema.applied() - migrations:
        raise BackupError(
            "The backup is from an older blogrec. Restore it into an empty database, "
            "without running `migrate` first."
        )
    if not replace and _has_content():
        raise BackupError("This site has users or posts. Add --replace to overwrite them.")
    with home.scratch_folder() as scratch:
        files = _unpack_files(archive, manifest["files"], scratch)
        schema.apply(migrations)
        # The swap is undone if the commit fails, so it is entered inside but left outside.
        with ExitStack() as swap, connection.constraint_checks_disabled(), transaction.atomic():
            _replace_rows(archive, manifest["tables"], schema.tables(migrations))
            swap.enter_context(home.swapped_in(files, scratch / "old"))


def _has_content() -> bool:
    tables = connection.introspection.table_names()
    return any(
        model._meta.db_table in tables and model._base_manager.exists() for model in (User, Post)
    )


def _unpack_files(archive: ZipFile, expected: int, scratch: Path) -> Path:
    files = scratch / FILES
    files.mkdir()
    members = [m for m in archive.infolist() if m.filename.startswith(f"{FILES}/")]
    members = [member for member in members if not member.is_dir()]
    if len(members) != expected:
        raise ValueError(f"it has {len(members)} of its {expected} files")
    for member in progress(members, "Files", unit="file"):
        relative = Path(member.filename).relative_to(FILES)
        if ".." in relative.parts or not home.is_backed_up(relative):
            raise ValueError(f"{member.filename} doesn't belong in one")
        if Path(archive.filename or "").resolve().is_relative_to(settings.HOME / relative.parts[0]):
            raise BackupError("The backup is in a folder that it would replace. Move it first.")
        Path(archive.extract(member, scratch)).chmod(member.external_attr >> 16 & 0o777 | 0o600)
    return files


def _replace_rows(archive: ZipFile, saved: dict[str, Any], tables: dict[str, rows.Model]) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "mysql":
            # Otherwise a server may cut short, in silence, text that SQLite let through.
            cursor.execute("SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'")
        for table in tables:
            # TRUNCATE would commit on MySQL.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
    for table, model in tables.items():
        expected = saved[table]["rows"]
        with io.BufferedReader(archive.open(table_member(table)), 2**20) as member:  # type: ignore[type-var]
            lines = progress(member, table, total=expected, unit="row")
            try:
                count = rows.load(model, saved[table]["columns"], lines)
            except DatabaseError as error:
                raise BackupError(f"The database refused a row of {table}: {error}.") from error
        if count != expected:
            raise ValueError(f"{table} has {count} of its {expected} rows")
    connection.check_constraints(list(tables))


def _clear_cache() -> None:
    if settings.REDIS_URL:
        # clear() would empty the whole Redis database, which may hold more than this cache.
        cache.delete_pattern("*")  # type: ignore[attr-defined]
    else:
        cache.clear()
