"""Which files of a Hugo, Hexo, Jekyll or plain folder are posts, and where their images are."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from blogrec.core.files import decoded
from blogrec.transfer import sources
from blogrec.transfer.folders import DiskFolder, Folder, ZipFolder
from blogrec.transfer.markdown import configuration, front_matter
from blogrec.transfer.markdown.front_matter import Fields

MAX_FILE_BYTES = 4 * 2**20
MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
_OTHER_FORMATS = (".org", ".adoc", ".asciidoc", ".rst", ".textile", ".rmd", ".ipynb")
_POST_FOLDERS = {"_posts", "_drafts"}
# Generators' output and tools, beside the content.
_NOT_CONTENT = {"themes", "public", "vendor", "scaffolds", "archetypes"}
_CONFIGURED = re.compile(r"([^/]+/|)(?:(?:hugo|_?config)\.(?:toml|ya?ml)|config/_default/.*)")
_CONTENT = re.compile("content/|source/_|_posts/")
_DATED_NAME = re.compile(r"(\d{4}-\d\d?-\d\d?)(?:[-_ ]+(.+))?")


@dataclass(frozen=True)
class Entry:
    """A file that holds a post."""

    name: str
    # Inside the content folder, with no extension; a bundle's is its folder's.
    path: str
    is_page: bool = False
    is_draft: bool = False
    # Jekyll files a post under the folders above `_posts`.
    categories: tuple[str, ...] = ()
    # From the site's top, which may be above the folder that was given.
    inner: str = ""

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def file_name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def date_and_stem(self) -> tuple[str, str]:
        dated = _DATED_NAME.fullmatch(self.file_name)
        return (dated[1], dated[2] or dated[1]) if dated else ("", self.file_name)


class SourceSite:
    def __init__(self, folder: Folder, only: str = "") -> None:
        """With `only`, the posts of that file or subfolder alone are read."""
        self.folder, self.only = folder, only
        names = folder.names()
        self.root = _root(names, is_archive=isinstance(folder, ZipFolder))
        self._names = [name.removeprefix(self.root) for name in names if name.startswith(self.root)]
        self._prefix = "" if self.root else _place_in_site(folder.path)
        self.generator = _generator([self._prefix + name for name in self._names])
        if self.generator == "jekyll" and self.config.text("source_dir"):
            self.generator = "hexo"
        self.entries: list[Entry] = []
        self.skipped: list[str] = []
        self._sort_files()

    @classmethod
    def at(cls, path: Path) -> "SourceSite":
        """A part of a site is read with the configuration above it."""
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        folder = path if path.is_dir() else path.parent
        if part := _place_in_site(folder):
            top = folder.parents[part.count("/") - 1]
            names = [*configuration.HUGO_FILES, *configuration.OTHER_FILES, "config/_default"]
            if any((top / name).exists() for name in names):
                return cls(DiskFolder(top), part if path.is_dir() else part + path.name)
        return cls(DiskFolder(folder, "" if path.is_dir() else path.name))

    def plain_path(self, entry: Entry) -> str:
        """The path that it has in a plain folder, if the site's layout is not the usual one."""
        if not self.root and self.content_folder in ("content/", "source/"):
            return ""
        return _without_extension(entry.name).removeprefix(self._wrapper)

    @cached_property
    def _wrapper(self) -> str:
        top, slash, _rest = posixpath.commonprefix(self.folder.names()).partition("/")
        return top + slash if slash and isinstance(self.folder, ZipFolder) else ""

    def is_wanted(self, name: str) -> bool:
        return name.removeprefix(self.root).startswith(self.only)

    def read(self, name: str) -> str:
        with self.folder.blaming(name):
            return decoded(self.folder.read(name, MAX_FILE_BYTES))

    @cached_property
    def config(self) -> Fields:
        def load(name: str) -> Fields:
            with self.folder.blaming(self.root + name):
                return front_matter.parse(self.read(self.root + name), name.rpartition(".")[2])

        return configuration.read(self._names, load, is_hugo=self.generator == "hugo")

    @cached_property
    def content_folder(self) -> str:
        """Hugo's or Hexo's, with its slash."""
        if self.generator == "hexo":
            return posixpath.normpath(self.config.text("source_dir") or "source") + "/"
        top = posixpath.normpath(self.config.text("contentdir") or "content").partition("/")[0]
        return f"{top}/"

    @cached_property
    def collections(self) -> list[str]:
        """Jekyll's."""
        return self.config.section("collections").names() or self.config.texts("collections")

    @cached_property
    def source(self) -> str:
        address = self.config.text("url") + self.config.text("baseurl")
        place = self.folder.path.resolve()
        return sources.of_blog(
            address, place.parents[self._prefix.count("/") - 1] if self._prefix else place
        )

    def find(self, reference: str, near: Entry) -> Entry | None:
        """The post that another names by its path or its file name."""
        folder = posixpath.dirname(near.name)
        paths = [posixpath.normpath(posixpath.join(folder, reference)), reference.strip("/")]
        paths.append(posixpath.basename(reference.rstrip("/")))
        # A translation refers to others in its own language.
        suffix, top = posixpath.splitext(near.path)[1], near.path.partition("/")[0]
        for path in map(_without_extension, paths):
            for name in (path + suffix, f"{top}/{path}", path):
                if entry := self._by_reference.get(name.lower()):
                    return entry
        return None

    def places_of(self, path: str, entry: Entry) -> Iterator[str]:
        """Where the file that a post refers to may be, likeliest first."""
        if not path.startswith("/"):
            # Beside the post, in Hexo's folder of the post's name, or relative to its URL.
            own_folder = posixpath.splitext(entry.name)[0]
            yield from (
                f"{base}/{path}".lstrip("/") for base in (posixpath.dirname(entry.name), own_folder)
            )
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        # The first folder may be the site's base path.
        for start in (0, 1):
            for base in ("static/", "source/", "", "assets/", "content/", "public/"):
                yield self.root + base + "/".join(parts[start:])

    def file_named(self, name: str) -> str:
        """Anywhere in the site, as Obsidian finds it."""
        return self._by_file_name.get(name, "")

    @cached_property
    def _by_file_name(self) -> dict[str, str]:
        return {posixpath.basename(name): name for name in reversed(self._names)}

    @cached_property
    def _by_reference(self) -> dict[str, Entry]:
        return {
            reference.lower(): entry
            for entry in reversed(self.entries)
            for reference in (_without_extension(entry.name), entry.path, entry.file_name)
        }

    def _sort_files(self) -> None:
        for name in self._names:
            extension = posixpath.splitext(name)[1].lower()
            if extension not in (*MARKDOWN, *_OTHER_FORMATS, ".html"):
                continue
            if not (entry := self._entry(name)):
                if extension in MARKDOWN and name.partition("/")[0] not in (*_NOT_CONTENT, "_site"):
                    self.skipped.append(self.root + name)
                continue
            if extension in MARKDOWN or (extension == ".html" and "_posts/" in self._prefix + name):
                self.entries.append(replace(entry, inner=self._prefix + name))
            elif extension != ".html":
                self.skipped.append(entry.name)

    def _entry(self, name: str) -> Entry | None:
        whole_name = self.root + name
        parts = (_without_extension(self._prefix + name) or "index").split("/")
        if self.generator and parts[0] in _NOT_CONTENT:
            return None
        if self.generator in ("hugo", "hexo"):
            if not (self._prefix + name).startswith(self.content_folder):
                return None
            parts = parts[self.content_folder.count("/") :] or ["index"]
        for place, part in enumerate(parts[:-1]):
            if part in _POST_FOLDERS:
                path, categories = "/".join(parts[place + 1 :]), tuple(parts[:place])
                return Entry(whole_name, path, is_draft=part == "_drafts", categories=categories)
        if self.generator == "jekyll" and parts[0] in ("_pages", "_tabs"):
            return Entry(whole_name, "/".join(parts[1:]) or "index", is_page=True)
        if self.generator in ("hexo", "jekyll"):
            top = parts[parts[0] == self.config.text("collections_dir") :][:1]
            is_collection = any(name == f"_{one}" for name in top for one in self.collections)
            is_internal = not is_collection and any(part.startswith("_") for part in parts)
            return None if is_internal else Entry(whole_name, "/".join(parts), is_page=True)
        inside = parts[f"content/{parts[0]}" in self._language_folders :] or parts
        in_no_section = self.generator == "hugo" and len(inside) == 1 and self._has_sections
        is_page = in_no_section or inside[:-1] in (["page"], ["pages"]) or "_index." in name
        return Entry(whole_name, "/".join(parts), is_page, is_draft="drafts" in parts[:-1])

    @cached_property
    def _language_folders(self) -> set[str]:
        languages = self.config.section("languages")
        return {
            languages.section(code).text("contentdir").strip("./") for code in languages.names()
        }

    @cached_property
    def _has_sections(self) -> bool:
        paths = (self._prefix + name for name in self._names if name.endswith(MARKDOWN))
        return any(_without_extension(path).count("/") > 1 for path in paths)


