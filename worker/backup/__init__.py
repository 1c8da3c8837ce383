"""A whole site in one zip file, which either kind of database can read.

manifest.json          the format, the migrations applied, each table's columns and row count
tables/TABLE.jsonl     a JSON array for each row
files/...              the home's files
"""

from typing import Any

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files"


class BackupError(Exception):
    pass


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def contents(manifest: dict[str, Any]) -> str:
    rows = sum(table["rows"] for table in manifest["tables"].values())
    return f"{rows:,} rows in {len(manifest['tables'])} tables, and {manifest['files']:,} files"
