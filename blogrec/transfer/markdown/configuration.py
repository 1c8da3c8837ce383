"""A site's configuration, from however many files it is split over."""

import posixpath
import re
from collections.abc import Callable

from blogrec.transfer.markdown.front_matter import Fields

_FORMATS = ("toml", "yaml", "yml", "json")
HUGO_FILES = [f"{name}.{extension}" for name in ("hugo", "config") for extension in _FORMATS]
OTHER_FILES = ["_config.yml", "_config.yaml", "_config.toml"]
# Later ones win.
_HUGO_FOLDERS = ("config/_default/", "config/production/")


def read(names: list[str], load: Callable[[str], Fields], *, is_hugo: bool) -> Fields:
    own = next((name for name in (HUGO_FILES if is_hugo else OTHER_FILES) if name in names), None)
    config = load(own) if own else Fields({})
    for folder in _HUGO_FOLDERS if is_hugo else ():
        for name in names:
            if name.startswith(folder) and name.endswith(_FORMATS):
                config = config.merged(_placed(name, load(name)))
    return config


def _placed(name: str, fields: Fields) -> Fields:
    """`params.en.toml` holds what a single file has under `languages.en.params`."""
    key, _, language = posixpath.splitext(posixpath.basename(name))[0].partition(".")
    key = re.sub("^menu$", "menus", key.lower())
    if key not in ("hugo", "config") and fields.names() != [key]:
        fields = Fields({key: fields.raw})
    return Fields({"languages": {language: fields.raw}}) if language else fields