def _without_extension(name: str) -> str:
    """`a/b.md` and `a/b/index.md` are both `a/b`; a translation `a/b/index.zh.md` is `a/b.zh`."""
    stem, extension = posixpath.splitext(name)
    stem = stem if extension.lower() in (*MARKDOWN, ".html") else name
    return re.sub(r"/_?index(?=(\.[\w-]+)?$)", "", stem)


def _generator(names: list[str]) -> str:
    if any(name.startswith(("source/_posts/", "source/_drafts/")) for name in names):
        return "hexo"
    has_content = any(name.startswith("content/") and name.endswith(MARKDOWN) for name in names)
    is_configured = any(
        re.match(r"hugo\.(toml|ya?ml|json)$|config/_default/", name) for name in names
    )
    if (has_content or is_configured) and not any(name.startswith("_posts/") for name in names):
        return "hugo"
    return "jekyll" if any(_POST_FOLDERS & set(name.split("/")) for name in names) else ""


def _place_in_site(folder: Path) -> str:
    """Naming a part of a site as the whole would gives its posts the same keys either way."""
    above, name = folder.resolve().parent.name, folder.resolve().name
    if (above == "content" and not (folder / "content").is_dir()) or (
        above == "source" and name in _POST_FOLDERS
    ):
        return f"{above}/{name}/"
    is_hexo_source = name == "source" and (folder / "_posts").is_dir()
    return f"{name}/" if is_hexo_source or name in (*_POST_FOLDERS, "content") else ""


def _root(names: list[str], *, is_archive: bool) -> str:
    """The folders that merely wrap the site, as archives of a repository have."""
    shared = posixpath.dirname(posixpath.commonprefix(names)).split("/")
    wrappers = list(
        takewhile(lambda part: part not in ("", "content", "source", *_POST_FOLDERS), shared)
    )
    root = "".join(f"{part}/" for part in wrappers)
    inside = [name.removeprefix(root) for name in names]
    # A repository may keep its site in `docs/`, beside other things.
    tops = {found[1] for name in inside if (found := _CONFIGURED.fullmatch(name))}
    if len(tops) == 1 and (top := tops.pop()) and not any(map(_CONTENT.match, inside)):
        is_all = not any("_posts/" in name and not name.startswith(top) for name in inside)
        if is_all and _generator(
            [name.removeprefix(top) for name in inside if name.startswith(top)]
        ):
            return root + top
    if _generator(inside):
        return root
    # In a plain folder, keys must not change once a second subfolder is added.
    return f"{wrappers[0]}/" if is_archive and wrappers else ""
