import io
import json
import os
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.utils import timezone

from blogrec.core.progress import progress
from worker.backup import (
    FILES,
    FORMAT,
    MANIFEST,
    BackupError,
    home,
    rows,
    schema,
    scratch,
    table_member,
)


def save(path: Path) -> dict[str, Any]:
    """Write a backup, which appears under its name only once whole. Return its manifest."""
    if path.resolve().is_relative_to(settings.HOME):
        raise BackupError(f"Keep backups outside the home, {settings.HOME}.")
    if path.exists():
        raise BackupError(f"{path} already exists.")
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    if not (migrations := schema.applied()):
        raise BackupError(f"There is no site in {settings.HOME}. Check BLOGREC_HOME.")
    with scratch.folder_in(path.parent, ".partial-") as folder:
        draft = folder / path.name
        # It holds password hashes, tokens and the secret key.
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(
                file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                manifest = _write(archive, migrations)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    return manifest


def _write(archive: ZipFile, migrations: schema.Migrations) -> dict[str, Any]:
    # In the home, since links work only within one file system.
    with scratch.folder_in(settings.HOME, "tmp-backup-") as pins:
        # The site writes a file before the row that names it, and deletes it after that row.
        # So the files from just before and just after the snapshot include all that it names.
        home.pin_files(pins)
        with rows.snapshot():
            made_at = timezone.now()
            home.pin_files(pins)
            tables = {
                table: _write_table(archive, table, model)
                for table, model in schema.tables(migrations).items()
            }
        files = sorted(path for path in pins.rglob("*") if path.is_file())
        for path in progress(files, "Files", unit="file"):
            archive.write(path, FILES / path.relative_to(pins))
    manifest = {
        "format": FORMAT,
        "made_at": made_at.isoformat(),
        "migrations": sorted(migrations),
        "tables": tables,
        "files": len(files),
    }
    archive.writestr(MANIFEST, json.dumps(manifest))
    return manifest


def _write_table(archive: ZipFile, table: str, model: rows.Model) -> dict[str, Any]:
    count = 0
    with io.TextIOWrapper(archive.open(table_member(table), "w", force_zip64=True), "ascii") as out:
        for line in progress(rows.dump(model), table, unit="row"):
            out.write(line)
            count += 1
    return {"columns": [field.column for field in rows.fields(model)], "rows": count}
