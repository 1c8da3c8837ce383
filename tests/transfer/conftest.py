import io
from urllib.parse import unquote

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


@pytest.fixture(autouse=True)
def own_images(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def load_folder(run, write, tmp_path):
    """Imports files, given by their names, as a folder."""

    def load_folder(files, *flags, folder="blog"):
        for name, content in files.items():
            write(f"{folder}/{name}", content)
        return run("import_posts", tmp_path / folder, *flags)

    return load_folder


@pytest.fixture
def leads_to(client):
    """The slug of the post that an old URL redirects a guest to, or else the status."""

    def leads_to(url):
        response = client.get(url, follow=True)
        moved = response.status_code == 200 and response.redirect_chain
        return unquote(moved[-1][0]).split("/")[-2] if moved else response.status_code

    return leads_to
