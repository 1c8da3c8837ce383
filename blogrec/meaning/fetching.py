"""Getting a model and making it the site's."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from blogrec.meaning import hub, text_model
from blogrec.meaning.conversion import UnsupportedModel, convert
from hadoop.meaning.encoder import TextModel
from hadoop.meaning.folder import MANIFEST, DamagedModel, Manifest


class FetchFailed(Exception):
    pass


def fetch(source: str) -> Manifest:
    """From a folder, or else by name from the hub. A failure leaves the site's model as it was."""
    settings.MODEL_FOLDER.mkdir(exist_ok=True)
    with FileLock(settings.MODEL_FOLDER / "lock"):
        draft = Path(tempfile.mkdtemp(dir=settings.MODEL_FOLDER))
        try:
            manifest = _build(source, draft)
            TextModel(draft).encode(["Does it run?"])
            _switch_to(draft, manifest)
        except UnsupportedModel as error:
            raise FetchFailed(f"{source} can't be used: {error}") from error
        except (DamagedModel, hub.HubError) as error:
            raise FetchFailed(str(error)) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return manifest


def _build(source: str, draft: Path) -> Manifest:
    folder = Path(source).expanduser()
    if (folder / MANIFEST).exists():
        manifest = Manifest.read(folder)
        for name in (*manifest.files, MANIFEST):
            shutil.copyfile(folder / name, draft / name)
        manifest.verify(draft)
        return manifest
    if folder.is_dir():
        return convert(
            source, lambda name: (folder / name) if (folder / name).is_file() else None, draft
        )
    return convert(source, partial(hub.file_of, source), draft)


def _switch_to(draft: Path, manifest: Manifest) -> None:
    folder = draft.with_name(manifest.digest)
    if (found := text_model.installed()) and found.folder == folder:
        return
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    draft.symlink_to(folder.name)
    draft.replace(settings.MODEL_FOLDER / text_model.LINK)
