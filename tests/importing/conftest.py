import io

import pytest
from django.core.management import call_command


@pytest.fixture
def write(tmp_path):
    """Writes a file under a scratch folder and gives its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(db):
    """Runs a command and gives its summary."""

    def run(*arguments):
        summary = io.StringIO()
        call_command(*map(str, arguments), stdout=io.StringIO(), stderr=summary)
        return summary.getvalue()

    return run
