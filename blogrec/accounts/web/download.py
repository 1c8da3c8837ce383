"""All that the site holds about one user, as a zip file."""

import json
import tempfile
import zipfile

from django.core.serializers.json import DjangoJSONEncoder
from django.http import FileResponse
from django.utils import timezone

from blogrec.accounts import personal_data
from blogrec.accounts.models import User
from blogrec.blog.models import OldSlug, Revision, Upload
from blogrec.core.images import stored_image_path
from blogrec.friends.queries import unknown_blockers
from blogrec.transfer.exporting import write_posts


def data_response(user: User) -> FileResponse:
    # On disk, since images can run to a gigabyte. The response closes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in personal_data.tables(user, unnamed=unknown_blockers(user)):
            _write_table(archive, f"data/{name}.json", rows)
        for model in (Revision, OldSlug):
            if (of_posts := model.objects.filter(post__author=user)).exists():
                name = f"data/{model._meta.label_lower}.post.json"
                _write_table(archive, name, personal_data.readable(of_posts))
        write_posts(archive, user.posts.all(), "writing")
        _write_other_images(archive, user)
    file.seek(0)
    filename = f"my-data-{timezone.localdate()}.zip"
    return FileResponse(file, as_attachment=True, filename=filename)


def _write_table(archive: zipfile.ZipFile, name: str, rows: personal_data.Rows) -> None:
    with archive.open(name, "w", force_zip64=True) as table:
        table.write(b"[")
        for position, row in enumerate(rows):
            text = json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False)
            table.write(f"{',' if position else ''}\n{text}".encode())
        table.write(b"\n]\n")


def _write_other_images(archive: zipfile.ZipFile, user: User) -> None:
    """The avatar, and uploads that no post uses."""
    written = set(archive.namelist())
    for url in Upload.objects.filter(owner=user).values_list("url", flat=True):
        if path := stored_image_path(url):
            name = f"images/{path.parent.name}{path.name}"
            if f"writing/{name}" not in written:
                archive.writestr(name, path.read_bytes(), zipfile.ZIP_STORED)
