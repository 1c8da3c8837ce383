"""Getting a model and making it the site's."""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError

from blogrec.core.actions import request_run
from blogrec.meaning import fetch_state, hub, text_model
from blogrec.meaning.conversion import UnsupportedModel, convert
from blogrec.meaning.fetch_state import Attempt
from blogrec.meaning.models import JOB_NAME
from hadoop.meaning.encoder import TextModel
from hadoop.meaning.folder import MANIFEST, DamagedModel, Manifest

# Is given the bytes downloaded, and the file's size.
OnProgress = Callable[[int, int], None]

_SUPPORTED = "It must be a sentence-transformers BertModel with safetensors weights."


class FetchFailed(Exception):
    pass


def fetch(source: str, on_progress: OnProgress = lambda *_: None) -> Manifest:
    """Install the model, and ask for the posts to be embedded."""
    manifest = install(source, on_progress)
    # A site that has no tables yet runs every job when it first starts.
    with suppress(DatabaseError):
        request_run(JOB_NAME)
    return manifest


def install(source: str, on_progress: OnProgress = lambda *_: None) -> Manifest:
    """From a folder, or else by name from the hub. A failure leaves the site's model as it was."""
    if Path(source).is_dir():
        source = str(Path(source).resolve())

    def report(done: int, total: int) -> None:
        fetch_state.record(Attempt(source, done, total))
        on_progress(done, total)

    with fetch_state.taking_turns():
        fetch_state.record(Attempt(source))
        try:
            manifest = _install(source, report)
        except FetchFailed as error:
            fetch_state.record(Attempt(source, error=str(error)))
            raise
        fetch_state.record_success(source)
    return manifest


def _install(source: str, on_progress: OnProgress) -> Manifest:
    draft = settings.MODEL_FOLDER / "draft"
    try:
        if Path(source).is_dir():
            manifest = _from_folder(Path(source), _emptied(draft))
        else:
            manifest = _from_hub(source, draft, on_progress)
        _try_out(draft)
        _switch_to(draft, manifest)
    except UnsupportedModel as error:
        raise FetchFailed(f"{source} can't be used: {error} {_SUPPORTED}") from error
    except DamagedModel as error:
        raise FetchFailed(f"{source} is damaged: {error}") from error
    except (hub.HubError, OSError) as error:
        raise FetchFailed(error) from error
    finally:
        _remove(draft)
    return manifest


def _from_folder(folder: Path, draft: Path) -> Manifest:
    if not (folder / MANIFEST).exists():
        return convert(folder.name, lambda name: _if_present(folder / name), draft)
    manifest = Manifest.read(folder)
    for name in (*manifest.files, MANIFEST):
        shutil.copyfile(folder / name, draft / name)
    manifest.verify(draft)
    return manifest


def _from_hub(model: str, draft: Path, on_progress: OnProgress) -> Manifest:
    files = partial(hub.file_of, model, on_progress=on_progress)
    try:
        return convert(model, files, _emptied(draft))
    except DamagedModel:
        # Otherwise a damaged copy in the cache would fail every fetch.
        return convert(model, partial(files, again=True), _emptied(draft))


def _try_out(draft: Path) -> None:
    try:
        TextModel(draft).embed("A sentence, 一句话。")
    except (RuntimeError, ValueError) as error:
        raise DamagedModel(f"it does not run ({error}).") from error


def _switch_to(draft: Path, manifest: Manifest) -> None:
    folder, link = draft.with_name(manifest.digest), draft.with_name(text_model.LINK)
    earlier = found.folder if (found := text_model.installed()) else None
    if earlier == folder:
        return
    _remove(folder)
    draft.rename(folder)
    if not link.is_symlink():
        # As in a home that was copied with its links followed.
        _remove(link)
    draft.symlink_to(folder.name)
    draft.replace(link)
    # The earlier one stays, since a run may be reading it.
    for other in settings.MODEL_FOLDER.iterdir():
        if re.fullmatch("[0-9a-f]{16}", other.name) and other not in (folder, earlier):
            _remove(other)


def _if_present(path: Path) -> Path | None:
    return path if path.is_file() else None


def _emptied(folder: Path) -> Path:
    _remove(folder)
    folder.mkdir()
    return folder


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
