import csv
import io

import pytest
from django.core.management import call_command

from tests.factories import command


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()


@pytest.fixture
def imported(db, tmp_path):
    """Import text, or a file's bytes, and give what the command said."""

    def run(content, name="phones.log"):
        path, notes = tmp_path / name, io.StringIO()
        path.write_bytes(content if isinstance(content, bytes) else "".join(content).encode())
        call_command("import_phone_log", str(path), stderr=notes)
        return notes.getvalue()

    return run


@pytest.fixture
def counted(db):
    """Run the job, and give the report's counts in one dimension by year and value."""

    def run(dimension):
        command("run_job", "phone-share")
        rows = csv.DictReader(io.StringIO(command("report", "phone-share")))
        return {
            (int(row["year"]), row["value"]): int(row["count"])
            for row in rows
            if row["dimension"] == dimension
        }

    return run
